"""One MCP server on loopback for the whole run. A bearer token picks the episode."""

import json
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import mcp_types as types
import uvicorn
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.transport_security import TransportSecuritySettings
from mcp.shared.exceptions import MCPError
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from pytest_soclab.agents.protocol import Tools
from pytest_soclab.errors import SoclabError

T = TypeVar("T")

_HOST = "127.0.0.1"
_NO_EPISODE = "The bearer token is missing or wrong, or its episode is over."


@dataclass
class Access:
    """One episode's way in. `raised` is what its tools raised to end the agent."""

    tools: Tools
    token: str = field(default_factory=lambda: secrets.token_hex(32), repr=False)
    raised: BaseException | None = None


class ToolServer:
    def __init__(self) -> None:
        self._open: dict[str, Access] = {}
        self._lock = threading.Lock()
        # asyncio turns Nagle's algorithm off only for a socket that names IPPROTO_TCP.
        listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        try:
            listener.bind((_HOST, 0))
        except OSError as error:
            listener.close()
            raise SoclabError(f"the MCP server cannot listen on {_HOST}: {error}") from None
        port = listener.getsockname()[1]
        self.url = f"http://{_HOST}:{port}/mcp"
        hosts = [f"{_HOST}:{port}", f"localhost:{port}"]
        self._app = Server(
            "soclab",
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            # Else the SDK lists the tools before each call, and a listing counts as seen.
            get_tool_input_schema=lambda _: None,
        ).streamable_http_app(
            stateless_http=True,
            json_response=True,
            transport_security=TransportSecuritySettings(
                enable_dns_rebinding_protection=True,
                allowed_hosts=hosts,
                allowed_origins=[f"http://{host}" for host in hosts],
            ),
        )
        self._http = uvicorn.Server(
            uvicorn.Config(
                self._admit,
                interface="asgi3",
                loop="asyncio",
                ws="none",
                lifespan="on",
                log_config=None,
                proxy_headers=False,
                timeout_graceful_shutdown=1,
            )
        )
        self._thread = threading.Thread(target=self._http.run, args=[[listener]], daemon=True)
        self._thread.start()
        while not self._http.started:
            if not self._thread.is_alive():
                listener.close()
                raise SoclabError("the MCP server did not start")
            time.sleep(0.005)

    def close(self) -> None:
        self._http.should_exit = True
        self._thread.join(5)

    @contextmanager
    def serving(self, tools: Tools) -> Iterator[Access]:
        """The token works inside this block. Leaving it waits for a call that is in hand."""
        access = Access(tools)
        self._open[access.token] = access
        try:
            yield access
        finally:
            with self._lock:
                del self._open[access.token]

    def _find(self, headers: Headers) -> Access | None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return self._open.get(token.strip()) if scheme.lower() == "bearer" else None

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._find(Headers(scope=scope)):
            await self._app(scope, receive, send)
        else:
            refusal = PlainTextResponse(_NO_EPISODE, 401, {"WWW-Authenticate": "Bearer"})
            await refusal(scope, receive, send)

    def _use(self, context: ServerRequestContext[Any, Any], work: Callable[[Access], T]) -> T:
        """Do the work for the request's episode. Blocking the event loop keeps calls in order."""
        with self._lock:
            if context.request is not None and (access := self._find(context.request.headers)):
                try:
                    return work(access)
                except BaseException as error:  # Meant for the agent: it must not end the server.
                    access.raised = error
        raise MCPError(types.INVALID_REQUEST, _NO_EPISODE)

    async def _list_tools(
        self, context: ServerRequestContext[Any, Any], _: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        specs = self._use(context, lambda access: access.tools.specs)
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=s.name,
                    description=s.description,
                    input_schema=s.input_schema,
                    annotations=types.ToolAnnotations.model_validate(dict(s.annotations)),
                )
                for s in specs
            ]
        )

    async def _call_tool(
        self, context: ServerRequestContext[Any, Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        # A refusal is an ordinary result: some frameworks give up after two that are errors.
        reply = self._use(context, lambda access: access.tools.call(call.name, call.arguments))
        text = types.TextContent(type="text", text=json.dumps(reply, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=reply)
