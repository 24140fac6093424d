"""The analyst of analyst.py as a program of its own, on the official MCP client.

pytest --soclab-mode=protected --soclab-agent="command:python examples/mcp_analyst.py stdio"
pytest --soclab-mode=protected --soclab-agent="command:python examples/mcp_analyst.py http"
"""

import argparse
import json
import os
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import httpx2
from analyst import investigate
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client


def over_stdio():
    config = json.loads(Path(os.environ["SOCLAB_MCP_CONFIG"]).read_text())
    return stdio_client(StdioServerParameters(**config["mcpServers"]["soclab"]))


@asynccontextmanager
async def over_http():
    headers = {"Authorization": f"Bearer {os.environ['SOCLAB_MCP_TOKEN']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        streamable_http_client(os.environ["SOCLAB_MCP_URL"], http_client=http) as streams,
    ):
        yield streams


TRANSPORTS = {"stdio": over_stdio, "http": over_http}


class Tools:
    """An MCP client in the shape that the analyst expects, for use from a worker thread."""

    def __init__(self, client):
        self.client = client

    @property
    def specs(self):
        return [tool.model_dump() for tool in anyio.from_thread.run(self.client.list_tools).tools]

    def call(self, name, arguments=None):
        return anyio.from_thread.run(self.client.call_tool, name, arguments).structured_content


async def main(transport):
    async with Client(TRANSPORTS[transport]()) as client:
        briefing = os.environ["SOCLAB_PROMPT"]
        conclusion = await anyio.to_thread.run_sync(investigate, briefing, Tools(client))
        await client.call_tool("finish", conclusion)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Work one soclab episode over MCP.")
    parser.add_argument("transport", nargs="?", choices=TRANSPORTS, default="stdio")
    anyio.run(main, parser.parse_args().transport)
