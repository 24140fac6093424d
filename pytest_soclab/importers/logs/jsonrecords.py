"""Reads records from JSON Lines and from JSON documents, without holding a long list in memory."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, TextIO

from pytest_soclab.importers.logs.entries import Bad, Entries, Record

_CHUNK = 2**20
_LONGEST_VALUE = 2**27
_BLANK = " \t\r\n\ufeff"
_SPACE = re.compile(f"[{_BLANK}]*")
_LONG_LIST = re.compile(r'(\{\s*"Records"\s*:\s*)?\[')
_FIRST_LINE_GOES_ON = re.compile(r"[^\n]*[{\[,][ \t]*\n|[^\n]*\n[ \t]+\"")

_LISTS = {"Records", "records", "Events", "events", "value", "results", "data", "items"}
_PAGING = {"NextToken", "nextToken", "@odata.context", "@odata.nextLink", "count", "total"}


def read(file: TextIO) -> Entries:
    head = file.read(2**16).lstrip(_BLANK)
    file.seek(0)
    is_document = _LONG_LIST.match(head) or _FIRST_LINE_GOES_ON.match(head)
    for line, value in _Document(file).values() if is_document else _lines(file):
        if isinstance(value, Bad):
            yield line, value
        else:
            for record in _unwrapped(value):
                yield line, record


def parse(text: str) -> Any:
    """The value of one line of JSON, or `Bad`."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        return Bad(_cause(error))


def _lines(file: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file, 1):
        if text := line.strip(_BLANK):
            yield number, parse(text)


def _unwrapped(value: Any) -> Iterator[Record | Bad]:
    """The records in a value, out of whatever an API or an exporter has put round them."""
    if isinstance(value, list):
        for item in value:
            yield from _unwrapped(item)
    elif not isinstance(value, dict):
        yield Bad(f"a record must be an object, not {json.dumps(value):.40}")
    elif (inside := _inside(value)) is not None:
        yield from _unwrapped(inside)
    else:
        yield value


def _inside(value: Record) -> Any:
    if isinstance(value.get("Records"), list):
        return value["Records"]
    if "_index" in value and isinstance(value.get("_source"), dict):  # A hit of Elasticsearch.
        return value["_source"]
    if isinstance(hits := value.get("hits"), dict) and isinstance(hits.get("hits"), list):
        return hits["hits"]
    if "preview" in value and isinstance(value.get("result"), dict):  # An export of Splunk.
        return value["result"]
    if "EventId" in value and isinstance(value.get("CloudTrailEvent"), str):  # lookup-events
        return None if isinstance(event := parse(value["CloudTrailEvent"]), Bad) else event
    if len(value) <= len(_PAGING) and len(keys := value.keys() - _PAGING) == 1:
        key = keys.pop()
        return value[key] if key in _LISTS and isinstance(value[key], list) else None
    return None


class _Document:
    """Values that take any number of lines. A list, or `Records`, is read an item at a time."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0
        self._line = 1

    def values(self) -> Iterator[tuple[int, Any]]:
        try:
            while self._next_character():
                if start := _LONG_LIST.match(self._text, self._at):
                    self._advance(start.end())
                    yield from self._items()
                    if start[1]:
                        self._end_of_object()
                else:
                    yield self._line, self._value()
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError):
                self._advance(error.pos)
            yield self._line, Bad(f"{_cause(error)}. The file cannot be read past this place")

    def _items(self) -> Iterator[tuple[int, Any]]:
        more = not self._take("]")
        while more:
            self._next_character()
            yield self._line, self._value()
            if not (more := self._take(",")):
                self._require("]")

    def _end_of_object(self) -> None:
        while self._take(","):
            if self._value() == "Records":
                raise ValueError("duplicate key 'Records'")
            self._require(":")
            self._value()
        self._require("}")

    def _value(self) -> Any:
        self._next_character()
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError:
                if len(self._text) < _LONGEST_VALUE and self._read_more():
                    continue
                raise
            self._advance(end)
            return value

    def _take(self, character: str) -> bool:
        if found := self._next_character() == character:
            self._at += 1
        return found

    def _require(self, character: str) -> None:
        if not self._take(character):
            raise ValueError(f"not valid JSON: a ',' or {character!r} is missing")

    def _next_character(self) -> str:
        """The next one that is not blank, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._advance(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        if more := self._file.read(max(_CHUNK, len(self._text) - self._at)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _decode(text: str, start: int) -> tuple[Any, int]:
    """A value and its end. One that is refused but well formed is `Bad`, and reading can go on."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError:
        raise
    except ValueError as error:
        return Bad(str(error)), json.JSONDecoder().raw_decode(text, start)[1]


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}"
    return "the record is nested too deeply" if isinstance(error, RecursionError) else str(error)


def _object(pairs: list[tuple[str, Any]]) -> Record:
    """Some forwarders write a key twice. That does no harm while both values are the same."""
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if members[key] != value:
                raise ValueError(f"duplicate key {key!r:.60}, with two values")
    return members


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text:.40} is not a number in JSON, or the number is too long")
    return number


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite)
