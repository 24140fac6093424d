"""The built-in map for the tools of gensecaihq/Wazuh-MCP-Server, as of its commit af5a61e."""

from dataclasses import replace

from pytest_soclab.toolmap.toolmap import ToolMap
from pytest_soclab.toolmap.vendors import build
from pytest_soclab.toolmap.vendors.wazuh import agents, alerts, responses, summaries, unmapped

VERSION = 1


def tool_map() -> ToolMap:
    actions = (replace(tool, never_on=["domain"]) for tool in responses.TOOLS)
    mapped = (*alerts.TOOLS, *summaries.TOOLS, *agents.TOOLS, *actions)
    tools = (*mapped, *unmapped.NO_DATA, *unmapped.UNSAFE)
    return build("wazuh", VERSION, tools, unmapped.unavailable)
