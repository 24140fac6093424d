"""Operations on the JSON values that resources, arguments and replies are made of."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pytest_soclab.formats.conditions import MISSING, lookup

_CONTAINERS = (dict, list, tuple)


def changed(fields: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy with each dotted path of `changes` set. The original is left as it was."""
    result = dict(fields)
    for path, value in changes.items():
        head, dot, rest = path.partition(".")
        if not dot or path in result:
            result[path] = value
        else:
            inner = result.get(head)
            result[head] = changed(inner if isinstance(inner, Mapping) else {}, {rest: value})
    return result


def texts(value: Any) -> list[str]:
    """Each text and number in a value, as text."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, _CONTAINERS):
        return [str(value)] if type(value) in (int, float) else []
    found = []
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, str):
            found.append(item)
        else:
            found += texts(item)
    return found


def texts_at(fields: Mapping[str, Any], path: str) -> list[str]:
    value = lookup(fields, path)
    return [] if value is MISSING else texts(value)


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value in a record, with its dotted path."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}" if path else str(key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, path)
    elif value is not None:
        yield path, value


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A deep copy with `change` applied to each text."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, Mapping):
        return {key: map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_texts(item, change) for item in value]
    return value


def copy(value: Any) -> Any:
    return json.loads(json.dumps(value))


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
