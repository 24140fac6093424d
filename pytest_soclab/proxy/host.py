"""Starts and ends the user's gateway, and gives each episode a session with it.

A command is started anew for each episode, so that nothing it remembers can reach the next. It is
kept only if it has asked for that, and has answered every request. A URL gets a new MCP session.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from pytest_soclab.agents.command.handover import UPSTREAM_TOKEN
from pytest_soclab.agents.command.line import CommandLine
from pytest_soclab.agents.mcp.standing import LOOPBACK, Standing
from pytest_soclab.agents.service.address import is_url
from pytest_soclab.errors import SoclabError
from pytest_soclab.proxy.backside import Backside
from pytest_soclab.proxy.inbox import Inbox
from pytest_soclab.proxy.program import Program
from pytest_soclab.proxy.remote import Remote
from pytest_soclab.proxy.session import GatewayFault, Session, Wire
from pytest_soclab.proxy.spec import COMMAND, without_secrets
from pytest_soclab.proxy.upstream import Upstream

LISTEN = "SOCLAB_UPSTREAM_LISTEN"
START_SECONDS = 60.0

_MOST_FAILED_STARTS = 2


class Host:
    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._line = None if is_url(spec) else _line(spec)
        fresh = Standing(LOOPBACK, 0, secrets.token_hex(32), ())
        self._upstream = Upstream(fresh if self._line else _fixed_upstream())
        self._session: Session | None = None
        self._failed_starts: list[str] = []

    @contextmanager
    def episode(self, backside: Backside) -> Iterator[tuple[Session, Inbox]]:
        try:
            with self._upstream.serving(backside) as inbox:
                yield self._session or self._start(inbox), inbox
        finally:
            sound = self._session and self._session.is_sound
            if not (sound and self._line and self._upstream.reuse):
                self._end()

    def close(self) -> None:
        try:
            self._end()
        finally:
            self._upstream.close()

    def _start(self, inbox: Inbox) -> Session:
        """After two failures in a row, the run does not wait for a third."""
        if len(self._failed_starts) >= _MOST_FAILED_STARTS:
            raise GatewayFault(self._failed_starts[-1])
        self._upstream.reuse = False
        try:
            self._session = session = Session(self._wire())
            session.initialize(inbox, START_SECONDS)
        except GatewayFault as fault:
            self._failed_starts.append(str(fault))
            self._end()
            raise
        self._failed_starts.clear()
        return session

    def _wire(self) -> Wire:
        if self._line is None:
            return Remote(self._spec, 2 * START_SECONDS)
        self._upstream.change(token=secrets.token_hex(32))
        masked = partial(without_secrets, spec=self._spec)
        return Program(self._line, self._upstream.connection, masked)

    def _end(self) -> None:
        session, self._session = self._session, None
        if session:
            session.wire.close()


def _line(spec: str) -> CommandLine:
    if os.name != "posix":
        raise SoclabError("a command: gateway needs process groups. Run it on Linux, macOS or WSL.")
    try:
        return CommandLine.parse(spec.removeprefix(COMMAND))
    except SoclabError as error:
        raise SoclabError(f"the gateway's {error}") from None


def _fixed_upstream() -> Standing:
    if not (listen := os.environ.get(LISTEN)):
        raise SoclabError(
            f"a gateway at a URL must know where its upstream is. Set {LISTEN} to [HOST:]PORT and "
            f"{UPSTREAM_TOKEN} to a token, and point the gateway at http://HOST:PORT/mcp with it."
        )
    standing = Standing.parse(listen, (), LISTEN, UPSTREAM_TOKEN)
    for name in ("SOCLAB_MCP_TOKEN", "SOCLAB_SERVICE_TOKEN"):
        if os.environ.get(name, "").strip() == standing.token:
            raise SoclabError(
                f"{UPSTREAM_TOKEN} must differ from {name}, or the agent could go round the gateway"
            )
    return standing
