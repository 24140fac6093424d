"""Lucene, FQL and SPL: each is parsed into one tree, bound to a table, and then applied."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pytest_soclab.telemetry.filters.bind import Binder, table_of
from pytest_soclab.telemetry.filters.languages import Language, parse
from pytest_soclab.telemetry.filters.mentions import words_to_sql
from pytest_soclab.telemetry.filters.sql import Writer
from pytest_soclab.telemetry.schema import Schema
from pytest_soclab.telemetry.shape import quoted

__all__ = ["filter_to_sql", "words_to_sql"]


def filter_to_sql(
    language: Language, text: str, schemas: Mapping[str, Schema], default_table: str, now: datetime
) -> tuple[str, list[Any]]:
    """DuckDB SQL and its parameters. What cannot be applied in full raises `QueryError`."""
    query = parse(language, text, now)
    binder, writer = Binder(table_of(query, schemas, default_table), now, list(schemas)), Writer()
    sql = writer.select(binder.filter(query.filter), quoted(binder.schema.table), binder.schema)
    for _, command in query.commands:
        step = binder.step(command)
        sql = writer.select(step, f"({sql})", binder.schema)
        binder = binder.after(step)
    return sql, writer.parameters
