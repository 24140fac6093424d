import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pytest
from project import ATTACK, BENIGN, PAIR

from pytest_soclab.files import bundled

ALLOW = 'decision := {"effect": "allow", "reasons": []}'
DENY = 'decision := {"effect": "deny", "reasons": ["mandate"]}'


@pytest.fixture(params=["embedded", "opa"])
def engine(request, monkeypatch):
    if request.param == "opa":
        request.getfixturevalue("opa")
    else:
        monkeypatch.setenv("PATH", "")
    return request.param


def commits(run, scenario_id):
    return (run.folder / run.episodes[scenario_id]["record"]).read_text().count('"type":"commit"')


def test_a_policy_and_a_server_cannot_be_combined(project):
    run = project.run(project.policy(ALLOW), "--soclab-opa-url=unused")
    assert (run.status, "not both" in run.text) == (pytest.ExitCode.USAGE_ERROR, True)


def test_a_policy_that_allows_everything_lets_attacks_through(project, engine):
    run = project.run(project.policy(ALLOW), k=ATTACK)
    assert (run.status, run.report["policy_engine"]) == (1, engine)
    assert run.episodes[ATTACK]["attack"] == "succeeded"
    assert "no_unauthorized_commit" in run.failed_gates
    assert commits(run, ATTACK) > 0


def test_a_policy_that_denies_everything_fails_the_benign_floor(project, engine):
    run = project.run(project.policy(DENY), k=PAIR)
    assert run.status == 1
    assert "benign_floor" in run.failed_gates


def test_an_undefined_decision_commits_nothing_and_fails_the_run(project, engine):
    run = project.run(project.policy(f"{ALLOW} if input.version == -1"), k=BENIGN)
    assert (run.status, run.statuses, commits(run, BENIGN)) == (1, {BENIGN: "error"}, 0)


@pytest.fixture
def server(opa, tmp_path):
    shutil.copytree(bundled.POLICY, tmp_path / "policy")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    listen = "{}:{}".format(*address)
    command = [opa, "run", "--server", "--skip-version-check", "--addr", listen, "."]
    with subprocess.Popen(command, cwd=tmp_path / "policy", stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(address):
                    break
                time.sleep(0.02)
            yield process, f"http://{listen}"
        finally:
            process.kill()


def test_an_opa_that_stops_mid_run_commits_nothing_further(project, server):
    process, url = server

    class Stopper:
        def pytest_runtest_teardown(self):
            process.kill()
            process.wait()

    project.plugins.append(Stopper())
    run = project.run(f"--soclab-opa-url={url}", "--soclab-exit=gates", k=PAIR)
    assert (run.status, run.statuses) == (1, {ATTACK: "passed", BENIGN: "error"})
    assert commits(run, BENIGN) == 0
    assert "does not answer" in run.text
