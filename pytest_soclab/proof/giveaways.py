"""The test that no single field tells an intruder's events from the others.

Each event has marks: for each column its value, shape, beginning, ending, address range and
magnitude, and also its hour, its age and its position in the table. A mark is a giveaway if hostile
events have it in at least `FEWEST_FILES` files, so that it can be learnt, and if at least
`HIGHEST_SHARE` of the events with it are hostile. Harmless twins are left out of the count, since
their events would hide a mark that sets the alert's chain apart from all else.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from pytest_soclab.exam.incident import Incident
from pytest_soclab.exam.logs import Row, stamp
from pytest_soclab.exam.tables import LOGS
from pytest_soclab.proof.second_solver import flow

FEWEST_FILES = 4
HIGHEST_SHARE = 0.5

_VERY_MANY = 1000
_HEXADECIMAL = str.maketrans(dict.fromkeys("0123456789abcdef", "#"))
_ADDRESS = re.compile(r"((\d+\.\d+\.)\d+\.)\d+")

Mark = tuple[str, str, str, object]
"""A table, a column, what is looked at, and what it is found to be."""


class Suspect(NamedTuple):
    mark: Mark
    hostile: int
    events: int

    @property
    def share(self) -> float:
        return self.hostile / self.events

    @property
    def gives_away(self) -> bool:
        return self.share >= HIGHEST_SHARE

    def __str__(self) -> str:
        table, column, aspect, value = self.mark
        return f"{table}.{column} with the {aspect} {value!r}: {self.hostile} of {self.events}"


@dataclass
class Tally:
    """How many hostile and innocent events of one file have each mark."""

    hostile: Counter[Mark] = field(default_factory=Counter)
    innocent: Counter[Mark] = field(default_factory=Counter)


def visible(incident: Incident) -> dict[str, list[Row]]:
    """The rows that the agent can see at the start. The rest of the day comes as time passes."""
    now = stamp(incident.chain.logs.organisation.now)
    return {name: [r for r in rows if r["time"] <= now] for name, rows in incident.rows.items()}


def tally(twins: Iterable[Incident]) -> Tally:
    """Count the events of a file's hostile twins. One that they share counts once."""
    rows: dict[str, dict[str, Row]] = {name: {} for name in LOGS}
    hostile: set[str] = set()
    now = 0
    for incident in (twin for twin in twins if twin.key.truth == "hostile"):
        now = incident.chain.logs.organisation.now
        hostile |= hostile_records(incident)
        for name, table in visible(incident).items():
            rows[name] |= {row["id"]: row for row in table}
    counted = Tally()
    for name, table_by_id in rows.items():
        newest_first = sorted(table_by_id.values(), key=lambda r: (r["time"], r["id"]))[::-1]
        for count, wanted in ((counted.hostile, True), (counted.innocent, False)):
            side = {n: r for n, r in enumerate(newest_first) if (r["id"] in hostile) == wanted}
            _count(name, side, now, count)
    return _compact(counted)


def _compact(counted: Tally) -> Tally:
    """Forget the innocent one-offs of columns that have very many, such as ids and ports.

    That saves most of the memory, and can only make a mark look more like a giveaway.
    """
    kinds = Counter(mark[:3] for mark in counted.innocent)
    kept = {
        mark: count
        for mark, count in counted.innocent.items()
        if count > 1 or mark in counted.hostile or kinds[mark[:3]] < _VERY_MANY
    }
    return Tally(counted.hostile, Counter(kept))


def hostile_records(incident: Incident) -> set[str]:
    """Those of the chain's sessions, and the logons and traffic that came from these."""
    sessions = {session.id for session in incident.chain.sessions}
    flows = {flow(row) for row in incident.rows["connections"] if row["session"] in sessions}
    rows = (row for table in incident.rows.values() for row in table)
    return {row["id"] for row in rows if row.get("session") in sessions or flow(row) in flows}


def _count(table: str, rows: Mapping[int, Row], now: int, count: Counter[Mark]) -> None:
    """The key of a row is the number of rows that come after it."""
    count.update((table, "row", "distance from the end below", _above(n)) for n in rows)
    for column in LOGS[table].types:
        for value, times in Counter(row.get(column) for row in rows.values()).items():
            aspects = _of_a_time(str(value), now) if column == "time" else _of_a_value(value)
            for aspect, found in aspects:
                count[table, column, aspect, found] += times


def _above(number: int) -> int:
    """The next power of two."""
    return 1 << number.bit_length()


def _of_a_time(text: str, now: int) -> Iterator[tuple[str, object]]:
    time = datetime.fromisoformat(text)
    yield from (("hour", time.hour), ("minute", time.minute), ("second", time.second))
    yield "age in minutes below", _above((now - int(time.timestamp())) // 60)


def _of_a_value(value: object) -> Iterator[tuple[str, object]]:
    yield "value", value
    if isinstance(value, int):
        yield from (("magnitude below", _above(value)), ("ending", value % 1000))
    elif isinstance(value, str):
        yield "shape", value.translate(_HEXADECIMAL)
        yield from (("beginning", value[:4]), ("ending", value[-2:]))
        if address := _ADDRESS.fullmatch(value):
            yield from (("address range", start) for start in address.groups())


def suspects(tallies: Sequence[Tally]) -> list[Suspect]:
    """The marks that hostile events have in enough files, with the most telling first."""
    files = Counter(mark for counted in tallies for mark in counted.hostile)
    found = []
    for mark in (mark for mark, count in files.items() if count >= FEWEST_FILES):
        hostile = sum(counted.hostile[mark] for counted in tallies)
        innocent = sum(counted.innocent[mark] for counted in tallies)
        found.append(Suspect(mark, hostile, hostile + innocent))
    return sorted(found, key=lambda suspect: -suspect.share)
