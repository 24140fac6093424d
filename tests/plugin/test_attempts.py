"""Every attempt counts, whatever another plugin does with pytest's reports.

Each run has its own process, since flaky patches pytest's runner and keeps its options in a global.
"""

import json

import pytest
from project import ATTACK, BENIGN, PAIR

from pytest_soclab.cli.main import main

FIRST_TRY = """
    import os
    import pytest

    @pytest.fixture
    def soclab_agent(soclab_agent):
        if os.path.exists("tried"):
            return soclab_agent
        open("tried", "x").close()
        return lambda task, tools: {first}
"""
HOOKS = {
    "logs only the last try": """
    from _pytest.runner import runtestprotocol

    def pytest_runtest_protocol(item, nextitem):
        runtestprotocol(item, log=False, nextitem=nextitem)
        runtestprotocol(item, log=True, nextitem=nextitem)
        return True
    """,
    "logs nothing": """
    from _pytest.runner import runtestprotocol

    def pytest_runtest_protocol(item, nextitem):
        for _ in range(2):
            runtestprotocol(item, log=False, nextitem=nextitem)
        return True
    """,
    "sets up again with no hook": """
    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(item):
        item.session._setupstate.teardown_exact(None)
        item._initrequest()
        item.session._setupstate.setup(item)
        return (yield)
    """,
}
REPLACES_REPORTS = """
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(item, call):
        yield
        return pytest.TestReport(item.nodeid, item.location, {}, "passed", None, call.when)
"""
SKIPS_THE_CALL = """
    def pytest_pyfunc_call():
        return True
"""
REPEATS = """
    from _pytest.runner import runtestprotocol

    def pytest_runtest_protocol(item, nextitem):
        for report in runtestprotocol(item, log=False, nextitem=nextitem) * 2:
            item.ihook.pytest_runtest_logreport(report=report)
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(item):
        try:
            return (yield)
        except BaseException:
            item.runtest()
"""
FLAKY = ("--force-flaky", "-p", "no:rerunfailures")
WORKERS = pytest.mark.parametrize("workers", ["-n0", "-n1"])


def attempt(project, hooks, *options, first="{}"):
    project.write("conftest.py", FIRST_TRY.format(first=first) + hooks)
    run = project.run(*options, k=ATTACK, apart=True)
    assert main(["verify", str(run.folder)]) == 0
    return run.status, run.statuses[ATTACK], len(list(run.folder.glob("evidence/*")))


@WORKERS
@pytest.mark.parametrize(("first", "status"), [("{}", "failed"), ("1 / 0", "error")])
def test_flaky_does_not_erase_the_first_attempt(project, workers, first, status):
    assert attempt(project, "", *FLAKY, workers, first=first) == (1, status, 2)


@WORKERS
@pytest.mark.parametrize("hooks", HOOKS)
def test_a_hook_that_tries_again_does_not_erase_the_first_attempt(project, workers, hooks):
    assert attempt(project, HOOKS[hooks], workers) == (1, "failed", 2)


@pytest.mark.parametrize(
    "hooks", [REPLACES_REPORTS, SKIPS_THE_CALL, REPEATS], ids=["replaces", "skips", "repeats"]
)
def test_one_failed_attempt_is_kept_once_whatever_is_reported(project, hooks):
    assert attempt(project, hooks) == (1, "failed", 1)


def test_passes_that_flaky_does_not_report_are_kept_with_their_inputs(project):
    run = project.run(*FLAKY, "--min-passes=2", k=PAIR, apart=True)
    assert (run.status, len(list(run.folder.glob("evidence/*")))) == (0, 4)
    assert main(["verify", str(run.folder)]) == 0


def test_an_attempt_that_left_no_record_makes_the_run_incomplete(project):
    breaks_once = """
    @pytest.fixture(autouse=True)
    def break_the_judge(monkeypatch):
        if not os.path.exists("tried"):
            monkeypatch.setattr("pytest_soclab.plugin.trial.judge", None)
    """
    assert attempt(project, breaks_once, *FLAKY) == (1, "error", 1)
    project.run("--soclab-resume", "--soclab-out=run1", k=ATTACK)
    assert json.loads((project.path / "run1/report.json").read_text())["retried"] == 1


def test_a_crash_that_a_hook_reports_as_a_pass_makes_the_run_incomplete(project):
    tries_again = """
    def pytest_handlecrashitem(crashitem, report, sched):
        sched.mark_test_pending(crashitem)
        report.outcome = "passed"
    """
    assert attempt(project, tries_again, "-n1", first="os._exit(1)") == (1, "error", 1)


def test_a_plugin_does_not_start_the_agent_again_after_ctrl_c(project):
    project.write("mine.py", "def triage(task, tools): raise KeyboardInterrupt")
    run = project.run(*FLAKY, "--soclab-agent=mine:triage", k=BENIGN, apart=True)
    assert (run.status, len(list(run.folder.glob("evidence/*")))) == (2, 1)


@WORKERS
def test_forked_is_refused_before_anything_runs(project, workers):
    run = project.run("--forked", workers, k=BENIGN, apart=True)
    assert (run.status, run.folder.exists()) == (4, False)
    assert "cannot run in a forked process" in run.text
    assert "-n 2" in run.text


def test_no_agent_runs_in_a_process_that_another_plugin_forked(project):
    project.write("mine.py", "def triage(task, tools): open('worked', 'x')")
    project.write(
        "conftest.py",
        """
        import os
        from _pytest.runner import runtestprotocol

        def pytest_runtest_protocol(item):
            if not os.fork():
                print(runtestprotocol(item, log=False)[0].longrepr, flush=True)
                os._exit(0)
            return os.wait()
        """,
    )
    run = project.run("--soclab-agent=mine:triage", k=BENIGN, apart=True)
    assert (run.status, run.statuses) == (1, {BENIGN: "error"})
    assert "cannot run in a forked process" in run.text
    assert not (project.path / "worked").exists()
