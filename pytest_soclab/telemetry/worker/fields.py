"""The schema of a table, from the types of its columns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pytest_soclab.telemetry.schema import Field, Schema
from pytest_soclab.telemetry.shape import VALUE, Shape, dotted, quoted

_NUMBERS = ("INT", "DOUBLE", "FLOAT", "DECIMAL")


def schema_of(table: str, shape: dict[str, Shape], id: str, time: str | None) -> Schema:
    by_name: dict[str, list[Field]] = {}
    for column, member in shape.items():
        for field in _fields(member, quoted(column), (column,)):
            by_name.setdefault(field.name, []).append(field)
    fields = {name: _merged(same) for name, same in by_name.items()}
    texts = (f"array_to_string({f.sql}, chr(10))" if f.many else f.sql for f in fields.values())
    all_text = f"concat_ws(chr(10), {', '.join(texts)})"
    return Schema(table, fields, id, time if time in fields else None, all_text, tuple(shape))


def _fields(shape: Shape, sql: str, path: tuple[str, ...]) -> Iterator[Field]:
    if isinstance(shape, dict):
        for column, member in shape.items():
            yield from _fields(member, f"{sql}.{quoted(column)}", (*path, column))
    elif isinstance(shape, list):
        item = f"_item{sql.count('.') + len(path)}"
        for field in _fields(shape[0], item, path):
            each = (
                sql if field.sql == item else f"list_transform({sql}, lambda {item}: {field.sql})"
            )
            each = f"flatten({each})" if field.many else each
            yield replace(field, sql=f"list_filter({each}, lambda _v: _v IS NOT NULL)", many=True)
    else:
        yield Field(dotted(path) or VALUE, sql, _kind(shape))


def _kind(sql_type: str) -> Literal["text", "number", "boolean", "time"]:
    if sql_type == "BOOLEAN":
        return "boolean"
    if sql_type.startswith(("TIMESTAMP", "DATE")):
        return "time"
    return "number" if sql_type.partition("(")[0].endswith((*_NUMBERS, "INTEGER")) else "text"


def _merged(same: list[Field]) -> Field:
    """One name can lie in several columns, as `a.b` does when it is both a key and a path."""
    if len(same) == 1:
        return same[0]
    kind = same[0].type if len({field.type for field in same}) == 1 else "text"
    lists = [field.sql if field.many else f"[{field.sql}]" for field in same]
    if kind == "text":
        lists = [f"CAST({sql} AS VARCHAR[])" for sql in lists]
    joined = f"list_filter(list_concat({', '.join(lists)}), lambda _v: _v IS NOT NULL)"
    return Field(same[0].name, joined, kind, many=True)
