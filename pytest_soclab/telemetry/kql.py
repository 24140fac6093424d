"""Translates KQL to SQL. The store's worker does it, since a query can make that slow or big."""

from collections.abc import Mapping
from datetime import datetime
from importlib.util import find_spec

from pytest_soclab.errors import MissingExtra
from pytest_soclab.telemetry.schema import QueryError, Schema
from pytest_soclab.telemetry.store import store


def kql_to_sql(text: str, schemas: Mapping[str, Schema], now: datetime) -> str:
    if find_spec("duckdb_kql") is None:
        missing = MissingExtra("KQL", "kql")
        raise QueryError(f"{missing}. Until then, write sql, lucene, fql or spl.")
    return store().translated(text, schemas, now)
