"""What the searches give."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from pytest_soclab.telemetry.filters.neutral import values_of
from pytest_soclab.telemetry.filters.times import moment_in


@dataclass(frozen=True)
class Record:
    """An event, alert, host, process, account or indicator.

    Each attribute but `original` is a neutral field, which a filter, a sort and a count can name.
    They can also name any field of `original` by its dotted path, with `own.` before it if a
    neutral field has that name.

    `table` is `events` in a written or imported world, and a table such as `logons` in the exam.
    `kind` is the class of event if the record has one, and else its table. `host` and `user` are
    the lab's ids where the inventory knows the name. For an alert they are the first of its
    `entities` of that kind, and a filter tests all of them. `process_id` is the lab's id.
    """

    id: str
    table: str
    kind: str
    original: Mapping[str, Any]
    time: datetime | None = None
    host: str | None = None
    user: str | None = None
    src_ip: str | None = None
    src_port: int | None = None
    dst_ip: str | None = None
    dst_port: int | None = None
    domain: str | None = None
    process: str | None = None
    process_id: str | None = None
    parent_process: str | None = None
    sha256: str | None = None
    outcome: str | None = None
    command_line: str | None = None
    file: str | None = None
    message: str | None = None
    session: str | None = None
    severity: str | None = None


class Page(NamedTuple):
    """`total` counts all matches. Pass `note` on to the agent: it says what was cut."""

    records: list[Record]
    total: int
    note: str | None = None


class Group(NamedTuple):
    """`values` has one value for each field that was counted by."""

    values: tuple[Any, ...]
    records: int


class Counts(NamedTuple):
    """The largest groups first. `total` is the number of groups."""

    groups: list[Group]
    total: int
    note: str | None = None


class Host(NamedTuple):
    record: Record
    processes: list[Record]


def of_result(result: Mapping[str, Any]) -> Record:
    """A record as a structured search gives it."""
    fields: dict[str, Any] = {}
    for name, value in result.items():
        with suppress(ValueError, OverflowError):  # Such a value is still in the original.
            if name == "time":
                fields[name] = moment_in(str(value))
            elif name != "record":
                fields[name] = int(value) if name.endswith("_port") else str(value)
    return Record(original=result["record"], **fields)


def of_resource(resource: Mapping[str, Any], table: str) -> Record:
    """A record as a tool such as `get_host` gives it."""
    place = {"id": resource["id"], "table": table, "time": resource.get("time")}
    return of_result({**place, **values_of(resource, table, {}), "record": resource})
