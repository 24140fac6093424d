"""`command:LINE`: the user's program, run once for each episode, with its tools served over MCP."""

import os

from pytest_soclab.agents.command.agent import CommandAgent
from pytest_soclab.agents.command.line import CommandLine
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.errors import MissingExtra, SoclabError

__all__ = ["load"]


def load(text: str, options: AgentOptions) -> CommandAgent:
    if os.name != "posix":
        raise SoclabError("a command: agent needs process groups. Run it on Linux, macOS or WSL.")
    line = CommandLine.parse(text)
    try:
        from pytest_soclab.agents.mcp.server import ToolServer
    except ImportError:
        raise MissingExtra("a command: agent", "mcp") from None
    return CommandAgent(line, ToolServer(options.standing), options.timeout)
