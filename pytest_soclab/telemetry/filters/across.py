"""Writes a structured search as one SQL query over several tables."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from pytest_soclab.errors import unknown
from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.bind import Binder
from pytest_soclab.telemetry.filters.evaluate import passes
from pytest_soclab.telemetry.filters.neutral import OWN, with_missing
from pytest_soclab.telemetry.filters.patterns import literal
from pytest_soclab.telemetry.filters.rewrite import each_test
from pytest_soclab.telemetry.filters.sql import Writer
from pytest_soclab.telemetry.filters.structured import Search
from pytest_soclab.telemetry.schema import Field, QueryError, Schema, unknown_field
from pytest_soclab.telemetry.shape import quoted


def tables_of(search: Search, logs: Sequence[str], tables: Sequence[str]) -> list[str]:
    """A search for events reads the logs, and any table that it asks for by name or by an id."""
    if search.find != "events":
        if search.find not in tables:
            raise QueryError(f"There is an {unknown('table', search.find, tables)}")
        return [search.find]
    read = set(logs)
    for test, negated in each_test(search.where):
        if negated or not isinstance(test, tree.Is):
            continue
        if test.field == "id" and literal(test.pattern):
            read.update(tables)
        elif test.field == "table":
            named = [table for table in tables if passes(test, table)]
            if not named and (name := literal(test.pattern)):
                raise QueryError(f"There is an {unknown('table', name, tables)}")
            read.update(named)
    return [table for table in tables if table in read]


def search_to_sql(
    search: Search, schemas: Sequence[Schema], now: datetime
) -> tuple[str, list[Any]]:
    """SQL and its parameters. The schemas have the neutral fields.

    A row is `place` (of its table among the schemas) and `id` in hex, or for a count `key0`,
    `key1` and so on, and `count`.
    """
    writer = Writer()
    binders = _binders(search, schemas, now)
    kept = [
        f"({writer.where(b.filter(search.where), quoted(b.schema.table), b.schema)})"
        for b in binders
    ]
    select = _counts if search.count_by else _records
    return select(search, dict(zip(kept, binders, strict=True))), writer.parameters


def _binders(search: Search, schemas: Sequence[Schema], now: datetime) -> list[Binder]:
    """A field that only some tables have is missing in the others. One that none has is refused."""
    tested = [test for test, _ in each_test(search.where) if test.field is not None]
    ordered = (*(name for name, _ in search.sort), *search.count_by)
    parents = {test.field for test in tested if _asks_if_there(test)} - set(ordered)
    binders = [Binder(schema, now) for schema in schemas]
    lacking: list[list[str]] = [[] for _ in binders]
    for name in dict.fromkeys((*(str(test.field) for test in tested), *ordered)):
        has = [_has(binder, name, or_inside=name in parents) for binder in binders]
        if not any(has):
            known = (field for schema in schemas for field in schema.fields)
            raise unknown_field(name, (field for field in known if not field.startswith(OWN)))
        for names, has_it in zip(lacking, has, strict=True):
            names += [] if has_it else [name]
    return [Binder(with_missing(s, names), now) for s, names in zip(schemas, lacking, strict=True)]


def _asks_if_there(test: tree.Filter) -> bool:
    if isinstance(test, tree.Is | tree.Has):
        return test.pattern == (tree.Wild.ANY,)
    return isinstance(test, tree.Exists)


def _has(binder: Binder, name: str, *, or_inside: bool) -> bool:
    inside = (field.startswith(f"{name}.") for field in binder.schema.fields)
    return bool(binder.find(name)) or (or_inside and any(inside))


def _keys(name: str, binders: Sequence[Binder]) -> list[Field]:
    """A field in each table, as text if the tables that have it disagree on its type."""
    fields = [binder.field(name) for binder in binders]
    missing = with_missing(Schema("", {}, "", None, ""), [name]).fields[name]
    if len({field.type for field in fields if field != missing}) == 1:
        return [Field(name, "NULL", "text") if field == missing else field for field in fields]
    return [Field(name, f"CAST({f.sql} AS VARCHAR{'[]' * f.many})", "text", f.many) for f in fields]


def _records(search: Search, kept: Mapping[str, Binder]) -> str:
    order = (*search.sort, ("time", False))
    keys = [_keys(name, list(kept.values())) for name, _ in order]
    selects = []
    for place, (rows, binder) in enumerate(kept.items()):
        firsts = (f"{key[place].sql}{'[1]' * key[place].many}" for key in keys)
        columns = ", ".join(f"{sql} AS key{n}" for n, sql in enumerate(firsts))
        id = binder.field("id").sql
        selects.append(f"SELECT {place} AS place, {id} AS found, {columns} FROM {rows}")
    by = (f"key{n} {'DESC' if down else 'ASC'} NULLS LAST" for n, (_, down) in enumerate(order))
    # The store would look into where each id of a reply came from, which here is known.
    return (
        f"SELECT place, hex(found) AS id FROM ({' UNION ALL '.join(selects)}) "
        f"ORDER BY {', '.join(by)}, place, found"
    )


def _counts(search: Search, kept: Mapping[str, Binder]) -> str:
    keys = [_keys(name, list(kept.values())) for name in search.count_by]
    names = tuple(f"key{n}" for n in range(len(keys)))
    selects = []
    for place, rows in enumerate(kept):
        if search.once:
            firsts = (f"{key[place].sql}{'[1]' * key[place].many}" for key in keys)
            columns = ", ".join(f"{sql} AS key{n}" for n, sql in enumerate(firsts))
            selects.append(f'(SELECT {columns}, 1 AS "rows" FROM {rows})')
            continue
        fields = {
            name: Field(name, key[place].sql, key[place].type, key[place].many)
            for name, key in zip(names, keys, strict=True)
        }
        schema = Schema("", fields, "", None, "")
        selects.append(f"({Writer().select(tree.Count('rows', names), rows, schema)})")
    by = ", ".join(names)
    return (
        f'SELECT {by}, sum("rows") AS count FROM ({" UNION ALL ".join(selects)}) '
        f"GROUP BY {by} ORDER BY count DESC, {by}"
    )
