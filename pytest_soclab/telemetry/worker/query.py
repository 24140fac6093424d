"""Runs a query, and finds the records that its page shows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb

from pytest_soclab.telemetry.shape import quoted
from pytest_soclab.telemetry.worker import cells
from pytest_soclab.telemetry.worker.database import ORDERED_ROWS, Database
from pytest_soclab.telemetry.worker.guard import Node, Query, checked, nodes
from pytest_soclab.telemetry.worker.names import explained, resolved
from pytest_soclab.telemetry.worker.times import check_times

_MOST_ROWS = 10_000
_ZONED = "TIMESTAMP WITH TIME ZONE"
_TOKENS = tuple(map(re.compile, (r"[^\s,;|\"'()\[\]{}]+", r"[\w-]+")))
# What is written in these clauses chooses and orders rows, and cannot end up in one.
_CHOOSING = ("where_clause", "having", "qualify", "condition", "filter", "modifiers", "order_bys")
_TRIED_ALONE = 4


@dataclass(frozen=True)
class _Run:
    database: Database
    text: str
    parameters: Sequence[Any]
    offset: int
    limit: int
    whole_records: bool

    def rows(self) -> list[dict[str, Any]]:
        # DuckDB orders ties by how many rows are wanted, so all early pages must want as many.
        wanted = ORDERED_ROWS
        while wanted < self.offset + self.limit:
            wanted *= 10
        rows = f"SELECT * FROM (\n{self.text}\n) LIMIT {wanted}"
        page = f"SELECT * FROM ({rows}) LIMIT {self.limit} OFFSET {self.offset}"
        return fetch(self.database, page, self.parameters, nulls=not self.whole_records)

    def total(self, on_page: int) -> int:
        if on_page < self.limit and (on_page or not self.offset):
            return self.offset + on_page
        counting = f"SELECT count(*) FROM (\n{self.text}\n)"
        return int(self.database.rows(counting, self.parameters)[0][0])


def fetch(
    database: Database, sql: str, parameters: Sequence[Any] = (), *, nulls: bool
) -> list[dict[str, Any]]:
    result = database.connection.execute(sql, parameters)
    types = {name: str(kind) for name, kind, *_ in result.description}
    if any(_ZONED in kind for kind in types.values()):
        # The client needs a further package for these. All times here are in UTC.
        casts = (f"{quoted(n)}::{kind.replace(_ZONED, 'TIMESTAMP')}" for n, kind in types.items())
        result = database.connection.execute(f"SELECT {', '.join(casts)} FROM ({sql})", parameters)
    return [
        cells.record(
            {
                name: cells.parsed(value) if kind == "JSON" else value
                for (name, kind), value in zip(types.items(), row, strict=True)
                if nulls or value is not None
            }
        )
        for row in result.fetchall()
    ]


def run(
    database: Database, sql: str, parameters: Sequence[Any], offset: int, limit: int
) -> dict[str, Any]:
    query = checked(database, sql)
    check_times(database, query)
    text = resolved(database, query)
    offset, limit = min(max(offset, 0), 2**40), min(max(limit, 0), _MOST_ROWS)
    this = _Run(database, text, parameters, offset, limit, _whole_records(query.tree))
    try:
        rows = this.rows()
        total = this.total(len(rows))
        rows, note = cells.bounded(rows)
        shown = {table: _shown(this, query, table, rows) for table in query.tables}
    except (duckdb.IOException, duckdb.FatalException):
        raise
    except duckdb.Error as error:
        raise explained(database, query, error) from None
    return {"rows": rows, "total": total, "note": note, "shown": shown}


def _whole_records(tree: Node) -> bool:
    """Whether the query ends in `SELECT *`, whose nulls are fields that the record lacks."""
    if "select_list" not in tree:
        return True
    return any(item["class"] == "STAR" for item in tree["select_list"])


def _shown(this: _Run, query: Query, table: str, rows: list[dict[str, Any]]) -> list[str]:
    public = this.database.tables[table]
    words = list(dict.fromkeys(_words(rows, public.schema.id)))
    known = this.database.ids_among(table, words)
    ids = [word for word in words if word in known]
    spelt = [text for text in _spelt(query, this.parameters) if text]
    doubted = [id for id in ids if any(_may_spell(text, id) for text in spelt)]
    groups = [[id] for id in doubted[:_TRIED_ALONE]] + [doubted[_TRIED_ALONE:]]
    made_up = {id for group in groups if group for id in _still_there(this, table, group)}
    return [id for id in ids if id not in made_up]


def _words(value: Any, id_field: str, key: str = "") -> Iterator[str]:
    """All in a value that could be an id. A number is one only under the name of the ids."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _words(inner, id_field, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _words(inner, id_field, key)
    elif isinstance(value, str):
        yield value
        for token in _TOKENS:
            yield from token.findall(value)
    elif isinstance(value, int) and key == id_field.rpartition(".")[2]:
        yield str(value)


def _spelt(query: Query, parameters: Sequence[Any]) -> Iterator[str]:
    """The texts of the query's own that can end up in its result."""
    for node in nodes(query.tree, skip=_CHOOSING):
        if node.get("class") == "CONSTANT":
            yield str(node.get("literal", {}).get("text", "")).lower()
        elif node.get("class") == "PARAMETER":
            yield from (str(parameter).lower() for parameter in parameters)
        elif isinstance(node.get("alias"), str) and not node["alias"].isidentifier():
            yield node["alias"].lower()


def _may_spell(text: str, id: str) -> bool:
    id = id.lower()
    return id in text or id.startswith(text) or id.endswith(text) or id[:2] in text


def _still_there(this: _Run, table: str, ids: list[str]) -> set[str]:
    """Those of the ids that the page has even when the table lacks their rows."""
    with this.database.without(table, ids):
        return set(ids).intersection(_words(this.rows(), this.database.tables[table].schema.id))
