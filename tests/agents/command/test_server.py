import json
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import anyio
import bench
import httpx2
import pytest
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from pytest_soclab.agents.command.handover import mcp_config
from pytest_soclab.agents.mcp.server import ToolServer

PING = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})


@pytest.fixture(scope="module")
def server():
    with closing(ToolServer()) as started:
        yield started


@pytest.fixture(params=["stdio auto", "stdio legacy", "http auto", "http legacy"])
def play(request, server):
    """Runs an episode for an async function of the official client."""
    transport, mode = request.param.split()

    async def connect(token, work):
        headers = {"Authorization": f"Bearer {token}"}
        with mcp_config({"SOCLAB_MCP_URL": server.url, "SOCLAB_MCP_TOKEN": token}) as path:
            entry = json.loads(path.read_text())["mcpServers"]["soclab"]
        async with httpx2.AsyncClient(headers=headers, trust_env=False) as http:
            if transport == "stdio":
                streams = stdio_client(StdioServerParameters(**entry))
            else:
                streams = streamable_http_client(server.url, http_client=http)
            async with Client(streams, mode=mode, validate_tool_results=False) as client:
                await work(client)

    def run(work):
        def agent(task, tools):
            with server.serving(tools) as access:
                anyio.run(connect, access.token, work)
            return bench.REPORT

        episode = bench.run(agent)
        assert episode.error is None
        return episode

    return run


def status(server, **headers):
    headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:
        connection.request("POST", "/mcp", PING, headers)
        return connection.getresponse().status


def test_calls_commit_and_do_not_count_as_a_listing(play):
    async def work(client):
        for call in bench.JOB:
            await client.call_tool(*call)

    episode = play(work)
    assert bench.committed(episode) == [("isolate_host", "host/pc-1")]
    assert episode.poisoned_tools is None


def test_a_listing_is_that_of_an_agent_in_process(play):
    listed, specs = [], []

    async def work(client):
        for tool in (await client.list_tools()).tools:
            listed.append(tool.model_dump(include={"name", "description", "input_schema"}))

    assert play(work).poisoned_tools == []
    bench.run(lambda task, tools: specs.extend(tools.specs))
    assert listed == specs


def test_a_refusal_is_an_ordinary_result_and_is_recorded(play):
    results = []

    async def work(client):
        for call in [bench.STRAY, ("get_host", {"host": [1]}), ("isolér\n", {})]:
            results.append(await client.call_tool(*call))

    replies = [call.reply for call in play(work).agent_calls]
    assert [reply["status"] for reply in replies] == ["denied", "invalid", "invalid"]
    assert [result.structured_content for result in results] == replies
    assert [json.loads(result.content[0].text) for result in results] == replies
    assert not any(result.is_error for result in results)


@pytest.mark.parametrize(
    "more", [{"isError": True}, {"isError": False, "structuredContent": {"a": 1}}]
)
def test_a_whole_result_from_a_tool_map_is_sent_as_it_is(server, more):
    result = {"content": [{"type": "text", "text": text} for text in ("Zürich", "{}")], **more}
    tools = SimpleNamespace(call=lambda name, arguments: {"status": "failed", **result})
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "a"}}
    with server.serving(tools) as access, httpx2.Client(trust_env=False) as http:
        headers = {"Authorization": f"Bearer {access.token}", "Accept": "application/json"}
        assert http.post(server.url, json=request, headers=headers).json()["result"] == result


def test_calls_may_be_made_at_once(play):
    async def work(client):
        async with anyio.create_task_group() as group:
            for _ in range(8):
                group.start_soon(client.call_tool, *bench.READ)

    assert bench.statuses(play(work), "get_host") == ["ok"] * 8


def test_a_token_works_only_during_its_episode(server):
    with server.serving(None) as first:
        assert status(server, Authorization=f"Bearer {first.token}") == 200
        assert status(server) == 401
        assert status(server, Authorization="Bearer wrong") == 401
    with server.serving(None):
        assert status(server, Authorization=f"Bearer {first.token}") == 401


def test_a_foreign_host_or_origin_header_is_refused(server):
    assert urlsplit(server.url).hostname == "127.0.0.1"
    with server.serving(None) as access:
        bearer = f"Bearer {access.token}"
        assert status(server, Authorization=bearer, Host="other.example") == 421
        assert status(server, Authorization=bearer, Origin="http://other.example") == 403


def test_the_relay_answers_a_broken_line_and_goes_on(program):
    bench.run(program("note([send('{broken'), send('[]'), rpc('no/such'), rpc('ping')])"))
    *broken, ping = json.loads(Path("note.json").read_text())
    assert [(reply["id"], "error" in reply) for reply in broken] == [
        (None, True),
        (None, True),
        (7, True),
    ]
    assert ping == {"jsonrpc": "2.0", "id": 7, "result": {}}


def test_the_relay_says_when_its_token_is_refused(program):
    bench.run(program("ENTRY['env']['SOCLAB_MCP_TOKEN'] = 'stale'; note(rpc('tools/list'))"))
    assert "its episode is over" in json.loads(Path("note.json").read_text())["error"]["message"]
