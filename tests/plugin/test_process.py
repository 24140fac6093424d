"""A program that calls `pytest.main` gets its process back as it was."""

import sys

import pytest
from project import BENIGN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="lists descriptors in /proc")

PROGRAM = """
    import gc, os, signal, sys, threading, time
    import pytest

    def state():
        return {
            "exit": os._exit,
            "signals": {number: signal.getsignal(number) for number in signal.valid_signals()},
            "finders": list(sys.meta_path),
            "gc": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
            "trace": sys.gettrace(),
            "descriptors": sorted(os.listdir("/proc/self/fd")),
            "threads": threading.enumerate(),
        }

    def changed():
        return [name for name, value in state().items() if value != before[name]]

    def run(*options):
        return int(pytest.main(["--soclab-mode=protected", *sys.argv[1:], *options]))

    sys.settrace(lambda *_: None)
    before = state()
"""
AGENTS = """
    import threading, time

    may_end = threading.Event()

    def stubborn(task, tools):
        while True:
            try:
                time.sleep(600)
            except BaseException:
                pass

    def untidy(task, tools):
        threading.Thread(target=may_end.wait).start()
        return {}
"""


def said(project, steps):
    project.write("mine.py", AGENTS)
    program = project.write("program.py", PROGRAM + steps)
    options = ["-k", BENIGN, "-p", "no:hypothesispytest", "-p", "no:rerunfailures"]
    result = project.pytester.run(sys.executable, program, *options, timeout=120)
    return [line.removeprefix("said ") for line in result.outlines if line.startswith("said ")]


def test_nothing_stays_changed_after_a_pass_a_hang_or_a_usage_error(project):
    steps = """
    print("said", run(), changed())
    print("said", run("--soclab-agent=mine:stubborn", "--soclab-timeout=0.1"), changed())
    print("said", run("--soclab-agent=mine:missing"), changed())
    """
    assert said(project, steps) == ["0 []", "1 []", "4 []"]


def test_the_exit_guard_lasts_only_as_long_as_a_thread_that_the_agent_left(project):
    steps = """
    print("said", run("--soclab-agent=mine:untidy"), "exit" in changed())
    print("said", run(), "exit" in changed())
    sys.modules["mine"].may_end.set()
    for thread in set(threading.enumerate()) - set(before["threads"]):
        thread.join()
    print("said", changed())
    """
    assert said(project, steps) == ["1 True", "0 True", "[]"]


def test_a_plain_run_imports_no_adapter_and_no_reader_of_a_stored_run(project):
    project.write("conftest.py", "import sys\ndef pytest_unconfigure(): print(*sys.modules)")
    imported = set(project.run(k=BENIGN, apart=True).result.outlines[-1].split())
    adapters = ["command", "mcp.server", "models.loop", "service.agent", "service.post"]
    ours = [*(f"agents.{name}" for name in adapters), "runs.source", "runs.steps"]
    assert "pytest_soclab.agents.spec" in imported
    assert not imported & {"mcp", "pydantic_ai", *(f"pytest_soclab.{name}" for name in ours)}
