"""Decides from its syntax tree whether a query may run.

It must be one SELECT that reads only the view's tables, and calls nothing that depends on the
machine, the moment or chance.
"""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import duckdb

from pytest_soclab.errors import unknown
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.shape import storable
from pytest_soclab.telemetry.worker.database import CLOCKS, Database

Node = dict[str, Any]

_LONGEST = 2_000_000
_TABLE_FUNCTIONS = ("generate_series", "json_each", "json_tree", "range", "unnest")
_BY_CHANCE = re.compile(r"random|setseed|uuid(v\d)?|gen_random_uuid|reservoir_quantile")
_INTERNAL = re.compile(
    r"(pg|duckdb|sqlite|pragma|_internal|__internal)_.*|current_(?!date$|local).*|txid_current"
    r"|getvariable|getenv|nextval|currval|setval|stats|vector_type|write_log|sleep_ms|version"
    r"|json_(de)?serialize_.*|in_search_path|get_block_size|format_type"
    r"|to_aggregate_state|finalize|combine.*"
)
# Where DuckDB has no table of the query's own by a name, it tries its catalog and then files.
_NOT_A_LOCAL_NAME = re.compile(r"^(pg|duckdb|sqlite|pragma)_|[./\\:]", re.IGNORECASE)
_ONLY_SELECT = "Only one SELECT statement can run, since the data is read-only."


@dataclass(frozen=True)
class Query:
    """`text` has no closing semicolon. `tables` are the view's tables that it reads."""

    text: str
    tree: Node
    tables: tuple[str, ...]


def nodes(tree: Any, skip: Collection[str] = ()) -> Iterator[Node]:
    """All nodes of a tree, but for those under the keys to skip."""
    stack = [tree]
    while stack:
        item = stack.pop()
        if isinstance(item, dict):
            yield item
            stack.extend(inner for key, inner in item.items() if key not in skip)
        elif isinstance(item, list):
            stack.extend(item)


def checked(database: Database, text: str) -> Query:
    if len(text) > _LONGEST:
        raise QueryError("The query is too long. Split it into several.")
    if "\0" in text:
        raise QueryError("The query holds a NUL character. Write chr(0) for it.")
    text = storable(text)
    tree = _parsed(database, text)
    local = {
        entry["key"].lower()
        for node in nodes(tree)
        for entry in node.get("cte_map", {}).get("map", ())
    }
    for name in sorted(filter(_NOT_A_LOCAL_NAME.search, local)):
        raise QueryError(f"The name {name!r} is not allowed after WITH. Use a plain word.")
    public = {name.lower(): name for name in database.tables}
    read = set()
    for node in nodes(tree):
        if node.get("sample"):
            raise QueryError("A sample would differ each time. Write ORDER BY and LIMIT instead.")
        if "function_name" in node:
            _check_function(node)
        elif node.get("type") == "BASE_TABLE":
            name = ".".join(node["qualified_name"]["path"])
            if len(node["qualified_name"]["path"]) > 1 or name.lower() not in {*local, *public}:
                raise QueryError(_sentence(unknown("table", name, database.tables)))
            read.add(name.lower())
        elif node.get("type") == "TABLE_FUNCTION":
            name = node["function"].get("function_name", "").lower()
            if name not in _TABLE_FUNCTIONS:
                tables = ", ".join(database.tables)
                raise QueryError(f"The table function {name} is not allowed. Read from: {tables}.")
        elif node.get("type") == "SHOW_REF" and "query" not in node:
            tables = ", ".join(database.tables)
            raise QueryError(f"SHOW is not supported. Write DESCRIBE with one of: {tables}.")
        elif str(node.get("type")).startswith(("INSERT", "UPDATE", "DELETE", "MERGE", "COPY")):
            raise QueryError(_ONLY_SELECT)
    return Query(_without_semicolons(text), tree, tuple(public[n] for n in public if n in read))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _parsed(database: Database, text: str) -> Node:
    [(serial,)] = database.rows(
        "SELECT json_serialize_sql(?::VARCHAR, skip_null := true, skip_empty := true)", [text]
    )
    parsed = json.loads(serial)
    if parsed.get("error_type") == "parser":
        raise QueryError(f"The query is not valid SQL: {parsed['error_message']}.")
    if parsed["error"] and re.search(r"(?i)\bpivot\b", text):
        raise QueryError("PIVOT needs its values listed. Write ON field IN (...), or GROUP BY.")
    if len(parsed.get("statements", ())) != 1:
        raise QueryError(_ONLY_SELECT)
    tree: Node = parsed["statements"][0]["node"]
    return tree


def _check_function(node: Node) -> None:
    name = node["function_name"].lower()
    if _BY_CHANCE.fullmatch(name):
        raise QueryError(
            f"The function {name} would differ each time. Write ORDER BY and LIMIT to take some "
            "rows, hash(...) to mix them, or quantile_cont for a quantile."
        )
    if _INTERNAL.fullmatch(name):
        raise QueryError(f"The function {name} is not allowed. Use those that work on the data.")
    if name in CLOCKS and len(node["qualified_name"]["path"]) > 1:
        raise QueryError(f"Write {name}() without a prefix.")
    if name == "age" and len(node.get("arguments", ())) < 2:
        raise QueryError("The function age needs two times here. Write age(now(), time).")


def _without_semicolons(text: str) -> str:
    raw = bytearray(text.encode())
    for start, _ in duckdb.tokenize(text) if ";" in text else ():
        if raw[start : start + 1] == b";":
            raw[start] = ord(" ")
    return raw.decode()
