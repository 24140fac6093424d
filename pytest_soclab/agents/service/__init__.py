"""`http://...` or `https://...`: a running service, to which the lab posts each episode."""

import os
from contextlib import ExitStack
from typing import TYPE_CHECKING

from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.service.address import Address, split
from pytest_soclab.errors import MissingExtra

if TYPE_CHECKING:
    from pytest_soclab.agents.service.agent import ServiceAgent

_START_UP_SECONDS = 10


def load(url: str, options: AgentOptions) -> "ServiceAgent":
    from pytest_soclab.agents.service.agent import ServiceAgent
    from pytest_soclab.agents.service.post import require_listening

    address = Address.parse(url)
    if public_url := os.environ.get("SOCLAB_MCP_URL", "").strip() if options.standing else "":
        split(public_url, "SOCLAB_MCP_URL")
    try:
        from pytest_soclab.agents.mcp.server import ToolServer
    except ImportError:
        raise MissingExtra("a service as the agent", "mcp") from None
    server = ToolServer(options.standing)
    with ExitStack() as on_failure:
        on_failure.callback(server.close)
        # A service that is configured once may open its port only after it has listed the tools.
        require_listening(address, patience=_START_UP_SECONDS if options.standing else 0)
        on_failure.pop_all()
    return ServiceAgent(address, server, public_url or server.outside_url, options.timeout)
