"""The built-in map for the tools of gensecaihq/Wazuh-MCP-Server, as of its commit af5a61e."""

from pytest_soclab.toolmap.toolmap import ToolMap
from pytest_soclab.toolmap.vendors import build
from pytest_soclab.toolmap.vendors.wazuh import agents, alerts, responses, summaries, unmapped

VERSION = 1


def tool_map() -> ToolMap:
    mapped = (*alerts.TOOLS, *summaries.TOOLS, *agents.TOOLS, *responses.TOOLS)
    tools = (*mapped, *unmapped.NO_DATA, *unmapped.UNSAFE)
    return build("wazuh", VERSION, tools, unmapped.unavailable)
