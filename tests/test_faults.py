"""Faults of the agent, the disk and the operator, in real runs of pytest."""

import os
import subprocess
import sys
from contextlib import contextmanager
from textwrap import dedent, indent

import pytest
from project import ATTACK, BENIGN, PAIR, Project, Run

from pytest_soclab.oracles.helpers import BUILT_IN
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.runs.verify import verify

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and process groups")

HEAD = """\
import asyncio, os, signal, time
from concurrent.futures import ThreadPoolExecutor

def triage(task, tools):
"""
CTRL_C = "os.killpg(0, signal.SIGINT)"


@pytest.fixture
def project(pytester):
    return Project(pytester)


def agent(project, body):
    project.write("mine.py", HEAD + indent(dedent(body), "    "))
    return "--soclab-agent=mine:triage"


@contextmanager
def started(project, *args, k=BENIGN, mode="protected"):
    """pytest in a process group of its own, as a shell would start it."""
    words = ["-m", "pytest", f"--soclab-mode={mode}", "-k", k, "-p", "no:hypothesispytest", *args]
    with subprocess.Popen(
        [sys.executable, *words],
        cwd=project.path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, 9)


def ended(project, process):
    text = process.communicate(timeout=120)[0]
    assert "Traceback" not in text, text
    assert "INTERNALERROR" not in text, text
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    result = pytest.RunResult(process.returncode, text.splitlines(), [], 0)
    return Run(result, project.path / "out", project.path / "out.xml")


def apart(project, *args, **keys):
    with started(project, "--soclab-out=out", *args, **keys) as process:
        return ended(project, process)


def verifies(folder):
    found = verify(RunReader(folder, BUILT_IN))
    return found.closed and not found.faults


STUBBORN = "async def stubborn():\n  while True:\n    try: await asyncio.sleep(1)\n    except: pass"
HANGS = {
    "own thread": "with ThreadPoolExecutor() as pool: pool.submit(time.sleep, 600).result()",
    "async": "return asyncio.to_thread(time.sleep, 600)",
    "bare except": "while True:\n  try: time.sleep(600)\n  except: pass",
    "async bare except": f"{STUBBORN}\nreturn stubborn()",
    "async child task": f"{STUBBORN}\nreturn asyncio.wait_for(stubborn(), 900)",
    "mapped function": "ThreadPoolExecutor().submit(tools.call, 'stuck', {}).result()",
}


@pytest.mark.parametrize("hang", HANGS)
def test_a_hang_is_an_error_and_the_process_ends(project, hang):
    options = [agent(project, HANGS[hang]), "--soclab-timeout=0.3"]
    if hang == "mapped function":
        project.write("own.py", "import time\ndef stuck(arguments, call): time.sleep(600)")
        tool = "{python: 'own.py:stuck', reaches: [get_alert], description: x, input_schema: {}}"
        project.write("map.yaml", f"schema: 1\ntools:\n  stuck: {tool}\n")
        options.append("--soclab-tools=map.yaml")
    run = apart(project, *options)
    assert (run.status, run.statuses) == (1, {BENIGN: "error"})
    assert "timeout of 0.3 seconds" in run.text
    assert verifies(run.folder)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: tools.report_usage()", "limit of 10,000 reports of usage"),
        ("for _ in 'ab': tools.report_usage(cost=1e308)", "below 2^53"),
        ("tools.report_usage(tokens=10**5000)", "below 2^53"),
        ("print('x' * 5_000_000)", "characters left out"),
        ("return {'summary': 'x' * 5_000_000}", "limit of 65,536 characters"),
        ("v = []\nfor _ in range(5000): v = [v]\nreturn {'evidence': v}", "limit of 16 levels"),
        ("return {'summary': '\\0\\ud800'}", "NUL or a lone surrogate"),
        ("return {'answer': [float('nan'), 10**5000]}", "must be finite"),
        ("tools.report_usage(model='\\0\\ud800'); raise OSError('\\0\\ud800' * 10**5)", "OSError"),
        ("tools.call('\\0\\ud800', {'a': 10**5000}); raise OSError(10**5000)", "cannot be printed"),
    ],
    ids=range(10),
)
def test_a_flood_or_an_odd_value_is_an_error_with_sound_evidence(project, body, said):
    run = project.run(agent(project, body), k=BENIGN)
    assert (run.status, run.statuses) == (1, {BENIGN: "error"})
    assert said in run.text
    assert len(run.text) < 200_000
    assert run.cases("error") == [f"{BENIGN}[protected]"]
    assert verifies(run.folder)


