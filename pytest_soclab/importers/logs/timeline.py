"""Puts records in order of time. They wait in a file, so that they need not fit in memory."""

import json
import re
from collections.abc import Iterator
from typing import IO

from pydantic_core import PydanticSerializationError, from_json, to_json

from pytest_soclab.files.jsonfile import MAX_DEPTH
from pytest_soclab.importers.logs.entries import Record
from pytest_soclab.telemetry.shape import json_text

_BAD_BYTE = re.compile("[\udc80-\udcff]")


class Timeline:
    """Records of the same time stay in the order in which they were added."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._places: list[tuple[str, int, int]] = []
        self._size = 0

    def __len__(self) -> int:
        return len(self._places)

    def add(self, time: str, record: Record) -> None:
        """The `ValueError` says why a record cannot be kept."""
        raw = _as_json(record)
        self._places.append((time, self._size, len(raw)))
        self._size += self._scratch.write(raw)

    def __iter__(self) -> Iterator[tuple[str, Record, bytes]]:
        """Each record with its time, and as JSON."""
        self._places.sort()
        for time, start, length in self._places:
            self._scratch.seek(start)
            raw = self._scratch.read(length)
            yield time, from_json(raw), raw


def _as_json(record: Record) -> bytes:
    try:
        raw = to_json(record)
    except PydanticSerializationError:
        raw = b""
    if (not raw or raw.count(b"{") + raw.count(b"[") > MAX_DEPTH) and _is_too_deep(record):
        raise ValueError(f"the record is nested deeper than the limit of {MAX_DEPTH} levels")
    if not raw and _BAD_BYTE.search(json.dumps(record, ensure_ascii=False)):
        raise ValueError("the record is not UTF-8 or UTF-16 text. Save the file as UTF-8")
    # What is left is half of a surrogate pair, where a logger has cut a text short.
    return raw or json_text(record).encode()


def _is_too_deep(record: Record) -> bool:
    level: list[object] = [record]
    for _ in range(MAX_DEPTH):
        level = [
            member
            for value in level
            if isinstance(value, dict | list)
            for member in (value.values() if isinstance(value, dict) else value)
        ]
    return any(isinstance(value, dict | list) for value in level)
