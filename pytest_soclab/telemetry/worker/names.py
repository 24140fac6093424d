"""Leads the names in a query to their columns, and explains the errors of DuckDB."""

import json
import re
from collections.abc import Collection, Iterator

import duckdb

from pytest_soclab.telemetry.messages import TOO_BIG
from pytest_soclab.telemetry.schema import Field, QueryError, unknown_field
from pytest_soclab.telemetry.shape import VALUE, Shape, original_key, quoted
from pytest_soclab.telemetry.worker.database import Database
from pytest_soclab.telemetry.worker.guard import Node, Query, nodes

Parts = tuple[str, ...]

# Where a table has no such column, DuckDB would answer with a fact about its own session.
_SESSION = frozenset(
    {"user", "current_user", "session_user", "current_role", "current_catalog", "current_schema"}
)
_UNKNOWN = re.compile(
    r'(?:Referenced column|Referenced table|Could not find key|a column named) "(.*?)"(?: |$)', re.M
)
_LONGEST_MESSAGE = 500


def resolved(database: Database, query: Query) -> str:
    """The query's text, in which each field that is spelt as in the records reaches its column.

    Otherwise `name` would quietly read the column `Name`, and `id.orig_h` would need quotes.
    """
    shapes = [database.tables[table].shape for table in query.tables]
    aliases = _aliases(query)
    unbound = _SESSION - aliases - {column.lower() for shape in shapes for column in shape}
    raw = query.text.encode()
    for start, stop, parts in sorted(set(_references(query)), reverse=True):
        if len(parts) == 1 and parts[0].lower() in unbound:
            raise unknown_field(parts[0], _fields(database, query))
        prefix, name = _split(parts, {*aliases, *map(str.lower, query.tables)})
        paths = {path for shape in shapes if (path := _path(shape, ".".join(name)))}
        if not paths or any(_leads(shape, name) for shape in shapes):
            continue
        is_alias = not prefix and name[0].lower() in aliases
        if len(paths) > 1 or is_alias:
            spelt = " or ".join(".".join(map(quoted, path)) for path in sorted(paths))
            raise QueryError(
                f"The name {'.'.join(name)} is ambiguous. For the field, write {spelt}."
            )
        spelt = ".".join(map(quoted, (*prefix, *paths.pop())))
        raw = raw[:start] + spelt.encode() + raw[stop:]
    return raw.decode()


def _split(parts: Parts, tables: Collection[str]) -> tuple[Parts, Parts]:
    """The name of a table that a reference may start with, and the rest."""
    return (parts[:1], parts[1:]) if parts[1:] and parts[0].lower() in tables else ((), parts)


def _leads(shape: Shape, parts: Parts) -> bool:
    """Whether these are the exact names of columns, each inside the one before."""
    if not parts:
        return True
    return isinstance(shape, dict) and parts[0] in shape and _leads(shape[parts[0]], parts[1:])


def _references(query: Query) -> Iterator[tuple[int, int, Parts]]:
    for node in nodes(query.tree):
        if node.get("class") == "COLUMN_REF" and node.get("query_location_length"):
            start = node["query_location"]
            yield start, start + node["query_location_length"], tuple(node["column_names"])


def _aliases(query: Query) -> set[str]:
    """The names that the query itself gives to things."""

    def given(node: Node) -> list[object]:
        names = [node.get("alias"), node.get("key")]
        return [*names, *node.get("column_name_alias", ()), *node.get("aliases", ())]

    return {n.lower() for node in nodes(query.tree) for n in given(node) if isinstance(n, str)}


def _path(shape: Shape, name: str) -> Parts | None:
    """The columns that lead to a dotted name, spelt exactly."""
    for column, member in shape.items() if isinstance(shape, dict) else ():
        key = original_key(column)
        if name == key:
            return (column,)
        if name.startswith(f"{key}.") and (rest := _path(member, name[len(key) + 1 :])):
            return (column, *rest)
    return None


def explained(database: Database, query: Query, error: duckdb.Error) -> QueryError:
    if isinstance(error, duckdb.OutOfMemoryException):
        return QueryError(TOO_BIG)
    details = details_of(error)
    message = details["exception_message"]
    if isinstance(error, duckdb.CatalogException) and details.get("type") == "Table":
        tables = ", ".join(database.tables)
        return QueryError(f"Unknown table {details['name']!r}. Choose from: {tables}.")
    fields = _fields(database, query)
    written = [(parts, _name(query, parts)) for *_, parts in sorted(_references(query))]
    if isinstance(error, duckdb.BinderException) and (missing := _UNKNOWN.search(message)):
        for parts, name in written:
            if missing[1] in parts and name not in fields:
                return unknown_field(name, fields)
    if isinstance(error, duckdb.BinderException | duckdb.ConversionException):
        for field in (fields[name] for _, name in written if name in fields):
            if field.many or field.sql.endswith(quoted(VALUE)):
                return QueryError(f"{_short(message).rstrip('.')}. {_how_to_reach(field)}")
    return QueryError(_short(message))


def details_of(error: duckdb.Error) -> dict[str, str]:
    """An error of the database is JSON, and one of its Python client is plain text."""
    try:
        details: dict[str, str] = json.loads(str(error).partition(": ")[2])
    except ValueError:
        return {"exception_message": str(error)}
    return details


def _short(message: str) -> str:
    message = " ".join(message.split())
    return message if len(message) <= _LONGEST_MESSAGE else f"{message[:_LONGEST_MESSAGE]}..."


def _name(query: Query, parts: Parts) -> str:
    return ".".join(_split(parts, {*_aliases(query), *map(str.lower, query.tables)})[1])


def _fields(database: Database, query: Query) -> dict[str, Field]:
    return {n: f for t in query.tables for n, f in database.tables[t].schema.fields.items()}


def _how_to_reach(field: Field) -> str:
    if field.many:
        return f"The field {field.name} has several values: list_contains({field.sql}, ...)."
    return f"The field {field.name} is at times an object. Its plain values are in {field.sql}."
