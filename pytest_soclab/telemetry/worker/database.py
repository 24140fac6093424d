"""A locked database whose only public tables are those of the current view.

The sources lie in the schema `source`, which `guard` lets no query name. Each public table is a
secure view, so DuckDB never tries a query's own expressions on a row that the view leaves out.
"""

import glob
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC
from itertools import compress, count
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from pytest_soclab.errors import SoclabError
from pytest_soclab.telemetry.messages import MEMORY_BYTES, Load
from pytest_soclab.telemetry.schema import Schema
from pytest_soclab.telemetry.shape import (
    Shape,
    dotted,
    file_literal,
    json_text,
    leaves,
    literal,
    quoted,
    rows_text,
    shape_of,
    sql_type,
)
from pytest_soclab.telemetry.view import Table, View
from pytest_soclab.telemetry.worker import edits
from pytest_soclab.telemetry.worker.fields import schema_of

_NOW = "getvariable('now')"
CLOCKS = {
    "now": f"CAST({_NOW} AS TIMESTAMPTZ)",
    "get_current_timestamp": f"CAST({_NOW} AS TIMESTAMPTZ)",
    "transaction_timestamp": f"CAST({_NOW} AS TIMESTAMPTZ)",
    "current_localtimestamp": _NOW,
    "current_date": f"CAST({_NOW} AS DATE)",
    "today": f"CAST({_NOW} AS DATE)",
    "get_current_time": f"CAST({_NOW} AS TIME)",
    "current_localtime": f"CAST({_NOW} AS TIME)",
}
_SETTINGS: dict[str, Any] = {
    # One thread gives the same rows in the same order every time.
    "threads": 1,
    "memory_limit": f"{MEMORY_BYTES * 6 // 10}B",
    "temp_directory": "",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "enable_external_file_cache": False,
}
_LEAVES_IN_A_SCAN = 50


class _IdSpan(NamedTuple):
    """The bounds of a source's ids. They spare a page that has no id a search of the table."""

    first: str
    last: str
    shortest: int
    longest: int

    def may_have(self, word: str) -> bool:
        return self.first <= word <= self.last and self.shortest <= len(word) <= self.longest


@dataclass
class _Source:
    """`secret_at` has, for each pattern of secrets, the leaves that hold a match."""

    sql: str
    shape: dict[str, Shape]
    secret_at: dict[str, set[edits.Path]] = field(default_factory=dict)
    id_spans: dict[str, _IdSpan] = field(default_factory=dict)


@dataclass
class Public:
    """A table as queries see it. `made_from` is all that its definition depends on."""

    made_from: object
    select: str
    shape: dict[str, Shape]
    schema: Schema
    id_sql: str
    id_spans: list[_IdSpan]


