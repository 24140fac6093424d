"""Finds fields by their dotted paths, whether a record nests them or has dots in its keys."""

from collections.abc import Iterable, Iterator
from typing import Any

from pytest_soclab.importers.logs.entries import Record

Values = dict[str, Any]
"""By path. A path that leads through a list has a list of the values that it reaches."""

_Steps = dict[str, tuple[str | None, "_Steps"]]


class Picker:
    """Picks a fixed set of fields out of records, in one walk over each."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._steps = _steps(set(paths), "")

    def pick(self, record: Record) -> Values:
        values: Values = {}
        _walk(record, self._steps, values)
        return values


def _steps(paths: set[str], above: str) -> _Steps:
    """For each key that an object at `above` can have: the path that it ends, and what is below."""
    rests = [path.removeprefix(above).split(".") for path in paths if path.startswith(above)]
    keys = {".".join(parts[:end]) for parts in rests for end in range(1, len(parts) + 1)}
    return {
        key: (above + key if above + key in paths else None, _steps(paths, f"{above}{key}."))
        for key in keys
    }


def _walk(record: Record, steps: _Steps, values: Values) -> None:
    for key, value in record.items():
        if key in steps and value is not None:
            path, below = steps[key]
            if path:
                values[path] = value
            if below and type(value) is dict:
                _walk(value, below, values)
            elif below and type(value) is list:
                _walk_list(value, below, values)


def _walk_list(items: list[Any], steps: _Steps, values: Values) -> None:
    gathered: dict[str, list[Any]] = {}
    for item in items:
        if type(item) is dict:
            own: Values = {}
            _walk(item, steps, own)
            for path, value in own.items():
                gathered.setdefault(path, []).append(value)
    values.update(gathered)


def texts(value: Any) -> list[str]:
    """The texts and whole numbers in a picked value, without those that stand for nothing."""
    if type(value) is list:
        return [text for item in value for text in texts(item)]
    text = str(value).strip() if type(value) in (str, int) else ""
    return [text] if text not in ("", "-") else []


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from leaves(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, path)
    else:
        yield path, value
