"""The rows behind a table, and what has been found out about them once."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from itertools import compress
from typing import Any, NamedTuple

import duckdb

from pytest_soclab.telemetry.shape import Shape, dotted, literal, quoted, shape_of, sql_type
from pytest_soclab.telemetry.worker import edits

_LEAVES_IN_A_SCAN = 100


class IdSpan(NamedTuple):
    """The bounds of a source's ids. They spare a page that has no id a search of the table."""

    first: str
    last: str
    shortest: int
    longest: int

    def may_have(self, word: str) -> bool:
        return self.first <= word <= self.last and self.shortest <= len(word) <= self.longest


@dataclass
class Source:
    """`sql` is what stands after FROM."""

    connection: duckdb.DuckDBPyConnection
    sql: str
    shape: dict[str, Shape]
    _answers: dict[str, tuple[Any, ...]] = field(default_factory=dict)

    @classmethod
    def at(cls, connection: duckdb.DuckDBPyConnection, sql: str) -> "Source":
        columns = connection.execute(f"FROM {sql} LIMIT 0").description
        return cls(connection, sql, {name: shape_of(kind) for name, kind, *_ in columns})

    @classmethod
    def filled(
        cls, connection: duckdb.DuckDBPyConnection, table: str, shape: dict[str, Shape], rows: str
    ) -> "Source":
        """Plain values are read as text and cast, since `from_json` makes a misfit a NULL."""
        types = {column: sql_type(member) for column, member in shape.items()}
        read_as = {c: t if t.endswith(("]", ")", "JSON")) else "VARCHAR" for c, t in types.items()}
        casts = ", ".join(f"CAST(r.{quoted(c)} AS {t}) AS {quoted(c)}" for c, t in types.items())
        connection.execute(
            f"CREATE OR REPLACE TABLE {table} AS SELECT {casts} FROM "
            f"(SELECT unnest(from_json(?, {literal(json.dumps([read_as]))})) AS r)",
            [rows],
        )
        return cls.at(connection, table)

    def drop(self) -> None:
        if self.sql.startswith("source."):
            self.connection.execute(f"DROP TABLE {self.sql}")

    def id_span(self, id_sql: str) -> IdSpan:
        texts = f"coalesce(min({id_sql}), ''), coalesce(max({id_sql}), '')"
        lengths = f"coalesce(min(length({id_sql})), 0), coalesce(max(length({id_sql})), 0)"
        return IdSpan(*self._once(f"{texts}, {lengths}"))

    def goes_beyond(self, time_sql: str, now: datetime) -> bool:
        (last,) = self._once(f"max(CAST({time_sql} AS TIMESTAMP))")
        return last is not None and bool(last > now)

    def fields_with(self, pattern: str) -> set[str]:
        """The dotted names of the fields that hold a match in any row."""
        leaves = [
            (dotted(path), leaf)
            for column, value in edits.columns(self.shape).items()
            for path, leaf in edits.leaf_values(value, (column,))
            if leaf.shape not in ("TIMESTAMP", "BOOLEAN")
        ]
        found: set[str] = set()
        for start in range(0, len(leaves), _LEAVES_IN_A_SCAN):
            names, values = zip(*leaves[start : start + _LEAVES_IN_A_SCAN], strict=True)
            tests = ", ".join(f"bool_or({edits.holds(value, pattern)})" for value in values)
            found.update(compress(names, self._once(tests)))
        return found

    def _once(self, aggregates: str) -> tuple[Any, ...]:
        if aggregates not in self._answers:
            select = f"SELECT {aggregates} FROM {self.sql}"
            [self._answers[aggregates]] = self.connection.execute(select).fetchall()
        return self._answers[aggregates]
