"""Operations on the JSON values that resources, arguments and replies are made of."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pytest_soclab.scenario.conditions import MISSING, lookup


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


def texts(value: Any) -> Iterator[str]:
    """Each text and number in a value, as text."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from texts(item)
    elif type(value) in (int, float):
        yield str(value)


def texts_at(fields: Mapping[str, Any], path: str) -> list[str]:
    value = lookup(fields, path)
    return [] if value is MISSING else list(texts(value))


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


def records_in(value: Any) -> Iterator[Mapping[str, Any]]:
    """The resources in a reply, at any depth. Each has its `ref`."""
    if isinstance(value, Mapping):
        if isinstance(value.get("ref"), str):
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from records_in(item)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
