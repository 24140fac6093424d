"""An append-only chain of lines, each one JSON object in ASCII.

A line's `prev` is the SHA-256 of the line before it. So the hash of the last line, the head, stands
for the whole chain.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_soclab.errors import SoclabError

GENESIS = "0" * 64


_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class BrokenChain(SoclabError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def _hash(line: str) -> str:
    return hashlib.sha256(line.encode("utf-8", "surrogateescape")).hexdigest()


def head(lines: Sequence[str]) -> str:
    return _hash(lines[-1]) if lines else GENESIS


def line_of(fields: Mapping[str, Any], before: Sequence[str]) -> str:
    """The line that adds these fields to a chain."""
    return _encode({"seq": len(before), **fields, "prev": head(before)})


def verified(lines: Sequence[str], expected_head: str) -> list[dict[str, Any]]:
    """The events of a whole and unbroken chain."""
    events: list[dict[str, Any]] = []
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
