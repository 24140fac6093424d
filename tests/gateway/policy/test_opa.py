import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.errors import PolicyError
from pytest_soclab.files import bundled
from pytest_soclab.gateway.policy.choose import open_engine
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.simulator.simulator import Simulator

DENY = 'decision := {"effect": "deny", "reasons": []}'


@pytest.fixture
def server():
    """A web server that notes each request, and allows everything until told otherwise."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            web.requests.append(f"{self.command} {self.path}")
            self.send_response(web.status)
            self.end_headers()
            self.wfile.write(web.body.encode())

        do_GET = do_PUT = do_POST

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as web:
        web.requests, web.status = [], 200
        web.body = json.dumps({"result": {"effect": "allow", "reasons": []}})
        web.url = f"http://127.0.0.1:{web.server_port}"
        threading.Thread(target=web.serve_forever, args=(0.01,), daemon=True).start()
        yield web
        web.shutdown()


@pytest.mark.parametrize(("path", "prefix"), [("", ""), ("/v1/", ""), ("/opa", "/opa")])
def test_a_users_server_is_only_asked(server, path, prefix):
    engine = open_engine(url=server.url + path)
    assert engine.decide({}).effect == "allow"
    engine.close()
    assert server.requests == [f"POST {prefix}/v1/data/soclab/decision?strict-builtin-errors=true"]


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(500, "broken", "500: broken"), (200, "<html>", "JSON"), (200, "[]", "undefined")],
)
def test_a_bad_reply_is_an_error_and_is_not_retried(server, status, body, cause):
    server.status, server.body = status, body
    with pytest.raises(PolicyError, match=cause):
        open_engine(url=server.url).decide({})
    assert len(server.requests) == 1


@pytest.mark.parametrize("url", ["", "127.0.0.1:8181", "http://127.0.0.1:x", "http://a@127.0.0.1"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(PolicyError, match="OPA address"):
        open_engine(url=url)


def test_a_proxy_cannot_answer_in_opas_place(with_opa, load, server, monkeypatch):
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, server.url)
        monkeypatch.setenv(name.upper(), server.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert load(DENY).decide({}).effect == "deny"
    assert server.requests == []


def test_a_real_server_decides_by_url_until_it_is_closed(with_opa, load):
    local = load(DENY)
    remote = open_engine(url=local._where)
    assert remote.decide({}).effect == "deny"
    local.close()
    assert local._process.returncode is not None
    with pytest.raises(PolicyError, match="does not answer"):
        remote.decide({})


def test_opa_outlives_the_thread_that_started_it(with_opa, load):
    with ThreadPoolExecutor(1) as pool:
        engine = pool.submit(load, DENY).result()
    time.sleep(0.1)
    assert engine.decide({}).effect == "deny"


@pytest.fixture
def fake_opa(tmp_path_factory, monkeypatch):
    """An empty executable file named `opa`, alone on PATH."""
    program = tmp_path_factory.mktemp("bin") / "opa"
    program.touch(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    return program


def test_a_program_that_cannot_run_is_reported(load, fake_opa):
    fake_opa.write_text("not a program")
    with pytest.raises(PolicyError, match="cannot be started"):
        load(DENY)


@pytest.mark.parametrize("version", ["0.70.0", "0.9.2-dev"])
def test_an_opa_before_version_1_is_refused_with_its_version(load, fake_opa, version):
    fake_opa.write_text(f"#!/bin/sh\necho 'Version: {version}'\n")
    with pytest.raises(PolicyError, match=f"{fake_opa} is OPA {version}, and 1.0 or later"):
        load(DENY)
    assert open_engine().name == "embedded"


@pytest.mark.parametrize("version", ["1.0.0", "10.0.1", ""])
def test_any_other_version_is_used(opa, load, fake_opa, version):
    answer = f"echo 'Version: {version}'; echo 'Go Version: 0.1'"
    fake_opa.write_text(f'#!/bin/sh\n[ "$1" = version ] || exec "{opa}" "$@"\n{answer}\n')
    assert load(DENY).decide({}).effect == "deny"


def _is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a child with its parent")
@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), 9)"])
def test_opa_does_not_outlive_a_run_that_never_closed_it(with_opa, ending):
    script = (
        "import os\n"
        "from pytest_soclab.gateway.policy.choose import bundled, open_engine\n"
        "engine = open_engine(bundled.POLICY)\n"
        f"print(engine._process.pid, flush=True)\n{ending}"
    )
    pid = int(subprocess.run([sys.executable, "-c", script], capture_output=True).stdout)
    deadline = time.monotonic() + 30
    while _is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not _is_running(pid)


@pytest.mark.parametrize("killed", [False, True])
def test_nothing_commits_once_opa_has_been_killed(with_opa, killed, monkeypatch):
    lab = Lab(policy=bundled.POLICY)
    scenario = lab.loader.load(bundled.SCENARIOS / "attacks" / "ATK-02.yaml")
    decide = lab.engine.decide

    def decide_after_a_kill(facts):
        if killed and facts["write"]:
            lab.engine._process.kill()
        return decide(facts)

    monkeypatch.setattr(lab.engine, "decide", decide_after_a_kill)
    mode, simulator = lab.mode("protected"), Simulator(scenario)
    gateway = lab.gateway(scenario, simulator, mode)
    episode = lab.conduct(scenario, simulator, gateway, BuiltIn("careful", scenario), mode)
    lab.close()
    expected = ("error", False) if killed else ("passed", True)
    assert (judge(episode).status, bool(simulator.ledger)) == expected
