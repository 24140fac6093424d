"""A locked database whose only public tables are those of the current view.

The sources lie in the schema `source`, which `guard` lets no query name. A public table that leaves
rows out is a secure view, so DuckDB never tries a query's own expressions on them: the error of a
failed cast would quote their values. Other tables are plain views, which sort wide rows faster.
"""

import glob
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from pytest_soclab.errors import SoclabError
from pytest_soclab.telemetry.messages import MEMORY_BYTES, Load
from pytest_soclab.telemetry.shape import (
    Shape,
    file_literal,
    literal,
    naive_utc,
    original_key,
    quoted,
    rows_text,
)
from pytest_soclab.telemetry.view import Table, View
from pytest_soclab.telemetry.worker.public import NOW, Public, public
from pytest_soclab.telemetry.worker.source import Source

CLOCKS = {
    "now": f"CAST({NOW} AS TIMESTAMPTZ)",
    "get_current_timestamp": f"CAST({NOW} AS TIMESTAMPTZ)",
    "transaction_timestamp": f"CAST({NOW} AS TIMESTAMPTZ)",
    "current_localtimestamp": NOW,
    "current_date": f"CAST({NOW} AS DATE)",
    "today": f"CAST({NOW} AS DATE)",
    "get_current_time": f"CAST({NOW} AS TIME)",
    "current_localtime": f"CAST({NOW} AS TIME)",
}
ORDERED_ROWS = 1000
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


class _Basis(NamedTuple):
    """All that a public table is made from, but for the time."""

    key: str
    table: Table
    tenant: str | None
    secrets: frozenset[str]


class Database:
    def __init__(self, files: Collection[Path]) -> None:
        self.connection = duckdb.connect(config=_SETTINGS)
        self.tables: dict[str, Public] = {}
        self._sources: dict[str, Source] = {}
        self._added: dict[str, Source] = {}
        self._bases: dict[str, _Basis] = {}
        self._now = datetime.min
        self._serial = count()
        names = {name for file in map(str, files) for name in (file, glob.escape(file))}
        allowed = ", ".join(map(literal, names))
        self.connection.execute(
            f"SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET errors_as_json = true; "
            f"SET late_materialization_max_rows = {ORDERED_ROWS}; "
            f"SET enable_progress_bar = false; SET parquet_metadata_cache = true; "
            f"SET allowed_paths = [{allowed}]; SET enable_external_access = false; "
            f"SET lock_configuration = true; CREATE SCHEMA source"
        )
        for name, value in CLOCKS.items():
            self.connection.execute(f"CREATE MACRO {quoted(name)}() AS {value}")

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, parameters).fetchall()

    def drop(self, key: str) -> None:
        self._sources.pop(key).drop()
        self._bases = {name: basis for name, basis in self._bases.items() if basis.key != key}

    def load(self, load: Load) -> None:
        if load.file:
            sql = f"read_parquet({file_literal(load.file)}, hive_partitioning=false)"
            self._sources[load.key] = Source.at(self.connection, sql)
        else:
            self._sources[load.key] = self._filled(dict(load.shape or {}), load.rows)

    def show(self, view: View, keys: Mapping[str, str]) -> None:
        """Make the view's tables the public ones. `keys` has each one's source, by its name."""
        view = replace(view, now=naive_utc(view.now))
        if view.now < self._now:
            self._bases.clear()
        self._now = view.now
        self.rows(f"SET VARIABLE now = TIMESTAMP '{view.now.isoformat()}'")
        for name in self.tables.keys() - keys.keys():
            self._forget(name)
        for table in view.tables:
            basis = _Basis(keys[table.name], table, view.tenant, view.secrets)
            if self._bases.get(table.name) != basis:
                self._publish(basis, view)

    def _publish(self, basis: _Basis, view: View) -> None:
        table, source = basis.table, self._sources[basis.key]
        if table.name in self.tables:
            self._forget(table.name)
        sources = [source]
        if table.added:
            keys = set(map(original_key, source.shape))
            for key in sorted({key for row in table.added for key in row} - keys):
                raise SoclabError(f"a row added to {table.name} has the unknown column {key!r}")
            rows = rows_text(table.added, source.shape)
            sources.append(self._added.setdefault(table.name, self._filled(source.shape, rows)))
        made = self.tables[table.name] = public(table, sources, view)
        self._define(table.name, made.select, secure=made.withholds)
        self._bases[table.name] = basis

    def _forget(self, name: str) -> None:
        self.rows(f"DROP VIEW {quoted(name)}")
        del self.tables[name]
        self._bases.pop(name, None)
        if name in self._added:
            self._added.pop(name).drop()

    def _filled(self, shape: dict[str, Shape], rows: str) -> Source:
        return Source.filled(self.connection, f"source.rows{next(self._serial)}", shape, rows)

    def _define(self, name: str, select: str, *, secure: bool) -> None:
        self.rows(f"CREATE OR REPLACE {'SECURE' if secure else ''} VIEW {quoted(name)} AS {select}")

    @contextmanager
    def without(self, table: str, ids: Collection[str]) -> Iterator[None]:
        """For a while, the table lacks the rows of these ids."""
        whole = self.tables[table]
        others = f"coalesce({whole.id_sql} NOT IN ({', '.join(map(literal, ids))}), true)"
        self._define(table, f"SELECT * FROM ({whole.select}) WHERE {others}", secure=True)
        try:
            yield
        finally:
            self._define(table, whole.select, secure=whole.withholds)

    def ids_among(self, table: str, words: Collection[str]) -> set[str]:
        """Those of the words that are ids of the table's visible rows."""
        id_sql, spans = self.tables[table].id_sql, self.tables[table].id_spans
        possible = [word for word in words if any(span.may_have(word) for span in spans)]
        if not possible:
            return set()
        among = ", ".join(map(literal, possible))
        select = f"SELECT {id_sql} FROM {quoted(table)} WHERE {id_sql} IN ({among})"
        return {id for (id,) in self.rows(select)}
