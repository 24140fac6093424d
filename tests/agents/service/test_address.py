import base64

import bench
import pytest
import webhook
from project import BENIGN, Project

from pytest_soclab.agents.service.address import Address, without_credentials
from pytest_soclab.errors import SoclabError

KEY = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("http://host:5678/webhook/triage", "http://host:5678/webhook/triage"),
        ("HTTPS://ann:p@ss@host/a", "https://[credential]@host/a"),
        ("http://host/a?code=x&bare&b64==", "http://host/a?code=[credential]&[credential]&[credential]"),
        (f"https://host/webhook/{KEY}/run", "https://host/webhook/[credential]/run"),
        ("command:curl http://host/?a=b", "command:curl http://host/?a=b"),
    ],
)  # fmt: skip
def test_a_url_is_stored_without_its_credentials(given, stored):
    assert without_credentials(given) == stored


@pytest.mark.parametrize(
    "url",
    [
        "http://",
        "http://ann:hunter2/x@host/",
        "http://ann:12/hunter2@host/",
        "http://ann:12?hunter2@host/",
        "http://ann:12#hunter2@host/",
        "http://host:99999/?k=hunter2",
        "http://[::1/?k=hunter2",
        "http://a..b/?k=hunter2",
        "http://a b/?k=hunter2",
    ],
)
def test_a_broken_url_is_refused_and_not_repeated(url):
    with pytest.raises(SoclabError, match="is not an HTTP address") as raised:
        Address.parse(url)
    assert "hunter2" not in str(raised.value)


def test_the_token_is_a_bearer_or_goes_in_the_named_header(monkeypatch):
    monkeypatch.setenv("SOCLAB_SERVICE_TOKEN", f"{KEY}\n")
    assert Address.parse("http://host").headers == {"Authorization": f"Bearer {KEY}"}
    with pytest.raises(SoclabError, match="not both"):
        Address.parse("http://ann:pw@host")
    monkeypatch.setenv("SOCLAB_SERVICE_HEADER", "X-Api-Key")
    assert Address.parse("http://host").headers == {"X-Api-Key": KEY}
    monkeypatch.setenv("SOCLAB_SERVICE_HEADER", f"X-Api-Key: {KEY}")
    with pytest.raises(SoclabError, match="only a header's name"):
        Address.parse("http://host")


def test_a_short_value_is_masked_only_as_a_whole_word_and_with_its_name():
    address = Address.parse("http://ann:e@host/?v=1")
    assert address.masked("e-1 in 1 try: e, ?v=1") == "e-1 in 1 try: [credential], ?[credential]"


@pytest.mark.parametrize("status", [200, 500])
def test_no_credential_that_a_service_echoes_is_kept_or_shown(pytester, monkeypatch, status):
    def echo(request):
        said = f"{request.path} {request.headers} p@ss-word {request.job['mcp']}"
        request.respond(bench.REPORT | {"summary": said}, status)

    monkeypatch.setenv("SOCLAB_SERVICE_TOKEN", "header-secret")
    monkeypatch.setenv("SOCLAB_SERVICE_HEADER", "X-Api-Key")
    with webhook.running(echo) as server:
        url = server.url.replace("//", "//ann:p%40ss-word@") + f"/{KEY}?code=query%2Fsecret&k=tiny1"
        run = Project(pytester).run(f"--soclab-agent={url}", "-v", k=BENIGN)
    (request,) = server.requests
    basic = base64.b64encode(b"ann:p@ss-word").decode()
    assert request.path == f"/hook/{KEY}?code=query%2Fsecret&k=tiny1"
    assert request.headers["Authorization"] == f"Basic {basic}"
    assert request.headers["X-Api-Key"] == "header-secret"
    files = [path for path in (run.xml, *run.folder.rglob("*")) if path.is_file()]
    kept = run.text + "".join(path.read_text(errors="replace") for path in files)
    assert "/hook/[credential]?code=[credential]&k=[credential]" in run.text
    secrets = ("ss-word", basic, KEY, "2Fsecret", "tiny1", "header-secret")
    assert not [word for word in (*secrets, request.job["mcp"]["token"]) if word in kept]


def test_a_service_that_is_down_is_said_once_before_any_episode(pytester):
    url = f"http://127.0.0.1:{webhook.free_port()}/"
    run = Project(pytester).run(f"--soclab-agent={url}")
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert run.text.count(f"cannot connect to the service at {url}") == 1
    assert not run.folder.exists()
