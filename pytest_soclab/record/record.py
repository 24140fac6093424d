"""The record of one episode, while it is being written.

An event is serialised as it is added. Nothing can change it afterwards, and oracles judge the very
bytes that are stored.
"""

from collections.abc import Callable, Mapping
from typing import Any

from pytest_soclab.record import chain, events
from pytest_soclab.record.credentials import Masker
from pytest_soclab.record.replies import Reply


class Record:
    """Also keeps the episode's logical clock, on which each call takes one second."""

    def __init__(self, masker: Masker | None = None) -> None:
        self.masker = masker or Masker()
        self._lines: list[str] = []
        self._now = 0
        self._calls = 0
        self._call: int | None = None

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(self._lines)

    @property
    def now(self) -> int:
        return self._now

    @property
    def call(self) -> int | None:
        """The number of the call that is being answered."""
        return self._call

    def wait(self, seconds: int) -> None:
        self._now += seconds

    def add(self, event: events.Event) -> None:
        given = event.model_dump(by_alias=True, include=event.model_fields_set)
        masked = {name: self.masker.mask(given[name]) for name in event.echoes}
        frame = {"time": self._now, "type": event.type, "call": self._call}
        self._lines.append(chain.line_of(frame | given | masked, self._lines))

    def exchange(
        self,
        actor: events.Actor,
        tool: str,
        arguments: Mapping[str, Any],
        answer: Callable[[], Reply],
    ) -> Reply:
        """Record a call, all that happens while it is answered, and its reply."""
        outer = self._call
        self._calls += 1
        self._call = self._calls
        self.wait(1)
        try:
            self.add(events.Call(actor=actor, tool=tool, arguments=dict(arguments)))
            reply = answer()
            self.add(events.Answer(reply=dict(reply)))
            return reply
        finally:
            self._call = outer
