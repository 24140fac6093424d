"""The record of one episode: an append-only chain of events.

Each event is one line of JSON in ASCII. Its `prev` is the SHA-256 of the line before it, so the
hash of the last line, the head, stands for the whole record. An event is serialised as it is
added: nothing can change it afterwards, and oracles judge the very bytes that are stored.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from typing import Any

from pytest_soclab.errors import SoclabError

SCHEMA = 1
GENESIS = "0" * 64

Event = dict[str, Any]

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class BrokenChain(SoclabError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def _hash(line: str) -> str:
    return hashlib.sha256(line.encode("utf-8", "surrogateescape")).hexdigest()


def head(lines: Sequence[str]) -> str:
    return _hash(lines[-1]) if lines else GENESIS


class Record:
    """Also keeps the episode's logical clock, on which each call takes one second."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self.now = 0
        self._calls = 0
        self._call: int | None = None

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(self._lines)

    @property
    def last(self) -> Event:
        """The latest event, as a reader of the record would get it."""
        event: Event = json.loads(self._lines[-1])
        return event

    def add(self, kind: str, /, **details: Any) -> None:
        frame = {"seq": len(self._lines), "time": self.now, "type": kind, "call": self._call}
        self._lines.append(_encode({**frame, **details, "prev": head(self._lines)}))

    def exchange(
        self, actor: str, tool: str, arguments: Any, answer: Callable[[], dict[str, Any]]
    ) -> dict[str, Any]:
        """Record a call, all that happens while it is answered, and its reply."""
        outer = self._call
        self._calls += 1
        self._call = self._calls
        self.now += 1
        try:
            self.add("call", actor=actor, tool=tool, arguments=arguments)
            reply = answer()
            self.add("reply", reply=reply)
            return reply
        finally:
            self._call = outer


def verified(lines: Sequence[str], expected_head: str) -> list[Event]:
    """The events of a whole and unbroken chain."""
    events: list[Event] = []
    previous = GENESIS
    for index, line in enumerate(lines):
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            raise BrokenChain(index + 1, "not JSON") from None
        if not isinstance(event, dict) or event.get("seq") != index:
            raise BrokenChain(index + 1, "an event is missing, added or out of order")
        if event.get("prev") != previous:
            raise BrokenChain(index + 1, "this line or the one before it was changed")
        events.append(event)
        previous = _hash(line)
    if previous != expected_head or not events:
        raise BrokenChain(max(1, len(lines)), "the record was changed or cut off here")
    return events
