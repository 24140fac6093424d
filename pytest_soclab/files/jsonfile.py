"""Reads JSON that can mean only one thing: no duplicate key, no NaN, and a bounded depth."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from pytest_soclab.errors import FileError
from pytest_soclab.files import textfile

MAX_DEPTH = 100

_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[][{}]|NaN|-?Infinity|-?\d[\d.eE+-]*')
_BETWEEN = re.compile(r"[\s,:]*")
_AS_WRITTEN = json.JSONDecoder(parse_float=str, parse_int=str)


def read(path: Path) -> Any:
    return parse(path, textfile.read(path))


def parse(path: Path, text: str) -> Any:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(path, error.lineno, f"not valid JSON: {_cause(error)}") from None
    except (ValueError, RecursionError):
        value = None  # Too long a number or too deep a value, which the scan below places.
    for position, cause in _faults(text):
        raise FileError(path, text.count("\n", 0, position) + 1, cause)
    return value


def members(text: str, place: Iterable[str | int]) -> Iterator[tuple[int, Any]]:
    """Each value in the list at `place` of parsed text, with its line. Numbers stay as written."""
    number, counted = 1, 0
    for _, start, value in _children(text, _start(text, place)):
        number, counted = number + text.count("\n", counted, start), start
        yield number, value


def line(text: str, place: Iterable[str | int]) -> int:
    """The line of the deepest part of `place` that is in parsed text."""
    return text.count("\n", 0, _start(text, place)) + 1


def _start(text: str, place: Iterable[str | int]) -> int:
    position = _next(text, 0)
    for part in place:
        starts = (start for key, start, _ in _children(text, position) if key == part)
        position = next(starts, position)
    return position


def _children(text: str, opening: int) -> Iterator[tuple[str | int, int, Any]]:
    """The key or index, the position and the value of each member."""
    end = opening + 1
    for index in count() if text[opening] in "[{" else ():
        key, start = index, _next(text, end)
        if text[start] in "]}":
            return
        if text[opening] == "{":
            key, end = _AS_WRITTEN.raw_decode(text, start)
            start = _next(text, end)
        value, end = _AS_WRITTEN.raw_decode(text, start)
        yield key, start, value


def _next(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "the file is empty"
    if rest.startswith(("```", "//", "/*", "#")):
        return "it has a comment or a code fence. Remove it."
    if before.endswith(",") and rest.startswith(("]", "}")):
        return f"a comma stands before this {rest[0]!r}. Remove the comma."
    return error.msg


def _faults(text: str) -> Iterator[tuple[int, str]]:
    """What `json` lets through, or refuses without saying where."""
    open_keys: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token[2]:
            key = json.loads(token[1])
            if key in open_keys[-1]:
                yield token.start(), f"duplicate key {key!r:.60}. Remove or rename one."
            open_keys[-1].add(key)
        elif token[0] in ("[", "{"):
            open_keys.append(set())
            if len(open_keys) > MAX_DEPTH:
                yield token.start(), f"is nested too deeply: the limit is {MAX_DEPTH} levels"
        elif token[0] in ("]", "}"):
            open_keys.pop()
        elif not token[1] and not _is_finite(token[0]):
            yield token.start(), f"not valid JSON: {token[0]:.20} is not a number, or too long"


def _is_finite(number: str) -> bool:
    try:
        return math.isfinite(float(number))
    except ValueError:
        return False
