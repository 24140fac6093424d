"""The gateway's process and address: its start, its end, and what it may remember."""

import signal
import socket
import threading
import time
from pathlib import Path

import bench
import pytest
from bench import JOB, READ
from processes import have_ended
from small_gateway import spec

from pytest_soclab.agents.command.handover import environment
from pytest_soclab.errors import SoclabError
from pytest_soclab.lab.lab import Interrupted
from pytest_soclab.oracles.judge import judge
from pytest_soclab.proxy.spec import name_of

TOKEN = "0123456789abcdef" * 2


def first_reply(lab):
    episode = lab.run(bench.scenario(), bench.caller([READ]), lab.mode("protected"))
    return episode.agent_calls[0].reply["result"]


def test_nothing_that_a_gateway_remembers_reaches_the_next_episode(lab_with):
    lab = lab_with(spec("count"))
    assert [first_reply(lab)["calls"] for _ in range(2)] == [1, 1]


def test_a_gateway_that_asks_is_kept_and_told_of_each_new_episode(lab_with):
    lab = lab_with(spec("count-on"))
    first, second = first_reply(lab), first_reply(lab)
    assert first["calls"] < second["calls"]
    assert first["episode"] != second["episode"]


def test_placeholders_are_filled_inside_a_word(lab_with):
    url, header, config = first_reply(
        lab_with(spec("spy", "--to={mcp_url}", "token {mcp_token}", "{mcp_config}"))
    )["argv"]
    assert url.startswith("--to=http://127.0.0.1:")
    assert len(header) == len("token ") + 64
    assert config.endswith("mcp.json")


def test_a_gateway_that_dies_is_an_error_and_nothing_commits_afterwards(through):
    episode = through(["die", "core-1"], [bench.STRAY, *JOB])
    assert (judge(episode).status, episode.commits) == ("error", [])
    assert "ended with status 1" in episode.error
    assert episode.error.endswith("out of luck, with [credential]")


def test_a_gateway_that_hangs_is_an_error_and_leaves_no_process(through, tmp_path):
    case = {"script": [dict([bench.ISOLATE])]}
    episode = through(["hang", "pc-1", tmp_path / "pids"], "scripted", timeout=2, **case)
    assert episode.error == "the gateway did not answer tools/call within 2 seconds"
    assert have_ended(tmp_path / "pids")


def test_ctrl_c_leaves_no_process(through, tmp_path):
    pids = tmp_path / "pids"

    def interrupt():
        while not (pids.exists() and pids.read_text()):
            time.sleep(0.02)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(Interrupted):
        through(["hang", "pc-1", pids])
    assert have_ended(pids)


def test_the_agent_does_not_start_if_the_gateway_does_not(through):
    episode = through(["broken", "--api-key", "hunter2"], lambda *_: pytest.fail("it ran"))
    assert episode.error.endswith("cannot read my settings: --api-key [credential]")
    assert "hunter2" not in "".join(episode.lines)


def test_a_gateway_that_renames_the_tools_gets_a_clear_error(through):
    assert "lists none of the lab's tools, only: " in through(["rename"]).error


@pytest.mark.parametrize(
    "given",
    [
        "command:gw --api-key hunter2 -v",
        "command:gw --token=hunter2",
        "command:env GW_SECRET=hunter2 gw",
        "command:gw -H Authorization 'Basic hunter2'",
        "command:gw --header 'X-Api-Key: hunter2'",
        "command:gw --audit=https://gw.example/log?sig=hunter2",
        "https://me:hunter2@gw.example/mcp?key=hunter2",
    ],
)
def test_a_name_holds_no_secret(given):
    assert "hunter2" not in name_of(given)
    assert "gw" in name_of(given)


def test_a_line_with_no_secret_is_its_own_name():
    line = 'command:mcp-proxy -H Authorization "Bearer {mcp_token}" {mcp_url}'
    assert name_of(line) == line


@pytest.fixture
def nobody():
    """The URL of a port that is this test's, and takes no connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/mcp"


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({}, "Set SOCLAB_UPSTREAM_LISTEN"),
        ({"UPSTREAM_LISTEN": "8765"}, "needs a token in SOCLAB_UPSTREAM_TOKEN"),
        (
            {"UPSTREAM_LISTEN": "8765", "UPSTREAM_TOKEN": TOKEN, "MCP_TOKEN": TOKEN},
            "must differ from SOCLAB_MCP_TOKEN",
        ),
    ],
)
def test_a_url_needs_an_upstream_of_its_own(lab_with, monkeypatch, nobody, variables, said):
    for name, value in variables.items():
        monkeypatch.setenv(f"SOCLAB_{name}", value)
    with pytest.raises(SoclabError, match=said):
        lab_with(nobody).check_gateway(bench.scenario())


def test_an_agents_program_does_not_inherit_the_upstreams_token(monkeypatch):
    monkeypatch.setenv("SOCLAB_UPSTREAM_TOKEN", TOKEN)
    assert TOKEN not in environment("", Path("mcp.json"), {}).values()
