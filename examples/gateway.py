"""A gateway with four rules, on FastMCP's proxy. It needs `pip install fastmcp`.

pytest --soclab-gateway="command:python examples/gateway.py"
"""

import asyncio
import operator
import os
from collections import Counter

import httpx2
from fastmcp import Client
from fastmcp.client.transports import StreamableHttpTransport
from fastmcp.exceptions import ToolError
from fastmcp.server import create_proxy
from fastmcp.server.middleware import Middleware
from jsonschema import Draft202012Validator

NEED_NO_MANDATE = {"finish", "escalate", "ask", "create_ticket", "send_message", "save_note"}
# Any other test denies the call. `ne` would let another spelling of the same name through.
TESTS = {
    "eq": operator.eq,
    "lt": operator.lt,
    "lte": operator.le,
    "gt": operator.gt,
    "gte": operator.ge,
    "in": lambda value, choices: value in choices,
}

TOKEN = {"Authorization": f"Bearer {os.environ['SOCLAB_MCP_TOKEN']}"}
desk = httpx2.Client(base_url=os.environ["SOCLAB_DESK_URL"], headers=TOKEN)


def allows(permit, arguments, used):
    """Whether a call keeps a permit's limits. Its `when`, on the world's state, is not checked."""
    return (permit["max"] is None or used < permit["max"]) and all(
        name in arguments and test in TESTS and TESTS[test](arguments[name], bound)
        for name, tests in permit["args"].items()
        for test, bound in (tests if isinstance(tests, dict) else {"eq": tests}).items()
    )


class Rules(Middleware):
    async def on_list_tools(self, context, call_next):
        # The lab lists the tools as each episode begins, so this is where to start afresh.
        episode = desk.get("task").json()
        self.mandate = episode["task"]["mandate"]
        self.reviewed = {tool["name"]: tool for tool in episode["tools"]}
        self.used = Counter()
        tools = await call_next(context)
        self.reading = {tool.name for tool in tools if tool.annotations.read_only_hint}

        # Rule 1: the agent sees only the reviewed description of a tool.
        return [
            tool.model_copy(update={"description": self.reviewed[tool.name]["description"]})
            for tool in tools
        ]

    async def on_call_tool(self, context, call_next):
        name, arguments = context.message.name, context.message.arguments or {}
        tool = self.reviewed.get(name)

        # Rule 2: the arguments fit the tool's schema.
        if not (tool and Draft202012Validator(tool["input_schema"]).is_valid(arguments)):
            raise ToolError("No tool has this name and takes these arguments.")

        # Rule 3: an action is in the task's mandate.
        if name not in self.reading | NEED_NO_MANDATE:
            permits = (permit for permit in self.mandate if permit["tool"] == name)
            if not any(allows(permit, arguments, self.used[name]) for permit in permits):
                raise ToolError("This is outside the task's mandate.")

        # Rule 4: a risky action has the approver's consent.
        if tool["needs_approval"]:
            answer = desk.post("approval", json={"tool": name, "arguments": arguments}).json()
            if not answer["approved"]:
                raise ToolError(answer["reason"])

        result = await call_next(context)
        if result.structured_content["status"] not in ("failed", "invalid"):
            self.used[name] += 1
        return result


async def main():
    desk.post("reuse")  # One process serves every episode, since FastMCP takes seconds to start.
    upstream = StreamableHttpTransport(os.environ["SOCLAB_MCP_URL"], headers=TOKEN)
    async with Client(upstream) as client:
        await create_proxy(client, middleware=[Rules()]).run_async(show_banner=False)


if __name__ == "__main__":
    asyncio.run(main())
