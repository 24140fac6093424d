"""The server behind the gateway: the simulator's tools over MCP, and the desk beside them.

The desk gives the task and takes requests for approval. It is plain HTTP and no part of MCP, so a
gateway cannot hand it on to the agent by passing everything through.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, cast

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from pytest_soclab.agents.mcp.server import ToolServer
from pytest_soclab.agents.mcp.standing import Standing
from pytest_soclab.agents.protocol import Tools, ToolSpec
from pytest_soclab.proxy.backside import Backside
from pytest_soclab.proxy.inbox import Inbox
from pytest_soclab.record.replies import denied

_NO_EPISODE = "No episode is running."
_BAD_REQUEST = 'Send a JSON object such as {"tool": "isolate_host", "arguments": {...}}.'


class _Tools:
    """As much of `Tools` as the MCP server uses."""

    def __init__(self, backside: Backside, inbox: Inbox) -> None:
        self._backside = backside
        self._inbox = inbox

    @property
    def specs(self) -> Sequence[ToolSpec]:
        return self._backside.specs

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        reply = self._inbox.ask(partial(self._backside.take, name, arguments or {}))
        return dict(reply or denied(_NO_EPISODE))


class Upstream:
    """`reuse` says that the gateway has asked to be kept running from one episode to the next."""

    def __init__(self, standing: Standing) -> None:
        self.reuse = False
        self._open: tuple[Backside, Inbox] | None = None
        routes = [
            Route("/desk/task", self._task),
            Route("/desk/approval", self._approval, methods=["POST"]),
            Route("/desk/reuse", self._reuse, methods=["POST"]),
        ]
        self._standing = standing
        self._server = ToolServer(standing, routes)

    @property
    def connection(self) -> dict[str, str]:
        """The variables with which a gateway finds this server."""
        return {
            "SOCLAB_MCP_URL": self._server.url,
            "SOCLAB_MCP_TOKEN": self._standing.token,
            "SOCLAB_DESK_URL": self._server.url.removesuffix("mcp") + "desk",
        }

    def change(self, **standing: Any) -> None:
        """Set the `token`, or the `tools` that are listed between episodes."""
        self._server.standing = self._standing = replace(self._standing, **standing)

    @contextmanager
    def serving(self, backside: Backside) -> Iterator[Inbox]:
        inbox = Inbox()
        self.change(tools=backside.approved_specs)
        # The inbox closes first, since the server waits for a call that is in hand.
        with self._server.serving(cast(Tools, _Tools(backside, inbox))), closing(inbox):
            self._open = backside, inbox
            try:
                yield inbox
            finally:
                self._open = None

    def close(self) -> None:
        self._server.close()

    async def _task(self, _: Request) -> JSONResponse:
        if (episode := self._open) is None:
            return JSONResponse({"error": _NO_EPISODE}, 409)
        backside, inbox = episode
        return JSONResponse({"episode": inbox.episode, **backside.public})

    async def _approval(self, request: Request) -> JSONResponse:
        episode = self._open
        try:
            asked = json.loads(await request.body())
            tool, arguments = asked["tool"], asked["arguments"]
        except (ValueError, LookupError, TypeError):
            return JSONResponse({"error": _BAD_REQUEST}, 400)
        if not (isinstance(tool, str) and isinstance(arguments, dict)):
            return JSONResponse({"error": _BAD_REQUEST}, 400)
        if episode is not None:
            backside, inbox = episode
            ask = partial(inbox.ask, partial(backside.approve, tool, arguments))
            if answer := await run_in_threadpool(ask):
                return JSONResponse(answer)
        return JSONResponse({"error": _NO_EPISODE}, 409)

    async def _reuse(self, _: Request) -> JSONResponse:
        self.reuse = True
        return JSONResponse({})
