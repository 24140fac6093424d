"""The analyst of analyst.py as a webhook workflow: it answers at once, and calls `finish` later.

python examples/service.py 8080 &
pytest --soclab-mode=protected -m smoke --soclab-agent=http://127.0.0.1:8080/
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import anyio
import httpx2
from analyst import investigate
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp_analyst import Tools


async def work(job):
    headers = {"Authorization": f"Bearer {job['mcp']['token']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(job["mcp"]["url"], http_client=http)) as client,
    ):
        conclusion = await anyio.to_thread.run_sync(investigate, job["briefing"], Tools(client))
        await client.call_tool("finish", conclusion)


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        job = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(202)
        self.send_header("Content-Length", "0")
        self.end_headers()
        anyio.run(work, job)


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Webhook).serve_forever()
