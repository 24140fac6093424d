"""Ids as vendors write them, for the lab's hosts and processes."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.toolmap.vendors.siem.errors import NotFound
from pytest_soclab.toolmap.vendors.siem.filters import Filter, Test, among, equals

Style = Callable[[str, bool], Iterator[str]]
"""Gives the ids that a name may have, the best first. The flag says that the inventory has it."""


class Ids:
    """One style of id for the names in one neutral field.

    An id follows from the name, so it is the same in each episode, and no two names share one.
    Any name in the inventory can be found from its id. Another, such as a host of another tenant,
    can be found once `of` has given its id.
    """

    def __init__(self, field: str, style: Style, inventory: Iterable[str]) -> None:
        self._field, self._style = field, style
        self._names: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        for name in inventory:
            self._assign(name, listed=True)

    def of(self, name: str) -> str:
        """The vendor's id for one of the lab's."""
        return self._ids.get(name) or self._assign(name, listed=False)

    def name(self, id: str | int) -> str:
        """The lab's id for the vendor's, whatever its leading zeros. This raises `NotFound`."""
        if (key := _key(str(id))) not in self._names:
            raise NotFound(f"Nothing has the id {str(id)[:80]!r}.")
        return self._names[key]

    def test(self, test: Test) -> Filter:
        """For `Names`: the filter in place of a test of a field that holds these ids."""
        if isinstance(test, tree.Exists) or getattr(test, "pattern", ()) == (tree.Wild.ANY,):
            return tree.Exists(self._field)
        return among(test, {id: equals(self._field, name) for name, id in self._ids.items()})

    def _assign(self, name: str, *, listed: bool) -> str:
        id = next(id for id in self._style(name, listed) if _key(id) not in self._names)
        self._names[_key(id)], self._ids[name] = name, id
        return id


def _key(id: str) -> str:
    return id.strip().lower().lstrip("0")


def _hashes(name: str) -> Iterator[int]:
    for attempt in count():
        text = f"{attempt}/{name}".encode(errors="backslashreplace")
        yield int.from_bytes(hashlib.sha256(text).digest()[:16])


def hexadecimal(name: str, listed: bool) -> Iterator[str]:
    return (f"{number:032x}" for number in _hashes(name))


def short_number(name: str, listed: bool) -> Iterator[str]:
    """Three to five digits. The inventory has its own range, so no other name can shift it."""
    numbers = range(1, 50_000) if listed else range(50_000, 100_000)
    return (f"{numbers[number % len(numbers)]:03}" for number in _hashes(name))


def process_number(name: str, listed: bool) -> Iterator[str]:
    """`P-5128` is 5128 if that is free. A process that is only a line of a log has 12 digits."""
    if listed and (digits := re.search(r"(?<!\d)[1-9]\d{2,4}\Z", name)):
        yield digits[0]
    numbers = range(1000, 65_536) if listed else range(10**11, 10**12)
    yield from (str(numbers[number % len(numbers)]) for number in _hashes(name))
