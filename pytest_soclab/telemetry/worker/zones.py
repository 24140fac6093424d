"""Refuses a time whose offset DuckDB would drop, which would move a window by hours."""

import re
from collections.abc import Iterator

from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.worker.database import Database
from pytest_soclab.telemetry.worker.guard import Node, Query, nodes

_WITH_OFFSET = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]+ ?[+-](?!00(:?00)?$)\d\d(:?\d\d)?")
_WITHOUT_ZONE = re.compile(r"TIMESTAMP(_[MN]?S)?|DATETIME", re.IGNORECASE)


def check_offsets(database: Database, query: Query) -> None:
    time_fields = {
        name.rpartition(".")[2].lower()
        for table in query.tables
        for name, field in database.tables[table].schema.fields.items()
        if field.type == "time"
    }
    for node in nodes(query.tree):
        for operand in _read_without_zone(node, time_fields):
            text = str(operand.get("literal", {}).get("text", ""))
            if _WITH_OFFSET.fullmatch(text):
                raise QueryError(
                    f"The offset of '{text}' would be ignored. "
                    f"Write the time in UTC, or in SQL as TIMESTAMPTZ '{text}'."
                )


def _read_without_zone(node: Node, time_fields: set[str]) -> Iterator[Node]:
    """What a node casts to a time with no zone, or compares with a field of times."""
    if node.get("class") == "CAST":
        if _WITHOUT_ZONE.fullmatch(node.get("type_expr", {}).get("type_name", "")):
            yield node["child"]
    elif str(node.get("type")).startswith("COMPARE_"):
        sides = [node[key] for key in ("left", "right", "input", "lower", "upper") if key in node]
        sides += node.get("children", ())
        if any(side.get("column_names", [""])[-1].lower() in time_fields for side in sides):
            yield from sides
