"""Writes a bound query as DuckDB SQL. Values are parameters, and fields come from the schema."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv6Address
from typing import Any

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.bind import NUMBER
from pytest_soclab.telemetry.filters.patterns import DUCKDB, literal, regex
from pytest_soclab.telemetry.schema import Field, Schema
from pytest_soclab.telemetry.shape import quoted, storable

_IN_ORDER = "row_number() OVER ()"
"""The last key of each sort, since DuckDB does not keep equal rows in their order."""

ADDRESS_IN_TEXT: dict[type, str] = {
    IPv4Address: r"[0-9]+(?:\.[0-9]+){3}",
    IPv6Address: r"[0-9a-fA-F]*(?::[0-9a-fA-F]*){2,}",
}
_TEXT = '"_text~0"'
"""The column for all the text of a row. No key of a record becomes this name."""

_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Writer:
    """Collects the parameters of the SQL that it writes."""

    def __init__(self) -> None:
        self.parameters: list[Any] = []

    def _bound(self, value: object) -> str:
        self.parameters.append(storable(value) if isinstance(value, str) else value)
        return f"${len(self.parameters)}"

    def select(self, step: tree.Step, rows: str, schema: Schema) -> str:
        """`rows` is a table's name, or a query in parentheses."""
        fields = schema.fields
        match step:
            case tree.Head(count):
                return f"SELECT * FROM {rows} LIMIT {count}"
            case tree.Sort(keys):
                order = (f"{fields[n].sql} {'DESC' if down else 'ASC'}" for n, down in keys)
                return f"SELECT * FROM {rows} ORDER BY {', '.join(order)}, {_IN_ORDER}"
            case tree.Columns(names):
                columns = (f"{fields[name].sql} AS {quoted(name)}" for name in names)
                return f"SELECT {', '.join(columns)} FROM {rows}"
            case tree.Count(name, by):
                return _count(name, [fields[key] for key in by], rows)
        assert not isinstance(step, tree.Refused)
        return self.where(step, rows, schema)

    def where(
        self, kept: tree.Filter, rows: str, schema: Schema, ranking: Sequence[tree.Filter] = ()
    ) -> str:
        """Rows that pass more of `ranking` come first."""
        clauses = f"WHERE {self._condition(kept, schema)}"
        if ranking:
            hits = (f"CAST({self._condition(hit, schema)} IS TRUE AS INTEGER)" for hit in ranking)
            clauses += f" ORDER BY {' + '.join(hits)} DESC, {_IN_ORDER}"
        if _TEXT not in clauses:
            return f"SELECT * FROM {rows} {clauses}"
        # The text is costly to build. Without unnest, DuckDB builds it again for each test.
        with_text = f"SELECT *, unnest([{schema.all_text}]) AS {_TEXT} FROM {rows}"
        return f"SELECT * EXCLUDE ({_TEXT}) FROM ({with_text}) {clauses}"

    def _condition(self, node: tree.Filter, schema: Schema) -> str:
        match node:
            case tree.And(parts):
                return f"({' AND '.join(self._condition(p, schema) for p in parts) or 'true'})"
            case tree.Or(parts):
                return f"({' OR '.join(self._condition(p, schema) for p in parts) or 'false'})"
            case tree.Not(part):
                return f"({self._condition(part, schema)} IS NOT TRUE)"
        assert not isinstance(node, tree.Source)
        field = _all_text(node) if node.field is None else schema.fields[node.field]
        if not field.many:
            return f"({self._test(node, f'({field.sql})', field)})"
        return f"(len(list_filter({field.sql}, lambda v: {self._test(node, 'v', field)})) > 0)"

    def _test(self, node: tree.Exists | tree.Is | tree.Has | tree.Range, v: str, of: Field) -> str:
        if isinstance(node, tree.Exists):
            return f"{v} IS NOT NULL"
        if isinstance(node, tree.Range):
            pairs = ((operator, *_comparable(v, of, limit)) for operator, limit in node.limits)
            return " AND ".join(f"{a} {operator} {self._bound(b)}" for operator, a, b in pairs)
        text = f"CAST({v} AS VARCHAR)"
        if isinstance(node, tree.Has) or (whole := literal(node.pattern)) is None:
            return f"regexp_matches({text}, {self._bound(regex(node, DUCKDB))})"
        if node.exact_case:
            return f"{text} = {self._bound(whole)}"
        return f"lower({text}) = lower({self._bound(whole)})"


def _all_text(node: tree.Filter) -> Field:
    """For a range, which here is one of addresses, it is the addresses in the text."""
    if not isinstance(node, tree.Range):
        return Field("", _TEXT, "text")
    address = ADDRESS_IN_TEXT[type(node.limits[0][1])]
    return Field("", f"regexp_extract_all({_TEXT}, '{address}')", "text", many=True)


def _comparable(v: str, field: Field, limit: tree.Value) -> tuple[str, object]:
    """A value and a limit in one type. A text that cannot be read as that type is NULL."""
    text = f"CAST({v} AS VARCHAR)"
    match limit:
        case str():
            return text, limit
        case datetime():
            time = v if field.type == "time" else f"TRY_CAST({text} AS TIMESTAMPTZ)"
            return f"epoch_us({time})", (limit - _EPOCH) // timedelta(microseconds=1)
        case IPv4Address():
            octets = (f"TRY_CAST(split_part({text}, '.', {n}) AS BIGINT)" for n in (1, 2, 3, 4))
            number = " + ".join(f"{o} * {256 ** (3 - n)}" for n, o in enumerate(octets))
            return _if_like(text, rf"{_OCTET}(?:\.{_OCTET}){{3}}", number), int(limit)
        case IPv6Address():
            zeros = f"repeat('0:', 8 - len(regexp_extract_all({text}, '[^:]+')))"
            groups = f"regexp_extract_all(replace(lower({text}), '::', ':' || {zeros}), '[^:]+')"
            digits = f"array_to_string(list_transform({groups}, lambda g: lpad(g, 4, '0')), '')"
            group = "[0-9a-fA-F]{1,4}"
            some = f"(?:{group}(?::{group}){{0,6}})?"
            form = f"{group}(?::{group}){{7}}|{some}::{some}"
            return _if_like(text, form, digits), limit.packed.hex()
    if field.type == "number":
        return v, limit
    return _if_like(text, NUMBER, f"TRY_CAST({text} AS DOUBLE)"), limit


def _if_like(text: str, expression: str, value: str) -> str:
    return f"CASE WHEN regexp_full_match({text}, '{expression}') THEN {value} END"


def _count(name: str, by: list[Field], rows: str) -> str:
    """A row counts once for each value of a list, and not at all if it lacks a field."""
    if not by:
        return f"SELECT count(*) AS {quoted(name)} FROM {rows}"
    keys = [quoted(field.name) for field in by]
    columns = ", ".join(f"{field.sql} AS {quoted(field.name)}" for field in by)
    rows = f"(SELECT {columns} FROM {rows})"
    for key in (quoted(field.name) for field in by if field.many):
        rows = f"(SELECT * REPLACE (unnest(list_distinct({key})) AS {key}) FROM {rows})"
    present = " AND ".join(f"{key} IS NOT NULL" for key in keys)
    return (
        f"SELECT {', '.join(keys)}, count(*) AS {quoted(name)} FROM {rows} "
        f"WHERE {present} GROUP BY ALL ORDER BY ALL"
    )
