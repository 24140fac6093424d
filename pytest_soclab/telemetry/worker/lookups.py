"""What the lab itself asks of the tables: their schemas, some records, and an overview."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from pytest_soclab.errors import unknown
from pytest_soclab.telemetry.schema import Field, QueryError
from pytest_soclab.telemetry.shape import dotted, literal, original_key, quoted
from pytest_soclab.telemetry.worker.cells import plain
from pytest_soclab.telemetry.worker.database import Database
from pytest_soclab.telemetry.worker.public import Public
from pytest_soclab.telemetry.worker.query import fetch

_FIELDS_IN_OVERVIEW = 40
_FIELDS_OF_ONE_TABLE = 150
_ROWS_SAMPLED = 2000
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
    columns = [c for c in public.shape if _needed(original_key(c), public.schema.id, fields)]
    listed = ", ".join(literal(str(id)) for id in ids)
    select = (
        f'SELECT {public.id_sql} AS "~id", {", ".join(map(quoted, columns))} '
        f"FROM {quoted(table)} WHERE {public.id_sql} IN ({listed})"
    )
    by_id = {row.pop("~id"): row for row in reversed(fetch(database, select, nulls=False))}
    found = [by_id[str(id)] for id in ids if str(id) in by_id]
    return found if wanted is None else [_only(row, wanted, "") for row in found]


def _needed(key: str, id: str, fields: Sequence[str] | None) -> bool:
    """Whether a top-level key leads to the id or to one of the fields, or lies under a field."""
    if fields is None or any(f"{name}.".startswith(f"{key}.") for name in (id, *fields)):
        return True
    return any(key.startswith(f"{name}.") for name in fields)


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
    filled, examples = _sample(database, table)
    fullest = set(sorted(fields, key=lambda field: -filled[field.name])[:most])
    overview = {
        "rows": rows,
        "first": plain(first),
        "last": plain(last),
        "fields": [_entry(field, examples.get(field.name)) for field in fields if field in fullest],
    }
    return overview | ({"more_fields": len(fields) - most} if len(fields) > most else {})


def _sample(database: Database, table: str) -> tuple[Counter[str], dict[str, Any]]:
    """How many of the first rows have each field, and its first value."""
    filled: Counter[str] = Counter()
    examples: dict[str, Any] = {}
    # A merge drops the nulls, which are most of a wide table.
    for (row,) in database.rows(
        f"""SELECT json_merge_patch('{{}}', to_json("~row")) """
        f"""FROM (FROM {table} LIMIT {_ROWS_SAMPLED}) AS "~row\""""
    ):
        values = dict(_values(json.loads(row), ()))
        filled.update(values.keys())
        examples = values | examples if values.keys() - examples.keys() else examples
    return filled, examples


def _values(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for column, inner in value.items():
            yield from _values(inner, (*path, column))
    elif isinstance(value, list):
        for inner in reversed(value):
            yield from _values(inner, path)
    elif value is not None:
        yield dotted(path), value


def _entry(field: Field, example: Any) -> dict[str, Any]:
    entry = {"name": field.name, "type": f"list of {field.type}" if field.many else field.type}
    if field.type == "time" and example:
        example = example.replace(" ", "T") + "Z" * (" " in example)
    if isinstance(example, str) and len(example) > _EXAMPLE_CHARACTERS:
        example = f"{example[:_EXAMPLE_CHARACTERS]}..."
    return entry if example is None else entry | {"example": plain(example)}
