"""The one tree that Lucene, FQL and SPL are parsed into.

A test of a field is true if any one of the field's values passes it. It is false for a missing
field, so `Not` of it is true. A field of None stands for all the text of a record.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from ipaddress import IPv4Address, IPv6Address

TIME = "_time"
"""The name of each table's time, whatever its own field is called."""


class Wild(Enum):
    ANY = "*"
    ONE = "?"


Pattern = tuple[str | Wild, ...]
Value = str | float | datetime | IPv4Address | IPv6Address


@dataclass(frozen=True)
class And:
    parts: tuple["Filter", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Filter", ...]


@dataclass(frozen=True)
class Not:
    part: "Filter"


@dataclass(frozen=True)
class Exists:
    field: str


@dataclass(frozen=True)
class Is:
    """The whole value fits the pattern."""

    field: str
    pattern: Pattern
    exact_case: bool = False


@dataclass(frozen=True)
class Has:
    """The value holds these whole words in this order, in any case."""

    field: str | None
    pattern: Pattern


@dataclass(frozen=True)
class Range:
    """Each limit is one of `<`, `<=`, `>` and `>=` with a value, and all hold for one value.

    With `whole_periods`, a date is all of its day, so that `<=` includes the evening.
    """

    field: str | None
    limits: tuple[tuple[str, Value], ...]
    whole_periods: bool = False


@dataclass(frozen=True)
class Source:
    """A choice of table, such as `index=events`."""

    field: str
    pattern: Pattern


Filter = And | Or | Not | Exists | Is | Has | Range | Source
EVERYTHING = And(())


@dataclass(frozen=True)
class Count:
    name: str
    by: tuple[str, ...]


@dataclass(frozen=True)
class Sort:
    """Each key is a field, and whether it descends."""

    keys: tuple[tuple[str, bool], ...]


@dataclass(frozen=True)
class Head:
    rows: int


@dataclass(frozen=True)
class Columns:
    fields: tuple[str, ...]


@dataclass(frozen=True)
class Refused:
    """A command that could not be read. Those before it can still be applied."""

    reason: str


Step = Filter | Count | Sort | Head | Columns | Refused


@dataclass(frozen=True)
class Query:
    """`commands` has what follows the filter: each command as it was written, and its step."""

    filter: Filter
    commands: tuple[tuple[str, Step], ...] = ()


def all_of(parts: list[Filter]) -> Filter:
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def any_of(parts: list[Filter]) -> Filter:
    return parts[0] if len(parts) == 1 else Or(tuple(parts))
