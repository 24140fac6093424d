"""The `tools` of an agent that has a tool map.

Both sides are recorded: the agent's own call and reply, and the lab calls between them.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pytest_soclab.agents.host.arguments import BadArguments, plain, plain_text
from pytest_soclab.agents.host.meter import Meter
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Task
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.lab.attacker import Attacker
from pytest_soclab.lab.boundary import MAX_CALLS, OVER, STATUSES, Boundary
from pytest_soclab.record.credentials import scrubbed
from pytest_soclab.simulator.simulator import Reply, Simulator
from pytest_soclab.toolmap.load import ToolMap
from pytest_soclab.toolmap.translate import UNAVAILABLE, NotRelayed, Translator
from pytest_soclab.toolmap.view import own_specs, own_task

_LAST_CALL_SECONDS = 5


class MappedBoundary(Boundary):
    """`_turn` is held while a function of the map runs, and `_lock` is not."""

    def __init__(
        self,
        simulator: Simulator,
        gateway: Gateway,
        attacker: Attacker | None,
        meter: Meter,
        tool_map: ToolMap,
    ) -> None:
        super().__init__(simulator, gateway, attacker, meter)
        self._map = tool_map
        self._translator: Translator | None = Translator(tool_map, self._declared, self._send)
        self._sent = 0

    def _disclose_built_in(self, name: str) -> None:
        with self._lock:
            super()._disclose_built_in(name)
            self._translator = None  # It speaks the lab's names, so a map only limits it.

    def _own_task(self, task: Task) -> Task:
        return own_task(self._map, task)

    def _served(self) -> list[dict[str, Any]]:
        return [spec for spec in super()._served() if spec["name"] in self._map.reaches]

    def _own_specs(self, served: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return own_specs(self._map, served, self._declared) if self._translator else served

    def _lab_report(self, report: dict[str, Any]) -> dict[str, Any]:
        return self._translator.report(report) if self._translator else report

    def _answer(self, name: object, given: object) -> Reply:
        tool = scrubbed(plain_text(name))
        try:
            arguments = scrubbed(plain({} if given is None else given))
        except BadArguments as error:
            return self._refuse(tool, error)
        if self._translator:
            return self._translate(self._translator, tool, arguments)
        if tool in self._map.reaches or tool not in self._declared:
            return self._serve(tool, arguments)
        declared = self._declared[tool]
        harmless = declared.does != "write" and not declared.outbound
        return self._unmapped(tool, arguments, dict(UNAVAILABLE), harmless=harmless)

    def _translate(self, translator: Translator, tool: str, arguments: dict[str, Any]) -> Reply:
        self._record.add("own_call", tool=tool, arguments=arguments)
        try:
            with self._unlocked():
                reply = translator.call(tool, arguments)
        except NotRelayed as stop:
            if self._sealed:
                return dict(OVER)
            reply = self._unmapped(tool, arguments, scrubbed(stop.reply), harmless=stop.harmless)
        if self._sealed:
            return dict(OVER)
        if reply["status"] not in STATUSES:
            raise SoclabError(
                f"the tool map answered {tool} with the status {reply['status']!r:.40}. "
                f"Choose from: {', '.join(STATUSES)}"
            )
        self._record.add("own_reply", reply=scrubbed(reply))
        return reply

    @contextmanager
    def _unlocked(self) -> Iterator[None]:
        """A function that hangs, on a thread that no signal reaches, must not hold up the end."""
        self._lock.release()
        try:
            yield
        finally:
            self._lock.acquire()

    def _send(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        """One of the lab calls that a mapped call stands for."""
        with self._lock:
            self._sent += 1
            if self._sent > MAX_CALLS and not self._over:
                self._fail(f"the tool map made more than the limit of {MAX_CALLS:,} calls")
            reply = None if self._over else self._guarded(lambda: self._serve(name, arguments))
            return reply or dict(OVER)

    def _unmapped(
        self, tool: str, arguments: Mapping[str, Any], reply: Reply, *, harmless: bool
    ) -> Reply:
        def answer() -> Reply:
            self._record.add("unmapped", tool=tool, harmless=harmless)
            return reply

        self._gateway.context.strays += 1
        # Under its bare name, it could be taken for a call to a lab tool of that name.
        return self._record.exchange("agent", f"unmapped:{tool}", arguments, answer)

    def _seal(self, returned: object, error: str | None) -> None:
        if error is None and self._map.functions:
            if self._turn.acquire(timeout=_LAST_CALL_SECONDS):
                self._turn.release()
            else:
                error = "the agent returned while a function of the tool map was still running"
        super()._seal(returned, error)