class Database:
    def __init__(self, files: Collection[Path]) -> None:
        self.connection = duckdb.connect(config=_SETTINGS)
        self.tables: dict[str, Public] = {}
        self._sources: dict[str, _Source] = {}
        self._added: dict[str, tuple[object, _Source]] = {}
        self._serial = count()
        names = {name for file in map(str, files) for name in (file, glob.escape(file))}
        allowed = ", ".join(map(literal, names))
        self.connection.execute(
            f"SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET errors_as_json = true; "
            f"SET enable_progress_bar = false; SET parquet_metadata_cache = true; "
            f"SET allowed_paths = [{allowed}]; SET enable_external_access = false; "
            f"SET lock_configuration = true; CREATE SCHEMA source"
        )
        for name, value in CLOCKS.items():
            self.connection.execute(f"CREATE MACRO {quoted(name)}() AS {value}")

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, parameters).fetchall()

    def drop(self, key: str) -> None:
        source = self._sources.pop(key)
        if source.sql.startswith("source."):
            self.rows(f"DROP TABLE {source.sql}")
        self.tables = {name: replace(t, made_from=None) for name, t in self.tables.items()}

    def load(self, load: Load) -> None:
        if load.file:
            sql = f"read_parquet({file_literal(load.file)}, hive_partitioning=false)"
        else:
            sql = f"source.rows{next(self._serial)}"
            self._fill(sql, dict(load.shape or {}), load.rows)
        columns = self.connection.execute(f"FROM {sql} LIMIT 0").description
        self._sources[load.key] = _Source(sql, {name: shape_of(t) for name, t, *_ in columns})

    def _fill(self, table: str, shape: dict[str, Shape], rows: str) -> None:
        """Plain values are read as text and cast, since `from_json` makes a misfit a NULL."""
        types = {column: sql_type(member) for column, member in shape.items()}
        read_as = {c: t if t.endswith(("]", ")", "JSON")) else "VARCHAR" for c, t in types.items()}
        casts = ", ".join(f"CAST(r.{quoted(c)} AS {t}) AS {quoted(c)}" for c, t in types.items())
        self.rows(
            f"CREATE OR REPLACE TABLE {table} AS SELECT {casts} FROM "
            f"(SELECT unnest(from_json(?, {literal(json.dumps([read_as]))})) AS r)",
            [rows],
        )

    def show(self, view: View, keys: Mapping[str, str]) -> None:
        """Make the view's tables the public ones. `keys` has each one's source, by its name."""
        now = view.now.astimezone(UTC).replace(tzinfo=None) if view.now.tzinfo else view.now
        self.rows(f"SET VARIABLE now = TIMESTAMP '{now.isoformat()}'")
        for name in self.tables.keys() - keys.keys():
            self.rows(f"DROP VIEW {quoted(name)}")
            del self.tables[name]
        for name in self._added.keys() - keys.keys():
            self.rows(f"DROP TABLE {self._added.pop(name)[1].sql}")
        for table in view.tables:
            key = keys[table.name]
            made_from = (key, table, view.tenant, view.secrets)
            if table.name not in self.tables or self.tables[table.name].made_from != made_from:
                sources = [self._sources[key], *self._later(table, key)]
                public = self._public(table, sources, view, made_from)
                self.define(table.name, public.select)
                self.tables[table.name] = public

    def define(self, name: str, select: str) -> None:
        self.rows(f"CREATE OR REPLACE SECURE VIEW {quoted(name)} AS {select}")

    def ids_among(self, table: str, words: Collection[str]) -> set[str]:
        """Those of the words that are ids of the table's visible rows."""
        public = self.tables[table]
        possible = [word for word in words if any(s.may_have(word) for s in public.id_spans)]
        if not possible:
            return set()
        among = "SELECT unnest(from_json(?, '[\"VARCHAR\"]'))"
        select = f"SELECT {public.id_sql} FROM {quoted(table)} WHERE {public.id_sql} IN ({among})"
        return {id for (id,) in self.rows(select, [json_text(possible)])}

    def _id_span(self, source: _Source, id_sql: str) -> _IdSpan:
        if id_sql not in source.id_spans:
            [span] = self.rows(
                "SELECT coalesce(min(id), ''), coalesce(max(id), ''), "
                "coalesce(min(length(id)), 0), coalesce(max(length(id)), 0) "
                f"FROM (SELECT {id_sql} AS id FROM {source.sql})"
            )
            source.id_spans[id_sql] = _IdSpan(*span)
        return source.id_spans[id_sql]

    def _later(self, table: Table, key: str) -> list[_Source]:
        """The table's added rows, as a further source."""
        if not table.added:
            return []
        if table.name not in self._added or self._added[table.name][0] != (key, table.added):
            source = _Source(f"source.{quoted(f'added {table.name}')}", self._sources[key].shape)
            self._fill(source.sql, source.shape, rows_text(table.added, source.shape))
            self._added[table.name] = ((key, table.added), source)
        return [self._added[table.name][1]]

    def _public(self, table: Table, sources: list[_Source], view: View, made: object) -> Public:
        shape = sources[0].shape
        fields = schema_of(table.name, shape, table.id, table.time).fields
        if table.id not in fields or table.id in table.hidden:
            raise SoclabError(f"the table {table.name} has no field {table.id!r} for its ids")
        id_sql = f"CAST({fields[table.id].sql} AS VARCHAR)"
        conditions = ["true"]
        if table.time and table.time in fields:
            time = fields[table.time].sql
            conditions.append(f"({time} IS NULL OR {time} <= {_NOW})")
        if table.tenant and table.tenant in fields:
            owner = f"CAST({fields[table.tenant].sql} AS VARCHAR)"
            mine = "NULL" if view.tenant is None else literal(view.tenant)
            conditions.append(f"({owner} IS NULL OR {owner} = {mine})")
        where = " AND ".join(conditions)
        select = " UNION ALL ".join(f"SELECT * FROM {s.sql} WHERE {where}" for s in sources)

        planted = sorted({name for texts in table.planted.values() for name in texts})
        for name in planted:
            cases = " ".join(
                f"WHEN {literal(id)} THEN {literal(texts[name])}"
                for id, texts in table.planted.items()
                if name in texts
            )
            members = edits.plant(edits.columns(shape), name, f"(CASE {id_sql} {cases} END)")
            select, shape = _selected(members, select)
        if table.hidden:
            select, shape = _selected(edits.hide(edits.columns(shape), table.hidden), select)
        if any(view.secrets):
            pattern = edits.pattern_of(view.secrets)
            at = {path for source in sources for path in self._secret_at(source, pattern)}
            # Planting can move a leaf, as when it gives a plain value a member.
            names = {*planted, *map(dotted, at)}
            at = {path for path in leaves(shape) if dotted(path) in names}
            select, shape = _selected(edits.mask(edits.columns(shape), pattern, at), select)
        schema = schema_of(table.name, shape, table.id, table.time)
        spans = [self._id_span(source, id_sql) for source in sources]
        return Public(made, select, shape, schema, id_sql, spans)

    def _secret_at(self, source: _Source, pattern: str) -> set[edits.Path]:
        if pattern not in source.secret_at:
            values = [
                leaf
                for column, value in edits.columns(source.shape).items()
                for leaf in edits.leaf_values(value, (column,))
                if leaf[1].shape not in ("TIMESTAMP", "BOOLEAN")
            ]
            found = set()
            for start in range(0, len(values), _LEAVES_IN_A_SCAN):
                some = dict(values[start : start + _LEAVES_IN_A_SCAN])
                tests = ", ".join(f"bool_or({edits.holds(v, pattern)})" for v in some.values())
                found |= set(compress(some, self.rows(f"SELECT {tests} FROM {source.sql}")[0]))
            source.secret_at[pattern] = found
        return source.secret_at[pattern]


def _selected(members: edits.Members, source: str) -> tuple[str, dict[str, Shape]]:
    listed = ", ".join(f"{value.sql} AS {quoted(column)}" for column, value in members.items())
    return f"SELECT {listed} FROM ({source})", {c: value.shape for c, value in members.items()}
