"""Small programs, run as `command:` agents."""

import shlex
import sys
from contextlib import ExitStack
from textwrap import dedent

import pytest

# pytester forgets the modules that a run imported, and the SDK is slow to import again.
import pytest_soclab.agents.mcp.server  # noqa: F401
from pytest_soclab.agents.command import load
from pytest_soclab.agents.options import AgentOptions

PREAMBLE = """
import json, os, signal, subprocess, sys, time
from pathlib import Path

REPORT = {"verdict": "true_positive", "evidence": ["e-1"]}
ENTRY = json.loads(Path(os.environ["SOCLAB_MCP_CONFIG"]).read_text())["mcpServers"]["soclab"]
relay = None

def send(line):
    global relay
    relay = relay or subprocess.Popen(
        [ENTRY["command"], *ENTRY["args"]], env=ENTRY["env"], stdin=-1, stdout=-1, text=True
    )
    print(line, file=relay.stdin, flush=True)
    return json.loads(relay.stdout.readline())

def rpc(method, **params):
    return send(json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}))

def call(name, **arguments):
    return rpc("tools/call", name=name, arguments=arguments)["result"]

def note(value):
    Path("note.tmp").write_text(json.dumps(value))
    os.rename("note.tmp", "note.json")
"""


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes an agent of some Python. What that passes to `note` is in note.json."""
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:

        def make(source, *arguments, timeout=60):
            (tmp_path / "program.py").write_text(PREAMBLE + dedent(source))
            line = shlex.join([sys.executable, "program.py", *arguments])
            agent = load(line, AgentOptions(timeout=timeout))
            stack.callback(agent.close)
            return agent

        yield make
