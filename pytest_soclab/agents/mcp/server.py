"""One MCP server for the whole run. A bearer token picks the episode.

Each episode has a token of its own. A standing token stands for whichever episode is open when a
request arrives, and between episodes it reaches no episode's tools.
"""

import errno
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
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
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from pytest_soclab.agents.mcp.standing import LOOPBACK, Standing
from pytest_soclab.agents.protocol import Tools, is_over
from pytest_soclab.errors import SoclabError
from pytest_soclab.record.replies import as_text, denied, is_native

T = TypeVar("T")

_EVERY_INTERFACE = {"0.0.0.0": LOOPBACK, "::": "::1"}
_ACCESS = "soclab.access"
_NO_EPISODE = "The bearer token is missing or wrong, or its episode is over."
_BETWEEN_EPISODES = denied("No episode is running. Make no more calls until the next task comes.")


@dataclass
class Access:
    """One episode's way in. `raised` is what its tools raised to end the agent.

    `finished` says that the agent has ended its work, even if that was too late to count.
    """

    tools: Tools
    token: str = field(default_factory=lambda: secrets.token_hex(32), repr=False)
    raised: BaseException | None = None
    finished: bool = False
    token_used: bool = False


class ToolServer:
    """`url` is for a client on this machine, and `outside_url` for one that may be elsewhere.

    `routes` are served beside the tools, to the same tokens.
    """

    def __init__(self, standing: Standing | None = None, routes: Sequence[Route] = ()) -> None:
        self.standing = standing
        self.last_late_call = float("-inf")
        self._open: dict[str, Access] = {}
        self._latest: Access | None = None
        self._lock = threading.Lock()
        host = standing.host if standing else LOOPBACK
        listener = _listen(host, standing.port if standing else 0)
        port = listener.getsockname()[1]
        self.url = f"http://{_authority(_EVERY_INTERFACE.get(host, host), port)}/mcp"
        name = socket.gethostname() if host in _EVERY_INTERFACE else host
        self.outside_url = f"http://{_authority(name, port)}/mcp"
        hosts = [_authority(host, port), f"localhost:{port}"]
        self._app = Server(
            "soclab",
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            # Else the SDK lists the tools before each call, and a listing counts as seen.
            get_tool_input_schema=lambda _: None,
        ).streamable_http_app(
            stateless_http=True,
            json_response=True,
            custom_starlette_routes=list(routes),
            transport_security=TransportSecuritySettings(
                enable_dns_rebinding_protection=True,
                # A container or a tunnel knows the lab by a name of its own. A web page that
                # rebinds its name is still stopped, by its Origin and for want of the token.
                validate_host=standing is None,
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
        self._open[access.token] = self._latest = access
        try:
            yield access
        finally:
            with self._lock:
                del self._open[access.token]

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A request is tied to its episode as it arrives, so a slow one cannot reach the next."""
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        token = given.strip() if scheme.lower() == "bearer" else ""
        if access := self._open.get(token):
            access.token_used = True
        elif self.standing and secrets.compare_digest(token.encode(), self.standing.token.encode()):
            access = self._latest if self._is_open(self._latest) else None
        else:
            refusal = PlainTextResponse(_NO_EPISODE, 401, {"WWW-Authenticate": "Bearer"})
            await refusal(scope, receive, send)
            return
        await self._app({**scope, _ACCESS: access}, receive, send)

    def _is_open(self, access: Access | None) -> bool:
        return access is not None and access.token in self._open

    def _use(
        self,
        context: ServerRequestContext[Any, Any],
        work: Callable[[Access], T],
        between_episodes: Callable[[Standing], T],
    ) -> T:
        """Do the work for the request's episode. Blocking the event loop keeps calls in order."""
        access = context.request and context.request.scope[_ACCESS]
        with self._lock:
            if access and self._is_open(access):
                try:
                    return work(access)
                except BaseException as error:  # Meant for the agent: it must not end the server.
                    access.raised = error
            elif self.standing:
                return between_episodes(self.standing)
        raise MCPError(types.INVALID_REQUEST, _NO_EPISODE)

    async def _list_tools(
        self, context: ServerRequestContext[Any, Any], _: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        specs = self._use(context, lambda access: access.tools.specs, lambda idle: idle.tools)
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
        def in_time(access: Access) -> dict[str, Any]:
            reply = access.tools.call(call.name, call.arguments)
            access.finished = is_over(access.tools)
            return reply

        def late(_: Standing) -> dict[str, Any]:
            self.last_late_call = time.monotonic()
            if self._latest and not self._is_open(self._latest) and call.name == "finish":
                self._latest.finished = True
            return dict(_BETWEEN_EPISODES)

        return _result(self._use(context, in_time, late))


def _result(reply: dict[str, Any]) -> types.CallToolResult:
    if is_native(reply):
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=b["text"]) for b in reply["content"]],
            structured_content=reply.get("structuredContent"),
            is_error=reply["isError"],
        )
    # A refusal is an ordinary result: some frameworks give up after two that are errors.
    text = types.TextContent(type="text", text=as_text(reply))
    return types.CallToolResult(content=[text], structured_content=reply)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # asyncio turns Nagle's algorithm off only for a socket that names IPPROTO_TCP.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # Else the last run's closed connections hold the port for a minute.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen()
    except OSError as error:
        listener.close()
        in_use = "the port is in use. End the run or the program that has it, or choose another."
        cause = in_use if error.errno == errno.EADDRINUSE else error
        where = _authority(host, port)
        raise SoclabError(f"the MCP server cannot listen on {where}: {cause}") from None
    return listener


def _authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
