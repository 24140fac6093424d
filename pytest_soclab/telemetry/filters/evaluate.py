"""Applies a bound query in Python, with the meaning that `sql` gives it in DuckDB."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from ipaddress import IPv4Address, IPv6Address
from itertools import product
from typing import Any, NamedTuple

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.bind import NUMBER
from pytest_soclab.telemetry.filters.patterns import PYTHON, regex
from pytest_soclab.telemetry.filters.sql import ADDRESS_IN_TEXT
from pytest_soclab.telemetry.filters.times import moment_in

_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Row(NamedTuple):
    """`values` has the values of each field that the record has. `text` has them all, as lines."""

    id: str
    values: Mapping[str, Sequence[Any]]
    text: str


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def applied(step: tree.Step, rows: list[Row]) -> list[Row]:
    """The rows after a step that keeps them whole."""
    match step:
        case tree.Head(count):
            return rows[:count]
        case tree.Sort(keys):
            for name, down in reversed(keys):
                rows = _sorted(rows, name, down)
            return rows
    assert not isinstance(step, tree.Count | tree.Columns | tree.Refused)
    return list(filter(_test(step), rows))


def passes(test: tree.Exists | tree.Is | tree.Has | tree.Range, value: object) -> bool:
    """Whether a bound test holds for a record that has this value in its field."""
    return _test(test)(Row("", {test.field or "": [value]}, as_text(value)))


def counted(count: tree.Count, rows: list[Row]) -> list[dict[str, Any]]:
    if not count.by:
        return [{count.name: len(rows)}]
    groups = Counter(
        key for row in rows for key in product(*(set(row.values.get(n, ())) for n in count.by))
    )
    names = (*count.by, count.name)
    return [dict(zip(names, (*key, groups[key]), strict=True)) for key in sorted(groups)]


def _sorted(rows: list[Row], name: str, down: bool) -> list[Row]:
    having = (row for row in rows if row.values.get(name))
    lacking = (row for row in rows if not row.values.get(name))
    return [*sorted(having, key=lambda row: tuple(row.values[name]), reverse=down), *lacking]


def _test(node: tree.Filter) -> Callable[[Row], bool]:
    match node:
        case tree.And(parts) | tree.Or(parts):
            tests, joined = list(map(_test, parts)), all if isinstance(node, tree.And) else any
            return lambda row: joined(test(row) for test in tests)
        case tree.Not(part):
            inner = _test(part)
            return lambda row: not inner(row)
        case tree.Exists(name):
            return lambda row: bool(row.values.get(name))
        case tree.Is() | tree.Has():
            search = re.compile(regex(node, PYTHON)).search
            return lambda row: any(search(as_text(value)) for value in _values(node, row))
        case tree.Range():
            return lambda row: any(_within(value, node) for value in _values(node, row))
    raise AssertionError(node)


def _values(node: tree.Is | tree.Has | tree.Range, row: Row) -> Iterable[Any]:
    if node.field is not None:
        return row.values.get(node.field, ())
    if isinstance(node, tree.Range):
        return re.findall(ADDRESS_IN_TEXT[type(node.limits[0][1])], row.text)
    return [row.text]


def _within(value: object, node: tree.Range) -> bool:
    try:
        read = _read_as(node.limits[0][1], as_text(value))
    except (ValueError, OverflowError):
        return False
    return all(_OPERATORS[sign](read, limit) for sign, limit in node.limits)


def _read_as(limit: tree.Value, text: str) -> Any:
    match limit:
        case str():
            return text
        case IPv4Address() | IPv6Address():
            return type(limit)(text)
        case int() | float():
            if not re.fullmatch(NUMBER, text):
                raise ValueError(text)
            return int(text) if text.lstrip("-").isdigit() else float(text)
    return moment_in(text)
