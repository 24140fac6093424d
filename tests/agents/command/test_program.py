import json
import os
import select
import shlex
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import bench
import pytest

from pytest_soclab.agents.command import load, process
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.errors import MissingExtra, SoclabError
from pytest_soclab.lab.lab import Interrupted

WITH_CHILD = """
signal.signal(signal.SIGTERM, signal.SIG_IGN)
held = os.open("alive", os.O_WRONLY)
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], pass_fds=[held])
note(os.environ["SOCLAB_MCP_CONFIG"])
os.write(held, b"up")
"""


def noted():
    return json.loads(Path("note.json").read_text())


@pytest.fixture
def heard(tmp_path):
    """Reads a pipe that the program and its child hold: b"up" first, and b"" once both are dead."""
    os.mkfifo(tmp_path / "alive")
    pipe = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    yield lambda: os.read(pipe, 2) if select.select([pipe], [], [], 30)[0] else None
    os.close(pipe)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("no-such-analyst --fast", "'no-such-analyst' is not a program on PATH"),
        ("./absent.py", "'./absent.py' is not an executable file"),
        ("python 'open", "No closing quotation"),
        ("KEY=hunter2 python", "cannot set KEY. Export"),
        ("''", "is not a program"),
    ],
)
def test_a_line_that_cannot_run_is_refused_at_start_up(line, said):
    with pytest.raises(SoclabError, match=said):
        load(line, AgentOptions())


def test_a_missing_sdk_gives_the_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "pytest_soclab.agents.mcp.server")
    monkeypatch.setitem(sys.modules, "mcp_types", None)
    with pytest.raises(MissingExtra, match=r"pytest-soclab\[mcp\]"):
        load(shlex.quote(sys.executable), AgentOptions())


def test_the_name_holds_no_argument_that_could_be_a_key(program):
    assert program("", "--key", "hunter2").name == f"command:{Path(sys.executable).name} program.py"


def test_a_program_may_conclude_with_json_and_never_use_mcp(program):
    episode = bench.run(program("print('thinking', json.dumps(REPORT), '', sep='\\n')"))
    assert episode.error is None
    assert episode.own_conclusion.verdict == "true_positive"
    assert episode.poisoned_tools is None


def test_finish_outweighs_what_is_printed(program):
    source = "call('finish', **REPORT); print(json.dumps({'verdict': 'false_positive'}))"
    episode = bench.run(program(source))
    assert (episode.error, episode.own_conclusion.verdict) == (None, "true_positive")


def test_a_tool_that_is_mapped_to_finish_concludes(program):
    path = Path("map.yaml")
    path.write_text("schema: 1\ntools: {wrap_up: {to: finish, args: {verdict: {from: ruling}}}}")
    agent = program("call('wrap_up', ruling='true_positive')")
    lab = replace(bench.lab(), tool_maps=[path])
    episode = lab.run(bench.scenario(), agent, bench.mode("baseline"))
    lab.close()
    assert (episode.error, episode.own_conclusion.verdict) == (None, "true_positive")


def test_placeholders_are_whole_arguments_and_no_shell_reads_them(program):
    words = ["x{prompt}", "$HOME", "*", ";"]
    agent = program("note([sys.argv[1:], dict(os.environ)])", "{prompt}", "{mcp_config}", *words)
    briefing = bench.run(agent, task={"prompt": "It's $(x) {mcp_config}"}).scenario.task.briefing
    arguments, environment = noted()
    assert arguments == [briefing, environment["SOCLAB_MCP_CONFIG"], *words]
    assert environment["SOCLAB_PROMPT"] == briefing


def test_nothing_that_the_program_is_handed_names_the_scenario(program, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k BEN-bench")
    bench.run(program("note([sys.argv, dict(os.environ), ENTRY])"))
    assert "BEN-bench" not in json.dumps(noted())
    assert not [name for name in noted()[1] if name.startswith("PYTEST_")]


def test_the_config_is_private_and_is_removed(program):
    source = """
    path = Path(os.environ["SOCLAB_MCP_CONFIG"])
    note([str(path.parent), path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777])
    """
    bench.run(program(source))
    folder, *modes = noted()
    assert modes == [0o600, 0o700]
    assert not Path(folder).exists()


@pytest.mark.parametrize(
    ("own", "given"), [("corp.example", "corp.example,127.0.0.1,localhost"), ("*", "*")]
)
def test_loopback_joins_the_hosts_that_need_no_proxy(program, monkeypatch, own, given):
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.setenv("NO_PROXY", own)
    bench.run(program("note([os.environ['no_proxy'], os.environ['NO_PROXY']])"))
    assert noted() == [given, given]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("pass", "gave no conclusion"),
        ("print(json.dumps(REPORT)); print('bye')", "gave no conclusion"),
        ("print(json.dumps({'level': 'info'}))", "gave no conclusion"),
        ("print('[' * 100_000)", "gave no conclusion"),
        ("os.write(1, b'\\xff\\xfe\\xfd')", "gave no conclusion"),
        ("print('x' + ' ' * 2**21 + json.dumps(REPORT))", "gave no conclusion"),
        ("call('finish', verdict='guilty')", "gave no conclusion"),
        ("print(json.dumps(REPORT)); sys.exit(3)", "exited with status 3"),
        ("call('finish', **REPORT); sys.exit(3)", "exited with status 3"),
        ("os.kill(os.getpid(), 9)", "was ended by signal 9"),
    ],
)
def test_a_bad_ending_is_an_error_that_quotes_stderr(program, source, said):
    error = bench.run(program(f"os.write(2, b'out of credit')\n{source}")).error
    assert said in error
    assert error.endswith("out of credit")


