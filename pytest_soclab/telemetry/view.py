"""What one query may see. All of it is plain data, so that using it loads no database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

Row = Mapping[str, Any]


@dataclass(frozen=True)
class File:
    """A table's Parquet file, as `write_table` wrote it."""

    path: Path
    sha256: str


@dataclass(frozen=True)
class Rows:
    """Rows in memory, as JSON values with times in ISO 8601. The same `key` means the same rows.

    `types` gives the SQL type of each column, in order. Without it they are found from the rows.
    """

    key: str
    rows: Sequence[Row]
    types: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Table:
    """`id`, `time` and `tenant` name columns. A row with no tenant is shared.

    `hidden` has the fields that no query may see. `planted` has, by id, text to add to fields of a
    row. `added` has rows that came after the source was made, and has the source's columns.
    `removed` has the ids of rows of the source that did not come about after all.
    """

    name: str
    source: File | Rows
    id: str
    time: str | None = None
    tenant: str | None = None
    description: str = ""
    hidden: tuple[str, ...] = ()
    planted: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    added: Sequence[Row] = ()
    removed: tuple[str, ...] = ()


@dataclass(frozen=True)
class View:
    """The tables with only the rows of `tenant`, none later than `now`, and `secrets` masked.

    `now` is in UTC, and is the present for a query's relative times.
    """

    tables: tuple[Table, ...]
    now: datetime
    tenant: str | None = None
    secrets: frozenset[str] = frozenset()


class Request(NamedTuple):
    """`table` is the one that a filter applies to, if the filter does not name one."""

    text: str
    page: slice
    language: str = "sql"
    table: str | None = None
