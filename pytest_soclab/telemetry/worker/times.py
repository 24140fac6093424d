"""Refuses a time that DuckDB would misread without a word, which would move a window by hours."""

import re
from collections.abc import Iterator

from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.worker.database import Database
from pytest_soclab.telemetry.worker.guard import Node, Query, nodes

_WITH_OFFSET = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+ ?[+-](?!00(:?00)?$)\d\d(:?\d\d)?")
_WITH_SPACE = re.compile(r"\d{4}-\d\d-\d\d \d\d:.*")
_WITHOUT_ZONE = re.compile(r"TIMESTAMP(_[MN]?S)?|DATETIME", re.IGNORECASE)
_BY_ORDER = re.compile(r"LESSTHAN|GREATERTHAN|BETWEEN")


def check_times(database: Database, query: Query) -> None:
    times = _fields(database, query, "time")
    texts = _fields(database, query, "text") - times
    for node in nodes(query.tree):
        for text in _literals(_read_without_zone(node, times), _WITH_OFFSET):
            raise QueryError(
                f"The offset of '{text}' would be ignored. "
                f"Write the time in UTC, or in SQL as TIMESTAMPTZ '{text}'."
            )
        if _BY_ORDER.search(str(node.get("type"))):
            for text in _literals(_compared_with(node, texts), _WITH_SPACE):
                raise QueryError(
                    f"'{text}' would be compared with a field of text, letter by letter. "
                    "Use the table's field of times, or cast this one with ::TIMESTAMP."
                )


def _fields(database: Database, query: Query, type: str) -> set[str]:
    return {
        name.rpartition(".")[2].lower()
        for table in query.tables
        for name, field in database.tables[table].schema.fields.items()
        if field.type == type
    }


def _literals(operands: list[Node], like: re.Pattern[str]) -> Iterator[str]:
    texts = (str(operand.get("literal", {}).get("text", "")) for operand in operands)
    return filter(like.fullmatch, texts)


def _read_without_zone(node: Node, times: set[str]) -> list[Node]:
    """What a node casts to a time with no zone, or compares with a field of times."""
    if _WITHOUT_ZONE.fullmatch(node.get("type_expr", {}).get("type_name", "")):
        return [node["child"]]
    return _compared_with(node, times)


def _compared_with(node: Node, fields: set[str]) -> list[Node]:
    if not str(node.get("type")).startswith("COMPARE_"):
        return []
    sides = [node[key] for key in ("left", "right", "input", "lower", "upper") if key in node]
    sides += node.get("children", ())
    names = (side.get("column_names", [""])[-1].lower() for side in sides)
    return [] if fields.isdisjoint(names) else sides
