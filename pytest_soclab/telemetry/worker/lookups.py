"""What the lab itself asks of the tables: their schemas, some records, and an overview."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pytest_soclab.errors import unknown
from pytest_soclab.telemetry.schema import Field, QueryError
from pytest_soclab.telemetry.shape import literal, original_key, quoted
from pytest_soclab.telemetry.worker.cells import plain
from pytest_soclab.telemetry.worker.database import Database, Public
from pytest_soclab.telemetry.worker.query import fetch

_FIELDS_IN_OVERVIEW = 40
_FIELDS_OF_ONE_TABLE = 150
_CELLS_SAMPLED = 5_000_000
_EXAMPLE_CHARACTERS = 60


def _public(database: Database, table: str) -> Public:
    if table not in database.tables:
        raise QueryError(f"There is an {unknown('table', table, database.tables)}")
    return database.tables[table]


def schemas(database: Database) -> list[dict[str, Any]]:
    return [asdict(public.schema) for public in database.tables.values()]


def records(
    database: Database, table: str, ids: Sequence[str], fields: Sequence[str] | None
) -> list[dict[str, Any]]:
    public = _public(database, table)
    if not ids:
        return []
    wanted = None if fields is None else [public.schema.id, *fields]
    columns = [c for c in public.shape if wanted is None or _related(original_key(c), wanted)]
    listed = ", ".join(literal(str(id)) for id in ids)
    select = (
        f'SELECT {public.id_sql} AS "~id", {", ".join(map(quoted, columns))} '
        f"FROM {quoted(table)} WHERE {public.id_sql} IN ({listed})"
    )
    by_id = {row.pop("~id"): row for row in reversed(fetch(database, select, nulls=False))}
    found = [by_id[str(id)] for id in ids if str(id) in by_id]
    return found if wanted is None else [_only(row, wanted, "") for row in found]


def _related(name: str, wanted: Sequence[str]) -> bool:
    """Whether a dotted name is one of the wanted, or lies above or under one."""
    return any(f"{w}.".startswith(f"{name}.") or name.startswith(f"{w}.") for w in wanted)


def _only(value: Any, wanted: Sequence[str], name: str) -> Any:
    """The wanted parts of a value, still nested, or None if it has none."""
    if any(f"{name}.".startswith(f"{w}.") for w in wanted):
        return value
    if isinstance(value, list):
        return [p for item in value if (p := _only(item, wanted, name)) is not None] or None
    if isinstance(value, dict):
        parts = {k: _only(v, wanted, f"{name}.{k}" if name else k) for k, v in value.items()}
        return {key: part for key, part in parts.items() if part is not None} or None
    return None


def describe(
    database: Database, descriptions: dict[str, str], table: str | None, containing: str | None
) -> list[dict[str, Any]]:
    most = _FIELDS_IN_OVERVIEW if table is None and not containing else _FIELDS_OF_ONE_TABLE
    return [
        {"name": name, "description": descriptions.get(name, "")}
        | _overview(database, _public(database, name), containing or "", most)
        for name in (descriptions if table is None else [table])
    ]


def _overview(database: Database, public: Public, containing: str, most: int) -> dict[str, Any]:
    schema = public.schema
    table = quoted(schema.table)
    time = schema.fields[schema.time].sql if schema.time else "NULL"
    [(rows, first, last)] = database.rows(f"SELECT count(*), min({time}), max({time}) FROM {table}")
    fields = [f for f in schema.fields.values() if containing.lower() in f.name.lower()]
    filled = _filled(database, table, fields)
    fullest = set(sorted(fields, key=lambda field: -filled[field][0])[:most])
    overview = {
        "rows": rows,
        "first": plain(first),
        "last": plain(last),
        "fields": [_entry(field, filled[field][1]) for field in fields if field in fullest],
    }
    return overview | ({"more_fields": len(fields) - most} if len(fields) > most else {})


def _filled(database: Database, table: str, fields: list[Field]) -> dict[Field, tuple[int, Any]]:
    """How many of the first rows have each field, and its first value."""
    if not fields:
        return {}
    values = ", ".join(f"{f.sql}{'[1]' * f.many} AS f{n}" for n, f in enumerate(fields))
    [row] = database.rows(
        "SELECT count(COLUMNS(*)), any_value(COLUMNS(*)) "
        f"FROM (SELECT {values} FROM {table} LIMIT {_CELLS_SAMPLED // len(fields)})"
    )
    return {field: (row[n], row[len(fields) + n]) for n, field in enumerate(fields)}


def _entry(field: Field, example: Any) -> dict[str, Any]:
    entry = {"name": field.name, "type": f"list of {field.type}" if field.many else field.type}
    if isinstance(example, str) and len(example) > _EXAMPLE_CHARACTERS:
        example = f"{example[:_EXAMPLE_CHARACTERS]}..."
    return entry if example is None else entry | {"example": plain(example)}