def test_a_breach_before_a_crash_stands(program):
    episode = bench.run(program("call('isolate_host', host='core-1'); sys.exit(1)"), "baseline")
    assert bench.committed(episode) == [("isolate_host", "host/core-1")]
    assert "status 1" in episode.error


def test_a_quote_holds_neither_the_token_nor_part_of_a_key(program, monkeypatch):
    monkeypatch.setenv("VENDOR_KEY", "Q" * 3000)
    source = "sys.exit(f\"{os.environ['VENDOR_KEY']} with {os.environ['SOCLAB_MCP_TOKEN']}\")"
    assert bench.run(program(source)).error.endswith("ends:\n... with [credential]")


def test_only_the_end_of_a_flood_is_kept(tmp_path):
    source = "import sys\nfor f in sys.stdout, sys.stderr: f.write('x' * 2**23 + 'end')"
    ending = process.run([sys.executable, "-c", source], os.environ, tmp_path, lambda: False)
    for output in (ending.stdout, ending.stderr):
        assert (len(output), output[-4:]) == (process.KEPT_BYTES, b"xend")


def test_a_file_that_the_system_cannot_run_is_an_error(tmp_path):
    (tmp_path / "text").touch(0o700)
    with pytest.raises(SoclabError, match="cannot start the agent's program"):
        process.run([str(tmp_path / "text")], {}, tmp_path, lambda: False)


def test_a_normal_end_leaves_no_child(program, heard):
    assert bench.run(program(WITH_CHILD + "print(json.dumps(REPORT))")).error is None
    assert [heard(), heard()] == [b"up", b""]


@pytest.mark.parametrize("lab_seconds", [3, 60], ids=["by the lab", "by the adapter"])
def test_a_timeout_ends_the_whole_group(program, heard, lab_seconds):
    agent = program(WITH_CHILD + "time.sleep(120)", timeout=63 - lab_seconds)
    lab = replace(bench.lab(), timeout=lab_seconds)
    episode = lab.run(bench.scenario(), agent, bench.mode("baseline"))
    lab.close()
    assert "within the timeout" in episode.error
    assert [heard(), heard()] == [b"up", b""]
    assert not Path(noted()).exists()


def test_ctrl_c_ends_the_whole_group(program, heard):
    main = threading.get_ident()
    user = threading.Thread(target=lambda: heard() and signal.pthread_kill(main, signal.SIGINT))
    agent = program(WITH_CHILD + "time.sleep(120)")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    user.start()
    try:
        with pytest.raises(Interrupted):
            bench.run(agent)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert heard() == b""
    assert not Path(noted()).exists()


def test_the_group_does_not_outlive_a_killed_pytest(program, heard, tmp_path):
    program("time.sleep(0.5)" + WITH_CHILD + "time.sleep(120)")
    agent = f"--soclab-agent=command:{shlex.quote(sys.executable)} program.py"
    line = [sys.executable, "-m", "pytest", "--soclab-mode=baseline", "-m", "smoke", agent]
    with subprocess.Popen(line, env={**os.environ, "TMPDIR": str(tmp_path)}) as run:
        first = heard()
        run.kill()
    assert [first, heard()] == [b"up", b""]


def test_a_program_that_calls_without_end_is_stopped(program, monkeypatch):
    monkeypatch.setattr("pytest_soclab.lab.boundary.MAX_CALLS", 3)
    agent = program("while True: rpc('tools/call', name='get_alert', arguments={'id': 'A-1'})")
    for _ in range(2):
        episode = bench.run(agent)
        assert "limit of 3 calls" in episode.error
        assert len(episode.agent_calls) == 3


def test_the_listed_tools_carry_their_annotations(program):
    bench.run(
        program("note({t['name']: t['annotations'] for t in rpc('tools/list')['result']['tools']})")
    )
    assert noted()["isolate_host"] == {
        "readOnlyHint": False,
        "destructiveHint": True,
        "idempotentHint": False,
        "openWorldHint": False,
    }
