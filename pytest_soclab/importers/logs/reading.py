"""Tells the shape and the time of a record, from what is known and what the user has named."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from pytest_soclab.formats.conditions import MISSING, lookup
from pytest_soclab.importers.logs.entries import Record
from pytest_soclab.importers.logs.known import IN_UTC, KNOWN
from pytest_soclab.importers.logs.paths import leaves
from pytest_soclab.importers.logs.shape import Shape, each
from pytest_soclab.importers.logs.times import Clock

_LIKELY = {
    "--time": r"time|date|^ts$|created|_at$|^when$",
    "--host": r"host|computer|device|machine",
    "--account": r"user(?!.?agent)|account|actor|principal|mail",
    "--address": r"(^|[._ ])ip|ip$|ipaddr|addr",
    "--untrusted": r"message|msg|agent|command|subject|url|query",
}


@dataclass(frozen=True)
class Named:
    """The fields that the user has named. They hold for records of each shape."""

    time: tuple[str, ...] = ()
    host: tuple[str, ...] = ()
    account: tuple[str, ...] = ()
    address: tuple[str, ...] = ()
    untrusted: tuple[str, ...] = ()
    secret: tuple[str, ...] = ()

    def added_to(self, shape: Shape) -> Shape:
        named = (
            *each("host", *self.host),
            *each("account", *self.account),
            *each("address", *self.address),
        )
        entities = (*shape.entities, *named)
        return replace(
            shape,
            times=(*self.time, *shape.times),
            entities=tuple(e for e in entities if e.names[0] not in self.untrusted),
            untrusted=(*self.untrusted, *shape.untrusted),
            secret=(*self.secret, *shape.secret),
        )


class Reading:
    def __init__(self, named: Named, clock: Clock) -> None:
        self._clock = clock
        known = [named.added_to(shape) for shape in KNOWN]
        self._marks = [(mark, shape) for shape in known for mark in shape.marks]
        self._other = named.added_to(Shape("other"))
        self.times = {path for shape in known for path in shape.times}

    def shape(self, record: Record) -> Shape:
        keys = record.keys()
        for mark, shape in self._marks:
            if keys >= mark:
                return shape
        return self._other

    def time(self, record: Record) -> datetime:
        """The `ValueError` says why the record has none."""
        shape = self.shape(record)
        for path in shape.times:
            if (value := lookup(record, path)) not in (MISSING, None, ""):
                try:
                    return self._clock.read(value, is_utc=path in IN_UTC)
                except ValueError as error:
                    raise ValueError(f"{path} is {value!r:.60}, which {error}") from None
        if shape.times:
            fault = f"the record has no time in {' or '.join(shape.times)}"
        else:
            fault = f"the record is not {', '.join(shape.name for shape in KNOWN)}"
            fault = " or ".join(fault.rsplit(", ", 1))
        raise ValueError(f"{fault}. {_advice(record)}")


@cache
def reading(named: Named, clock: Clock) -> Reading:
    """A folder can hold thousands of files, so each process prepares the shapes only once."""
    return Reading(named, clock)


def _advice(record: Record) -> str:
    paths = list(dict.fromkeys(path for path, _ in leaves(record)))
    likely = []
    for option, pattern in _LIKELY.items():
        if found := [path for path in paths if re.search(pattern, path, re.IGNORECASE)]:
            likely.append(f"{option} {' or '.join(f'{path!r:.60}' for path in found[:3])}")
    advice = f"Name its fields with {', '.join(_LIKELY)}."
    if likely:
        advice += f" Likely: {'; '.join(likely)}."
    return (
        f"{advice} It has: {', '.join(paths[:20]) or 'no field':.400}{', ...' * (len(paths) > 20)}"
    )
