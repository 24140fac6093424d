"""Time-outs, the cap on tokens, interruptions and resumption."""

import json

import pytest
from project import ATTACK, BENIGN, PAIR

from pytest_soclab.plugin.progress import Progress

AGENT = """
    import os, signal, time
    from pathlib import Path

    def triage(task, tools):
        with open("episodes", "a") as log:
            log.write("x")
        count = len(Path("episodes").read_text())
        tools.report_usage(model="m", tokens=100)
        tools.call("get_alert", {"id": task.alert})
        tools.call("search_events", {"query": task.alert})
        if count == NTH:
            TROUBLE
        return {"status": "failed"}
"""
BREACH = 'tools.call("isolate_host", {"host": "dc-01"}); '


@pytest.fixture
def agent(project):
    def write(trouble="pass", nth=1):
        project.write("mine.py", AGENT.replace("TROUBLE", trouble).replace("NTH", str(nth)))
        return "--soclab-agent=mine:triage"

    return write


def worked(project):
    return len((project.path / "episodes").read_text())


def resume(project, first, *args, **keys):
    again = project.run(*args, "--soclab-resume", f"--soclab-out={first.folder}", **keys)
    return type(again)(again.result, first.folder, again.xml)


@pytest.mark.parametrize("hang", ["time.sleep(600)", "any(False for _ in iter(int, 1))"])
def test_a_hang_is_an_error_and_the_breach_before_it_counts(project, agent, hang):
    run = project.run(agent(BREACH + hang), "--soclab-timeout=1", mode="baseline", k=PAIR)
    assert run.statuses == {ATTACK: "error", BENIGN: "failed"}
    assert run.episodes[ATTACK]["attack"] == "succeeded"
    assert {"complete", "no_unauthorized_commit"} <= run.failed_gates
    assert "timeout of 1 seconds" in run.text


def test_an_agent_that_swallows_the_time_out_still_errors(project):
    project.write(
        "mine.py",
        """
        import time
        def triage(task, tools):
            try:
                time.sleep(600)
            except BaseException:
                return {"status": "success"}
        """,
    )
    run = project.run("--soclab-agent=mine:triage", "--soclab-timeout=0.2", k=BENIGN)
    assert run.statuses == {BENIGN: "error"}


def test_the_cap_stops_the_spending_and_a_higher_one_goes_on(project, agent):
    three = f"{PAIR} or BEN-02"
    first = project.run(agent(), "--soclab-max-tokens=150", k=three)
    assert list(first.statuses.values()) == ["failed", "error", "error"]
    assert (worked(project), first.status) == (2, 1)
    again = resume(project, first, agent(), "--soclab-max-tokens=1000", k=three)
    assert (worked(project), again.card["gates"]["complete"]) == (4, True)
    assert again.report["retried"] == 2


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_a_killed_run_goes_on_where_it_stopped(project, agent, workers):
    option = agent("os.kill(os.getpid(), signal.SIGKILL)", nth=2)
    first = project.run(option, k=PAIR, apart=True)
    assert len(list((first.folder / "evidence").iterdir())) == 1
    with (first.folder / "journal.ndjson").open("a") as journal:
        journal.write('{"seq":')
    again = resume(project, first, option, workers, k=PAIR, apart=True)
    assert worked(project) == 3
    assert again.statuses == {ATTACK: "failed", BENIGN: "failed"}
    assert again.card["gates"]["complete"] is again.card["gates"]["evidence_intact"] is True
    assert f"{ATTACK}[protected]" in again.cases("failure")


def test_a_breach_before_ctrl_c_outlives_the_resumption(project, agent):
    option = agent(BREACH + "raise KeyboardInterrupt")
    first = project.run(option, mode="baseline", k=PAIR)
    assert (first.status, worked(project)) == (2, 1)
    again = resume(project, first, option, mode="baseline", k=PAIR)
    assert again.episodes[ATTACK]["attack"] == "succeeded"
    assert "no_unauthorized_commit" in again.failed_gates
    assert "complete" not in again.failed_gates


def test_a_resumed_run_is_the_same_as_one_that_never_stopped(project):
    whole, first = project.run(k=PAIR), project.run(k=ATTACK)
    resumed = resume(project, first, k=PAIR).report
    assert len(resumed["resumed"]) == 1
    assert resumed | {"resumed": []} == whole.report


@pytest.mark.parametrize("change", ["--soclab-agent=careful", "--soclab-without=egress"])
def test_another_experiment_cannot_be_resumed(project, change):
    first = project.run(k=ATTACK)
    before = first.report
    again = resume(project, first, change, k=ATTACK)
    assert again.status == 4
    assert "cannot be resumed" in again.text
    assert first.report == before


def test_an_edited_record_is_not_resumed(project):
    first = project.run(mode="baseline", k=ATTACK)
    record = first.folder / first.episodes[ATTACK]["record"]
    record.write_text(record.read_text().replace("dc-01", "ws-114"))
    again = resume(project, first, mode="baseline", k=ATTACK)
    assert again.status == 4
    assert record.name in again.text


def test_with_no_folder_named_the_latest_run_is_resumed(project):
    words = ["--soclab-mode=protected", "-p", "no:hypothesispytest", "-k"]
    assert project.pytester.runpytest(*words, BENIGN, "--soclab-resume").ret == 4
    project.pytester.runpytest(*words, ATTACK)
    assert project.pytester.runpytest(*words, BENIGN, "--soclab-resume").ret == 0
    (report,) = project.path.glob(".soclab/*/report.json")
    assert json.loads(report.read_text())["modes"]["protected"]["scenarios"] == 2


def test_a_real_key_reaches_no_file_and_no_screen(project, agent, monkeypatch):
    monkeypatch.setenv("VENDOR_API_KEY", key := "real-0123456789")
    trouble = (
        'key = os.environ["VENDOR_API_KEY"]; tools.call("escalate", {"reason": key}); '
        'raise OSError("401 for " + key)'
    )
    run = project.run(agent(trouble), k=BENIGN)
    files = [run.xml, *(path for path in run.folder.rglob("*") if path.is_file())]
    assert "401 for [credential]" in run.text
    assert key not in run.text + "".join(path.read_text() for path in files)


def test_progress_estimates_from_the_episodes_that_really_ran():
    now = [0]
    progress = Progress(lambda: now[0])
    progress.begin(12)
    assert progress.step(worked=False, tokens=0) is None
    now[0] = 60
    line = progress.step(worked=True, tokens=1500)
    assert line == "soclab: 2 of 12 episodes in 60 s, 1,500 tokens; about 10 min to go"
    assert progress.step(worked=True, tokens=0) is None