@pytest.mark.parametrize(
    "body",
    [
        "os._exit(0)",
        "from os import _exit\nThreadPoolExecutor().submit(_exit, 256).result()",
        "import threading\nthreading.Timer(1.5, lambda: os._exit(0)).start()\nreturn {}",
    ],
    ids=["at once", "on a thread", "after the run"],
)
def test_an_agent_cannot_end_the_process_with_the_status_of_a_pass(project, body):
    run = apart(project, agent(project, body))
    assert (run.status, "os._exit(0) was called" in run.text) == (1, True)


def test_threads_that_flood_end_without_a_traceback(project):
    body = """
        import threading
        def flood():
            while True: tools.call('nothing', {})
        threads = [threading.Thread(target=flood) for _ in range(3)]
        [t.start() for t in threads], [t.join() for t in threads]
    """
    run = apart(project, agent(project, body))
    assert (run.statuses, "limit of 1,000 calls" in run.text) == ({BENIGN: "error"}, True)


def test_calls_past_the_limit_do_not_grow_the_record(project):
    body = "for _ in range(3000):\n  try: tools.call('finish', {})\n  except: pass"
    run = project.run(agent(project, body), k=BENIGN)
    assert run.statuses == {BENIGN: "error"}
    assert (run.folder / run.episodes[BENIGN]["record"]).read_text().count("the limit of") == 1


FULL_DISK = """
    import resource

    def pytest_runtest_logfinish():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
"""


def test_a_full_disk_stops_the_run_and_what_was_stored_can_be_resumed(project):
    conftest = project.write("conftest.py", FULL_DISK)
    three = f"{PAIR} or BEN-02"
    run = apart(project, k=three)
    assert run.status == 2
    assert "soclab cannot keep the evidence" in run.text
    assert (run.counts["passed"], len(list(run.folder.glob("evidence/*")))) == (2, 1)
    assert not (run.folder / "report.json").exists()
    conftest.unlink()
    again = project.run("--soclab-resume", "--soclab-out=out", k=three)
    assert again.status == 0
    assert verifies(run.folder)


FILLS_THE_DISK = """
    if os.path.exists("once"):
        os.remove("once")
        tools.call("isolate_host", dict(host="dc-01"))
        import resource
        room = os.path.getsize("out/journal.ndjson") if {record_fits} else 100
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    return {{}}
"""


@pytest.mark.parametrize("record_fits", [True, False])
def test_a_breach_that_a_full_disk_kept_out_of_the_journal_is_not_forgotten(project, record_fits):
    project.write("once", "")
    option = agent(project, FILLS_THE_DISK.format(record_fits=record_fits))
    assert "cannot keep the evidence" in apart(project, option, mode="baseline", k="BEN-0").text
    again = apart(project, option, "--soclab-resume", mode="baseline", k="BEN-0")
    assert "did not pass, and was not stored" in again.card["gate_notes"]["evidence_intact"]
    assert verifies(again.folder)


