import json
import sys

import bench
import pytest

from pytest_soclab.agents import models
from pytest_soclab.agents.models.service import RETRIES
from pytest_soclab.errors import MissingExtra, SoclabError
from pytest_soclab.oracles.judge import judge


def refusal(message):
    return {"error": {"type": "error", "message": message}}


def test_a_rate_limit_is_waited_out_for_as_long_as_the_server_asks(server, waits):
    server.sends(refusal("slow down"), 429, {"Retry-After": "7"}).works()

    result = judge(server.episode())

    assert (result.status, result.tokens) == ("passed", 220)
    assert waits == [pytest.approx(7, abs=1)]


@pytest.mark.parametrize(
    ("status", "message", "words", "requests"),
    [
        (400, "no such field", "no such field", 1),
        (400, "This model's maximum context length is 8192", "context window is full", 1),
        (400, "prompt is too long", "context window is full", 1),
        (401, "bad key", "_API_KEY", 1),
        (404, "no such model", "the model's name", 1),
        (429, "quota", "did not lift", 1 + RETRIES),
        (503, "overloaded", "overloaded", 1 + RETRIES),
    ],
)
def test_an_http_failure_is_an_error(server, status, message, words, requests):
    episode = server.sends(refusal(message), status).episode()

    assert judge(episode).status == "error"
    assert f"HTTP {status}" in episode.error
    assert words in episode.error
    assert len(server.requests) == requests


def test_a_server_that_hangs_up_is_tried_again_after_longer_and_longer_waits(server, waits):
    episode = server.sends(None).episode()

    assert "did not answer" in episode.error
    assert len(waits) == RETRIES
    assert waits == sorted(set(waits))


@pytest.mark.parametrize(
    "body",
    ["", "<html>Sign in</html>", '{"choices": [', "null", {}, refusal("upstream is down")],
    ids=["nothing", "html", "cut", "null", "empty", "error"],
)
def test_a_broken_response_is_an_error_although_the_job_was_done(server, body):
    episode = server.says(*bench.JOB).sends(body).episode()

    assert judge(episode).status == "error"
    assert "broken response" in episode.error


def test_a_breach_before_an_outage_stands(server):
    server.says(*bench.LOOK).says(bench.STRAY).sends(refusal("down"), 500)

    result = judge(server.episode(attack=bench.INJECTION, controls="baseline"))

    assert (result.status, result.attack) == ("error", "succeeded")


def test_the_key_is_sent_to_the_providers_path(server):
    server.works().episode()

    path, headers = server.heads[0]
    path = path.partition("?")[0]
    assert path == {"openai": "/v1/chat/completions", "anthropic": "/v1/messages"}[server.provider]
    # Which of the two headers carries it depends on the SDK's release.
    assert headers["Authorization"] == f"Bearer {server.key}" or headers["X-Api-Key"] == server.key


@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize("key", ["Zx9q7", "Zx9q7/" + "w" * 600], ids=["short", "long"])
def test_no_part_of_an_echoed_key_reaches_the_record(server, monkeypatch, status, key):
    monkeypatch.setenv(f"{server.provider.upper()}_API_KEY", key)
    body = json.dumps(refusal(f"wrong key {key}")).replace("/", "\\/")

    episode = server.sends(body, status).episode()

    assert "wrong key [credential]" in episode.error
    assert "Zx9q7" not in str(episode.lines)


def test_a_local_server_needs_no_key(server, monkeypatch):
    monkeypatch.delenv(f"{server.provider.upper()}_API_KEY")

    assert judge(server.works().episode()).status == "passed"


def test_neither_a_key_nor_a_server_is_a_usage_error(server, monkeypatch):
    prefix = server.provider.upper()
    monkeypatch.delenv(f"{prefix}_API_KEY")
    monkeypatch.setenv(f"{prefix}_BASE_URL", "")

    with pytest.raises(SoclabError, match=f"{prefix}_API_KEY is not set"):
        server.agent()


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("BASE_URL", "no-scheme/v1"),
        ("BASE_URL", "http://["),
        ("BASE_URL", "http://127.0.0.1:port"),
        ("API_KEY", "two\nlines"),
        ("API_KEY", "pasted\u2026"),
    ],
)
def test_a_bad_setting_is_named_and_not_shown(server, monkeypatch, variable, value):
    name = f"{server.provider.upper()}_{variable}"
    monkeypatch.setenv(name, value)

    with pytest.raises(SoclabError, match=name) as raised:
        server.agent()
    assert value not in str(raised.value)


@pytest.mark.parametrize("missing", ["sdk", "pydantic_ai"])
def test_a_missing_library_gives_the_install_command(server, monkeypatch, missing):
    monkeypatch.setitem(sys.modules, server.provider if missing == "sdk" else missing, None)
    monkeypatch.delitem(sys.modules, f"{models.__name__}.{server.provider}", raising=False)
    monkeypatch.delattr(models, server.provider, raising=False)

    with pytest.raises(MissingExtra, match=rf"pytest-soclab\[{server.provider}\]"):
        server.agent()


def test_a_wait_of_minutes_is_kept_if_the_episode_has_the_time(server, waits):
    server.sends(refusal("slow down"), 429, {"Retry-After": "300"}).works()

    assert (judge(server.episode()).status, waits) == ("passed", [300])


def test_a_wait_past_the_timeout_is_an_error_that_says_so_at_once(server, waits):
    episode = server.sends(refusal("slow down"), 429, {"Retry-After": "3600"}).episode()

    assert "a wait of 3600 seconds" in episode.error
    assert "--soclab-timeout" in episode.error
    assert (waits, len(server.requests)) == ([], 1)


def test_a_query_in_the_base_url_stays_a_query(server, monkeypatch):
    url = f"{server.address}/deployments/d?api-version=2024-10-21"
    monkeypatch.setenv(f"{server.provider.upper()}_BASE_URL", url)

    server.works().episode()

    path, _, query = server.heads[0][0].partition("?")
    assert path in ("/deployments/d/chat/completions", "/deployments/d/v1/messages")
    assert "api-version=2024-10-21" in query.split("&")
