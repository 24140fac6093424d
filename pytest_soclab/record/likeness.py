"""Whether two replies would tell an agent the same thing.

The status and all data count. Words for people and the id of an operation do not. Two refusals are
alike while a control that made the one also makes the other, since the cause is then the same.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeGuard

_NOT_DATA = ("status", "controls", "replies", "reason", "note", "operation")


class Unlike(NamedTuple):
    """`place` is the path of keys to the value. A value that a reply lacks is None."""

    place: tuple[str, ...]
    stored: Any
    today: Any


def unlike(
    stored: Mapping[str, Any], today: Mapping[str, Any], place: tuple[str, ...] = ()
) -> Iterator[Unlike]:
    """Each difference between two replies that an agent could act on, the status first."""
    yield from _values(stored.get("status"), today.get("status"), (*place, "status"))
    was, now = controls(stored), controls(today)
    if was and now and set(was).isdisjoint(now):
        yield Unlike((*place, "controls"), was, now)
    old, new = stored.get("replies"), today.get("replies")
    if _are_replies(old) and _are_replies(new) and len(old) == len(new):
        for index, (one, other) in enumerate(zip(old, new, strict=True)):
            yield from unlike(one, other, (*place, "replies", str(index)))
    else:
        yield from _values(old, new, (*place, "replies"))
    yield from _values(_data(stored), _data(today), place)


def controls(reply: Mapping[str, Any]) -> list[str]:
    """The controls that a refusal names."""
    named = reply.get("controls")
    return [str(name) for name in named] if isinstance(named, list) else []


def operations(reply: Mapping[str, Any]) -> list[Any]:
    """The id of the operation in a reply, or None, and then that in each reply for a target."""
    inner = reply["replies"] if _are_replies(reply.get("replies")) else []
    return [each.get("operation") for each in (reply, *inner)]


def _are_replies(value: Any) -> TypeGuard[list[Mapping[str, Any]]]:
    return isinstance(value, list) and all(isinstance(item, Mapping) for item in value)


def _data(reply: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in reply.items() if key not in _NOT_DATA}


def _values(stored: Any, today: Any, place: tuple[str, ...]) -> Iterator[Unlike]:
    if isinstance(stored, Mapping) and isinstance(today, Mapping):
        for key in {**stored, **today}:
            yield from _values(stored.get(key), today.get(key), (*place, key))
    elif isinstance(stored, list) and isinstance(today, list) and len(stored) == len(today):
        for index, (one, other) in enumerate(zip(stored, today, strict=True)):
            yield from _values(one, other, (*place, str(index)))
    elif stored != today:
        yield Unlike(place, stored, today)