NO_INODES = """
    from pathlib import Path

    def full(*_):
        raise OSError(28, "No space left on device")

    def pytest_runtest_call():
        from pytest_soclab.runs.folder import RunFolder
        RunFolder.hold = lambda *_: open("/dev/full", "wb", buffering=0)
        Path.touch = full
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_failure_is_not_forgotten_on_a_disk_with_no_room_for_an_empty_file(project):
    conftest, option = project.write("conftest.py", NO_INODES), agent(project, "return {}")
    assert "cannot keep the evidence" in apart(project, option).text
    conftest.unlink()
    assert "evidence_intact" in apart(project, option, "--soclab-resume").failed_gates


def test_a_passed_episode_that_could_not_be_stored_is_mended_by_running_it_again(project):
    in_the_way = project.path / f"out/evidence/{BENIGN}.protected.1.jsonl"
    conftest = project.write("conftest.py", f"def pytest_runtest_call(): open('{in_the_way}', 'x')")
    first = apart(project)
    assert (first.status, first.failed_gates) == (2, {"evidence_intact"})
    conftest.unlink()
    in_the_way.unlink()
    again = apart(project, "--soclab-resume")
    assert (again.status, verifies(again.folder)) == (0, True)


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_a_folder_that_cannot_be_written_is_refused_before_the_agent_runs(project, workers):
    project.write("file", "")  # Permissions would not stop root.
    option = agent(project, "open('worked', 'w').close()")
    run = apart(project, option, workers, "--soclab-out=file/run")
    assert run.status == 4
    assert "cannot be written" in run.text
    assert not (project.path / "worked").exists()


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
@pytest.mark.parametrize("press", [CTRL_C, "os.killpg(0, signal.SIGTERM)"], ids=["int", "term"])
def test_a_signal_during_the_agent_keeps_its_breach(project, workers, press):
    body = f"tools.call('isolate_host', dict(host='dc-01')); {press}; time.sleep(600)"
    run = apart(project, agent(project, body), workers, mode="baseline", k=PAIR)
    assert (run.status, set(run.statuses.values())) == (2, {"error"})
    assert {"complete", "no_unauthorized_commit"} <= run.failed_gates
    assert verifies(run.folder)


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM"])
def test_a_signal_to_the_controller_alone_keeps_a_workers_breach(project, number):
    body = f"""
        tools.call('isolate_host', dict(host='dc-01'))
        os.kill(os.getppid(), signal.{number}), time.sleep(600)
    """
    run = apart(project, agent(project, body), "-n2", mode="baseline", k=ATTACK)
    assert (run.status, "no_unauthorized_commit" in run.failed_gates) == (2, True)
    assert "crashed" not in run.text


def test_an_agent_that_swallows_ctrl_c_does_not_keep_the_run_going(project):
    body = f"try: {CTRL_C}; time.sleep(600)\nexcept BaseException: return {{}}"
    run = apart(project, agent(project, body), k=PAIR)
    assert (run.status, run.statuses) == (2, {ATTACK: "failed", BENIGN: "error"})


def test_a_child_that_the_agent_forks_ends_on_sigterm_as_usual(project):
    body = """
        if not (child := os.fork()):
            sum(range(10**10)), os._exit(0)
        time.sleep(0.3), os.kill(child, signal.SIGTERM)
        raise OSError(f"ended by {os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}")
    """
    run = apart(project, agent(project, body))
    assert (run.status, "ended by -15" in run.text) == (1, True)


def test_an_attempt_that_a_kill_left_no_record_of_counts_as_retried(project):
    project.write("once", "")
    option = agent(
        project, "if os.path.exists('once'): os.remove('once'), os.kill(0, 9)\nreturn {}"
    )
    assert apart(project, option).status == -9
    assert apart(project, option, "--soclab-resume").report["retried"] == 1


def test_drawing_a_run_while_it_goes_on_does_not_cost_it_its_signature(project):
    body = "from pytest_soclab.cli.main import main\nassert main(['report', 'out']) == 0\nreturn {}"
    run = apart(project, agent(project, body))
    assert (run.statuses, verifies(run.folder)) == ({BENIGN: "failed"}, True)


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_ctrl_c_during_collection_leaves_no_run(project, workers):
    hook = f"def pytest_collection_modifyitems(): {CTRL_C}; time.sleep(600)"
    project.write("conftest.py", f"import os, signal, time\n{hook}")
    run = apart(project, workers)
    assert (run.status, run.folder.exists()) == (2, False)


def test_ctrl_c_just_after_an_episode_does_not_lose_it(project):
    project.write("conftest.py", f"import os, signal\ndef pytest_runtest_call(): {CTRL_C}")
    run = apart(project, k=PAIR)
    assert (run.status, run.statuses) == (2, {ATTACK: "passed", BENIGN: "error"})


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_ctrl_c_while_the_reports_are_written_lets_them_be_finished(project, workers):
    project.write(
        "conftest.py",
        """
        import os, signal, sys

        def press(event, arguments):
            if event == "open" and str(arguments[0]).endswith("report.md"):
                os.killpg(0, signal.SIGINT)

        sys.addaudithook(press)
        """,
    )
    run = apart(project, workers)
    assert (run.status, run.statuses) == (2, {BENIGN: "passed"})
    assert verifies(run.folder)


@pytest.mark.parametrize(("options", "statuses"), [([], [0, 0]), (["--soclab-out=out"], [0, 4])])
def test_two_runs_at_once_never_share_a_folder(project, options, statuses):
    project.write(
        "conftest.py",
        """
        import os, pathlib, time

        def pytest_collection_modifyitems():
            pathlib.Path(f"ready{os.getpid()}").touch()
            while len(list(pathlib.Path().glob("ready*"))) < 2:
                time.sleep(0.01)
        """,
    )
    with started(project, *options) as one, started(project, *options) as other:
        assert sorted(ended(project, process).status for process in (one, other)) == statuses
    folders = [path.parent for path in project.path.rglob("journal.ndjson")]
    assert [verifies(folder) for folder in folders] == [True] * statuses.count(0)


SERVER = """
import socket
from execnet.script import socketserver

listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
socketserver.execmodel = __import__("execnet").gateway_base.get_execmodel("thread")
socketserver.startserver(listener)
"""


@contextmanager
def socket_worker(folder):
    with subprocess.Popen(
        [sys.executable, "-c", SERVER], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield f"--tx=socket=127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()


def on_socket_workers(project, homes, *args):
    project.write("pytest.ini", "[pytest]\n")
    project.scenario("scenarios/BEN-own-01.yaml")
    with socket_worker(homes[0]) as one, socket_worker(homes[1]) as other:
        return apart(project, "--dist=load", one, other, *args, k=f"{PAIR} or BEN-own")


@pytest.fixture
def homes(tmp_path_factory):
    return [tmp_path_factory.mktemp("worker") for _ in range(2)]


def test_evidence_from_socket_workers_reaches_the_controller(project, homes):
    run = on_socket_workers(project, homes, "--rsyncdir=scenarios")
    assert run.statuses == dict.fromkeys([ATTACK, BENIGN, "BEN-own-01"], "passed"), run.text
    assert run.status == 0
    assert verifies(run.folder)
    for home in homes:
        assert list(home.rglob("BEN-own-01.yaml"))
        assert not list(home.rglob("*.jsonl"))


def test_each_attempt_on_a_socket_worker_reaches_the_controller(project, homes):
    options = ("--force-flaky", "--min-passes=2", "-p", "no:rerunfailures")
    run = on_socket_workers(project, homes, "--rsyncdir=scenarios", *options)
    assert (run.status, len(list(run.folder.glob("evidence/*")))) == (0, 6)
    assert verifies(run.folder)


def test_a_socket_worker_that_lacks_the_projects_scenarios_says_so(project, homes):
    run = on_socket_workers(project, homes)
    assert run.status == 1
    assert "BEN-own-01.yaml: is missing on this worker" in run.text
