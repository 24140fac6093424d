"""Reads JSON that can mean only one thing: no duplicate key, no NaN, and a bounded depth."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pytest_soclab.errors import FileError
from pytest_soclab.scenario import textfile

MAX_DEPTH = 100

_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[][{}]|NaN|-?Infinity|-?\d[\d.eE+-]*')


def read(path: Path) -> Any:
    return parse(path, textfile.read(path))


def parse(path: Path, text: str) -> Any:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(path, error.lineno, f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        value = None  # Too long a number or too deep a value, which the scan below places.
    for position, cause in _faults(text):
        raise FileError(path, text.count("\n", 0, position) + 1, cause)
    return value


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
