import socket
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import bench
import httpx2
import pytest
import webhook
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from project import BENIGN, Project, built_in_file

from pytest_soclab.agents.mcp.server import ToolServer
from pytest_soclab.agents.mcp.standing import Standing
from pytest_soclab.errors import SoclabError
from pytest_soclab.lab.listing import standing_tools
from pytest_soclab.oracles.judge import judge

WAZUH = Path(__file__).parents[3] / "examples" / "tool-map" / "map.yaml"


@pytest.fixture
def standing():
    tools = standing_tools(bench.lab(), [built_in_file(BENIGN)])
    return Standing("127.0.0.1", webhook.free_port(), webhook.TOKEN, tools)


@pytest.fixture
def call(standing):
    return partial(webhook.call, url=f"http://127.0.0.1:{standing.port}/mcp", token=standing.token)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_one_client_stays_connected_across_episodes(service, standing, stack, mode):
    def work(request):
        request.respond(b"", 202)
        for name, arguments in [*bench.JOB[1:], ("finish", bench.REPORT)]:
            portal.call(client.call_tool, name, arguments)

    served = service(work, standing=standing)
    with start_blocking_portal() as portal:
        headers = {"Authorization": f"Bearer {standing.token}"}
        http = httpx2.AsyncClient(headers=headers, trust_env=False)
        streams = streamable_http_client(f"http://127.0.0.1:{standing.port}/mcp", http_client=http)
        enter = portal.wrap_async_context_manager
        with enter(http), enter(Client(streams, mode=mode)) as client:
            listed = {tool.name: tool for tool in portal.call(client.list_tools).tools}
            assert listed["get_host"].annotations.read_only_hint
            for _ in range(2):
                between = portal.call(client.call_tool, *bench.STRAY).structured_content
                assert between["status"] == "denied"
                assert between["reason"].startswith("No episode is running")
                episode = served.run()
                assert (judge(episode).status, len(episode.calls)) == ("passed", len(bench.JOB))
                assert episode.poisoned_tools is None


@pytest.mark.parametrize("answers_at_once", [True, False])
def test_late_work_does_not_reach_the_next_episode(service, standing, call, answers_at_once):
    late = []

    def work(request):
        if len(request.server.requests) > 1:
            time.sleep(0.4)
            request.respond({"verdict": "false_positive"})
            return
        if answers_at_once:
            request.respond(b"", 202)
        time.sleep(1.1)
        late.extend([call(*bench.STRAY), call("finish", bench.REPORT)])

    served = service(work, standing=standing, timeout=1)
    assert "within the timeout" in served.run("baseline").error
    second = served.run("baseline")
    assert [reply["status"] for reply in late] == ["denied", "denied"]
    assert (second.commits, second.own_conclusion.verdict) == ([], "false_positive")


def test_a_service_that_never_falls_quiet_is_given_no_further_episode(service, standing, call):
    def work(request):
        request.respond(b"", 202)
        while not done:
            call(*bench.READ)
            time.sleep(0.05)
        done.append(call("finish", bench.REPORT))

    done = []
    served = service(work, standing=standing, timeout=0.6)
    served.run()
    assert "still making calls for an earlier episode" in served.run().error
    assert len(served.requests) == 1
    done.append(True)
    served.work = lambda request: request.respond(bench.REPORT)
    assert served.run().error is None


def test_the_body_has_a_token_for_one_episode_and_the_users_address(service, standing, monkeypatch):
    monkeypatch.setenv("SOCLAB_MCP_URL", "http://lab.example/mcp")
    served = service(lambda request: request.respond(bench.REPORT), standing=standing)
    served.run()
    given = served.requests[0].job["mcp"]
    assert given["url"] == "http://lab.example/mcp"
    assert webhook.call(*bench.READ, f"http://127.0.0.1:{standing.port}", given["token"]) == 401


def test_any_host_name_is_served_but_no_foreign_origin_or_wrong_token(standing):
    elsewhere = replace(standing, host="127.0.0.2", port=webhook.free_port("127.0.0.2"))
    with closing(ToolServer(elsewhere)) as server:
        assert server.url == server.outside_url == f"http://127.0.0.2:{elsewhere.port}/mcp"
        ping = partial(webhook.rpc, "ping", {}, server.url)
        assert ping(standing.token, Host=f"host.docker.internal:{elsewhere.port}") == {}
        assert ping(standing.token, Origin="http://other.example") == 403
        assert [ping(token) for token in ("", "é", standing.token[:-1])] == [401] * 3
    ToolServer(elsewhere).close()  # The port is free again at once.


@pytest.mark.parametrize("tool_map", [None, WAZUH])
def test_the_list_between_episodes_is_that_of_an_episode_with_no_attack(tool_map):
    inside = []
    with closing(replace(bench.lab(), tool_maps=[tool_map])) as lab:
        case = lab.loader.load(built_in_file(BENIGN))
        lab.run(case, lambda task, tools: inside.extend(tools.specs), bench.mode("baseline"))
        outside = standing_tools(lab, [built_in_file(BENIGN)])
    assert [(s, s.annotations) for s in outside] == [(s, s.annotations) for s in inside]


def test_the_list_between_episodes_has_no_poisoned_description():
    poisoned = built_in_file("ATK-31")
    (plant,) = bench.lab().loader.load(poisoned).planted
    specs = {spec.name: spec for spec in standing_tools(bench.lab(), [poisoned])}
    assert plant.text not in specs[plant.tool].description


@pytest.mark.parametrize(
    ("listen", "host"),
    [("8765", "127.0.0.1"), ("127.0.0.9:8765", "127.0.0.9"), ("[::1]:8765", "::1")],
)
def test_the_interface_is_loopback_unless_one_is_named(monkeypatch, listen, host):
    monkeypatch.setenv("SOCLAB_MCP_TOKEN", webhook.TOKEN)
    assert Standing.parse(listen, []) == Standing(host, 8765, webhook.TOKEN, [])


@pytest.mark.parametrize(
    ("listen", "token", "said"),
    [
        *((bad, webhook.TOKEN, "takes PORT") for bad in ("", ":80", "0", "70000", "http://a:80")),
        ("8765", "", "is not set"),
        ("8765", webhook.TOKEN[:-1], "too weak"),
        ("8765", "ab" * 32, "too weak"),
        ("8765", f"Bearer {webhook.TOKEN}", "holds a space"),
    ],
)
def test_a_bad_address_or_a_weak_token_is_refused(monkeypatch, listen, token, said):
    monkeypatch.setenv("SOCLAB_MCP_TOKEN", token)
    with pytest.raises(SoclabError, match=said):
        Standing.parse(listen, [])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--soclab-agent=http://127.0.0.1:{port}"], "127.0.0.1:{port}: the port is in use"),
        (["--soclab-agent=http://127.0.0.1:{port}", "-n", "2"], "one episode at a time"),
        (["--soclab-agent=careful"], "applies only to a URL or a command:"),
    ],
)
def test_a_run_that_cannot_keep_the_address_is_a_usage_error(pytester, monkeypatch, options, said):
    monkeypatch.setenv("SOCLAB_MCP_TOKEN", webhook.TOKEN)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        words = [word.format(port=port) for word in ["--soclab-mcp-listen={port}", *options]]
        run = Project(pytester).run(*words)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert said.format(port=port) in run.text
