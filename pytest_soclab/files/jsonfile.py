"""Reads JSON, and refuses the duplicate keys, NaN and deep nesting that `json` would accept."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pytest_soclab.errors import FileError
from pytest_soclab.files import textfile

MAX_DEPTH = 100

_TOO_DEEP = f"is nested too deeply: the limit is {MAX_DEPTH} levels"


def read(path: Path) -> Any:
    return parse(path, textfile.read(path))


def parse(path: Path, text: str, *, numbers_as_text: bool = False) -> Any:
    try:
        # With objects as tuples of pairs, a duplicate key is still there to be found.
        for place, cause in _faults(json.loads(text, object_pairs_hook=tuple, parse_int=float)):
            raise error_at(path, place, cause)
    except json.JSONDecodeError as error:
        raise FileError(path, error.lineno, f"not valid JSON: {_cause(error)}") from None
    except RecursionError:
        raise FileError(path, None, _TOO_DEEP) from None
    number = str if numbers_as_text else None
    return json.loads(text, parse_int=number, parse_float=number)


def error_at(path: Path, place: Sequence[str | int], cause: str) -> FileError:
    """An error that names its place by the keys that lead to it, such as `tools[2].name`."""
    keys = "".join(f"[{part}]" if isinstance(part, int) else f".{part:.60}" for part in place)
    return FileError(path, None, f"{keys.removeprefix('.')}: {cause}" if keys else cause)


def _faults(value: Any, *place: str | int) -> Iterator[tuple[Sequence[str | int], str]]:
    if isinstance(value, float) and not math.isfinite(value):
        yield place, f"{json.dumps(value)} is not a number in JSON, or the number is too long"
    elif isinstance(value, list | tuple):
        if len(place) >= MAX_DEPTH:
            yield place[:3], _TOO_DEEP
        members = value if isinstance(value, tuple) else list(enumerate(value))
        times = Counter(key for key, _ in members)
        for key, member in members:
            if times[key] > 1:
                yield place, f"duplicate key {key!r:.60}. Remove or rename one."
            yield from _faults(member, *place, key)


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "the file is empty"
    if rest.startswith(("```", "//", "/*", "#")):
        return "it has a comment or a code fence. Remove it."
    if before.endswith(",") and rest.startswith(("]", "}")):
        return f"a comma stands before this {rest[0]!r}. Remove the comma."
    return error.msg
