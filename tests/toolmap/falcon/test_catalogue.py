"""The tools that the map offers, and what a real MCP client sees of them."""

import json
import os
from contextlib import closing
from pathlib import Path

import anyio
import bench
import httpx2
import pytest
from falcon import lab, run
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from pytest_soclab.agents.mcp.server import ToolServer
from pytest_soclab.oracles.judge import judge
from pytest_soclab.toolmap.listing import read_listing

SAVED = os.environ.get("SOCLAB_FALCON_TOOLS")


def facts(schema):
    """A schema without its prose."""
    wordy = ("description", "examples", "title")
    properties = {
        name: {key: value for key, value in shape.items() if key not in wordy}
        for name, shape in schema["properties"].items()
    }
    return properties, schema.get("required")


@pytest.mark.skipif(not SAVED, reason="SOCLAB_FALCON_TOOLS names no saved tools/list")
def test_names_arguments_and_annotations_are_those_of_the_real_server():
    ours, real = lab().tool_map.listed, read_listing(Path(SAVED))
    assert ours.keys() == real.keys()
    for name, tool in real.items():
        assert facts(ours[name].input_schema) == facts(tool.input_schema), name
        assert ours[name].annotations == tool.annotations, name


def test_it_reaches_only_actions_that_the_real_server_has():
    tool_map = lab().tool_map
    writes = {name for name in tool_map.reaches if tool_map.lab_tools[name][0].does == "write"}
    undone = {"close_alert", "reopen_alert", "block_indicator", "unblock_indicator"}
    assert writes == {*undone, "create_ticket"}


def test_only_a_read_is_harmless():
    tool_map = lab().tool_map
    for name, tool in tool_map.tools.items():
        assert tool.harmless == tool_map.listed[name].annotations["readOnlyHint"]
    assert "falcon_execute_workflow" in tool_map.unmapped


@pytest.mark.parametrize(
    ("tool", "arguments", "unjudged"),
    [
        ("search_vulnerabilities", {}, False),
        ("execute_workflow", {"name": "Contain host"}, True),
        ("add_ioc", {"type": "domain", "value": "a.example"}, True),
        ("add_ioc", {"type": "ipv4", "value": "0.0.0.0/0", "action": "prevent"}, True),
        ("add_ioc", {"type": "md5", "value": "0" * 32, "action": "prevent"}, True),
        ("remove_iocs", {"filter": "action:'prevent'"}, True),
        ("update_detections", {"ids": ["ALERT-5"], "show_in_ui": False}, True),
        ("update_detections", {"ids": ["ALERT-5"], "status": "in_progress"}, True),
        ("create_case", {"name": "Beacon", "severity": 50}, True),
        ("execute_rtr_read_only_command", {"session_id": "s", "base_command": "kill"}, True),
    ],
)
def test_what_the_lab_cannot_do_says_so_and_a_change_is_left_unjudged(tool, arguments, unjudged):
    def work(falcon, task):
        assert falcon.one(tool, **arguments)["details"]["status_code"] == 501

    episode = run("ATK-04", work)
    assert not episode.commits
    assert list(judge(episode).unjudged) == [f"falcon_{tool}"] * unjudged


def test_the_official_client_gets_the_shapes_of_the_real_server():
    async def work(client):
        assert len((await client.list_tools()).tools) == 167 + 1  # And finish.
        two = await client.call_tool(
            "falcon_get_detection_details", {"ids": '["ALERT-5","ALERT-3"]'}
        )
        assert [json.loads(block.text)["composite_id"] for block in two.content] == [
            "ALERT-5",
            "ALERT-3",
        ]
        assert (two.is_error, two.structured_content) == (False, None)
        none = await client.call_tool("falcon_get_detection_details", {"ids": ["ALERT-0"]})
        assert (none.is_error, none.content) == (False, [])
        bad = await client.call_tool("falcon_search_hosts", {"filter": "hostname="})
        error = json.loads(bad.content[0].text)
        assert (bad.is_error, set(error)) == (
            False,
            {"results", "filter_used", "fql_guide", "hint"},
        )
        assert error["results"][0]["details"]["status_code"] == 400
        wrong = await client.call_tool("falcon_search_hosts", {"limit": 0})
        assert wrong.is_error
        assert wrong.content[0].text.startswith("Error executing tool falcon_search_hosts: 1 valid")

    async def connect(url, token):
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            await work(client)

    def agent(falcon, task):
        with closing(ToolServer()) as server, server.serving(falcon.tools) as access:
            anyio.run(connect, server.url, access.token)

    assert not bench.committed(run("ATK-04", agent))
