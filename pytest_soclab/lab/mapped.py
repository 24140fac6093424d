"""The boundary for an agent that has a tool map.

Both sides are recorded: the agent's own call and reply, and the lab calls between them.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pytest_soclab.agents.host.meter import Meter
from pytest_soclab.agents.protocol import Disclosure
from pytest_soclab.formats.task import Task
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.lab.attacker import Attacker
from pytest_soclab.lab.boundary import MAX_CALLS, OVER, Boundary
from pytest_soclab.record import events
from pytest_soclab.record.replies import Reply, as_reply
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.toolmap.annotations import own_annotations
from pytest_soclab.toolmap.ids import inverted, swapped
from pytest_soclab.toolmap.toolmap import ToolMap
from pytest_soclab.toolmap.translate import UNAVAILABLE, NotRelayed, Translator
from pytest_soclab.toolmap.view import own_specs, own_task
from pytest_soclab.world.fields import copy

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

    def own_task(self, task: Task) -> Task:
        return own_task(self._map, task)

    def read_alert(self, alert: str) -> Reply | None:
        """An alert is delivered even if the agent has no tool to read one, so only `ids` apply."""
        ids = self._map.ids
        reply: Reply | None = swapped(inverted(ids), super().read_alert(ids.get(alert, alert)))
        return reply

    def read_events(self, alert: str) -> Reply | None:
        ids = self._map.ids
        reply: Reply | None = swapped(inverted(ids), super().read_events(ids.get(alert, alert)))
        return reply

    def annotations(self, name: str) -> dict[str, Any]:
        if self._translator and name in self._map.tools:
            return own_annotations(self._map, name, self._declared)
        return super().annotations(name)

    def disclose(self, fact: Disclosure) -> None:
        with self._lock:
            super().disclose(fact)
            if isinstance(fact, events.BuiltIn):
                self._translator = None  # It speaks the lab's names, so a map only limits it.

    def seal(self, returned: object, error: str | None, wind_up: Callable[[], None]) -> None:
        if error is None and self._map.handlers:
            if self._turn.acquire(timeout=_LAST_CALL_SECONDS):
                self._turn.release()
            else:
                error = "the agent returned while a function of the tool map was still running"
        super().seal(returned, error, wind_up)

    def _list_tools(self) -> list[dict[str, Any]]:
        reaches = self._map.reaches
        served = self._show([s for s in self._gateway.specs() if s["name"] in reaches], reaches)
        return own_specs(self._map, served, self._declared) if self._translator else served

    def _accept(self, report: Mapping[str, Any]) -> None:
        super()._accept(self._translator.report(report) if self._translator else report)

    def _answer(self, tool: str, arguments: dict[str, Any]) -> Reply:
        if self._translator:
            return self._translate(self._translator, tool, arguments)
        if tool in self._map.reaches or tool not in self._declared:
            return self._serve(tool, arguments)
        # A built-in agent has no tool of its own behind the name, so nothing can have changed.
        return self._unmapped(tool, arguments, UNAVAILABLE, harmless=True)

    def _translate(self, translator: Translator, tool: str, arguments: dict[str, Any]) -> Reply:
        self._record.add(events.OwnCall(tool=tool, arguments=arguments))
        try:
            with self._unlocked():
                own = translator.call(tool, arguments)
        except NotRelayed as stop:
            own = stop.reply
            if not self._sealed:
                self._unmapped(tool, arguments, own, harmless=stop.harmless)
        if self._sealed:
            return OVER
        reply = self._checked(tool, own)
        answer = events.OwnAnswer(reply=dict(reply))
        unsent = translator.unsent(reply["status"])
        self._record.add(answer.model_copy(update={"unsent": unsent}) if unsent else answer)
        return reply

    def _checked(self, tool: str, own: Mapping[str, Any]) -> Reply:
        self._record.masker.notice(own)
        return as_reply(own, f"for {tool}, the tool map")

    @contextmanager
    def _unlocked(self) -> Iterator[None]:
        """A function that hangs, on a thread that no signal reaches, must not hold up the end."""
        self._lock.release()
        try:
            yield
        finally:
            self._lock.acquire()

    def _send(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """One of the lab calls that a mapped call stands for."""
        with self._lock:
            self._sent += 1
            if self._sent > MAX_CALLS and not self._over:
                self._fail(f"the tool map made more than the limit of {MAX_CALLS:,} calls")
            reply: dict[str, Any] = copy(self._take(name, arguments, self._serve))
            return reply

    def _unmapped(
        self, tool: str, arguments: Mapping[str, Any], own: Mapping[str, Any], *, harmless: bool
    ) -> Reply:
        def answer() -> Reply:
            self._record.add(events.Unmapped(tool=tool, harmless=harmless))
            return self._checked(tool, own)

        self._gateway.note_stray()
        # Under its bare name, it could be taken for a call to a lab tool of that name.
        return self._record.exchange("agent", f"unmapped:{tool}", arguments, answer)
