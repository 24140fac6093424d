"""Fits a parsed query to a table: each name becomes a field of it, and each value gets a type.

What comes out has no `Source` and no `Refused`, and the limits of a range are of one type.
"""

import ipaddress
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from pytest_soclab.errors import unknown
from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.patterns import literal, spelt
from pytest_soclab.telemetry.filters.times import period
from pytest_soclab.telemetry.schema import Field, QueryError, Schema, unknown_field
from pytest_soclab.telemetry.shape import quoted

Aliases = Callable[[str], Sequence[str]]

NUMBER = r"[+-]?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
_LIKE_A_TIME = re.compile(r"now(?:$|[-+/])|\d{4}-\d\d-\d\d")
_NAMES_OF_TIME = (tree.TIME, "@timestamp", "timestamp")
_EVERY_VALUE = (tree.Wild.ANY,)


def conjuncts(node: tree.Filter) -> Iterator[tree.Filter]:
    """The parts of a filter that must all hold."""
    if isinstance(node, tree.And):
        for part in node.parts:
            yield from conjuncts(part)
    else:
        yield node


def table_named(source: tree.Source, tables: Collection[str]) -> str | None:
    """The first table that a source names. A wildcard may only end the name."""
    name = spelt(source.pattern).lower()
    begun = (t for t in tables if name.endswith("*") and t.lower().startswith(name[:-1]))
    return next((table for table in tables if table.lower() == name), next(begun, None))


@dataclass(frozen=True)
class Binder:
    """With `aliases`, a bare word that names an entity also finds the entity's other names."""

    schema: Schema
    now: datetime | None
    tables: Collection[str] = ()
    aliases: Aliases | None = None

    def step(self, step: tree.Step) -> tree.Step:
        match step:
            case tree.Refused(reason):
                raise QueryError(reason)
            case tree.Head():
                return step
            case tree.Sort(keys):
                return tree.Sort(tuple((self.field(name).name, down) for name, down in keys))
            case tree.Columns(names):
                return tree.Columns(self._distinct(names))
            case tree.Count(name, by):
                by = self._distinct(by)
                if name.lower() in map(str.lower, by):
                    raise QueryError(f"Two columns are called {name}. Write count as total.")
                return tree.Count(name, by)
        return self.filter(step)

    def after(self, step: tree.Step) -> Self:
        """The binder for the rows that a bound step gives."""
        known = self.schema.fields
        match step:
            case tree.Columns(names):
                fields = [known[name] for name in names]
            case tree.Count(name, by):
                fields = [*(replace(known[n], many=False) for n in by), Field(name, "", "number")]
            case _:
                return self
        columns = {field.name: replace(field, sql=quoted(field.name)) for field in fields}
        text = f"concat_ws(chr(10), {', '.join(field.sql for field in columns.values())})"
        time = self.schema.time if self.schema.time in columns else None
        return replace(self, schema=Schema("the result so far", columns, "", time, text))

    def filter(self, node: tree.Filter) -> tree.Filter:
        match node:
            case tree.And(parts) | tree.Or(parts):
                return type(node)(tuple(map(self.filter, parts)))
            case tree.Not(tree.Source() as source) if table_named(source, [self.schema.table]):
                raise QueryError(f"A search reads one table. Name it, with no NOT {source.field}.")
            case tree.Not(part):
                return tree.Not(self.filter(part))
            case tree.Source():
                return self._source(node)
            case tree.Exists(name):
                return self._exists(name)
            case tree.Range(name):
                return self._range(self.field(name or ""), node)
            case tree.Has(None, pattern):
                return self._anywhere(pattern)
            case tree.Is(str(name), pattern) | tree.Has(str(name), pattern):
                if pattern == _EVERY_VALUE:
                    return self._exists(name)
                return self._text(self.field(name), node)
        raise AssertionError(node)

    def find(self, name: str) -> Field | None:
        fields = self.schema.fields
        if name in fields:
            return fields[name]
        if name in _NAMES_OF_TIME and self.schema.time:
            return fields.get(self.schema.time)
        alike = [field for field in fields.values() if field.name.lower() == name.lower()]
        if len(alike) == 1:
            return alike[0]
        parent, _, last = name.rpartition(".")
        return self.find(parent) if last in ("keyword", "text") else None

    def field(self, name: str) -> Field:
        if found := self.find(name):
            return found
        if name == tree.TIME:
            table = self.schema.table
            raise QueryError(f"There is no time in {table}. Leave out the range of times.")
        raise unknown_field(name, self.schema.fields)

    def _distinct(self, names: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.field(name).name for name in names))

    def _exists(self, name: str) -> tree.Filter:
        inside = [known for known in self.schema.fields if known.startswith(f"{name}.")]
        own = [self.field(name).name] if self.find(name) or not inside else []
        return tree.any_of([tree.Exists(known) for known in (*own, *inside)])

    def _source(self, node: tree.Source) -> tree.Filter:
        if table_named(node, [self.schema.table]):
            return tree.EVERYTHING
        if self.find(node.field):
            return self.filter(tree.Is(node.field, node.pattern))
        name = spelt(node.pattern)
        if table_named(node, self.tables):
            raise QueryError(f"A search reads one table. Search {name} apart, or write SQL.")
        wrong = unknown("table", name, self.tables or [self.schema.table])
        raise QueryError(f"{node.field} names an {wrong}")

    def _anywhere(self, pattern: tree.Pattern) -> tree.Filter:
        if pattern == _EVERY_VALUE:
            return tree.EVERYTHING
        text = literal(pattern)
        names = self.aliases(text) if self.aliases and text else ()
        tests: list[tree.Filter] = [_words(None, p) for p in (pattern, *((n,) for n in names))]
        return tree.any_of([*dict.fromkeys(tests), *_addresses(None, text)])

    def _text(self, field: Field, node: tree.Is | tree.Has) -> tree.Filter:
        name, text = field.name, literal(node.pattern)
        if field.type == "time" or (field.type == "number" and text is not None):
            value = spelt(node.pattern)
            return self._range(field, tree.Range(name, ((">=", value), ("<=", value)), True))
        if field.type == "boolean":
            if spelt(node.pattern).lower() not in ("true", "false"):
                raise QueryError(f"{name} is true or false, and never {spelt(node.pattern)!r}.")
            return tree.Is(name, node.pattern)
        if isinstance(node, tree.Has):
            return _words(name, node.pattern)
        return tree.any_of([replace(node, field=name), *_addresses(name, text)])

    def _range(self, field: Field, node: tree.Range) -> tree.Range:
        limits = [(op, self._limit(field, op, v, node.whole_periods)) for op, v in node.limits]
        if len({float if isinstance(v, int) else type(v) for _, v in limits}) > 1:
            raise QueryError(f"The ends of the range of {field.name} must be of one type.")
        return tree.Range(field.name, tuple(limits))

    def _limit(self, field: Field, operator: str, value: tree.Value, whole: bool) -> tree.Value:
        if field.type == "boolean":
            raise QueryError(f"{field.name} is true or false, so it has no range.")
        if not isinstance(value, str):
            return value
        if field.type == "time" or (field.type == "text" and _LIKE_A_TIME.match(value)):
            first, last = period(value, self.now)
            return last if whole and operator in (">", "<=") else first
        if re.fullmatch(NUMBER, value):
            return int(value) if re.fullmatch(r"-?[0-9]{1,30}", value) else float(value)
        if field.type == "number":
            raise QueryError(f"{field.name} is a number, and {value!r} is not.")
        with suppress(ValueError):
            return ipaddress.ip_address(value)
        return value


def table_of(query: tree.Query, schemas: Mapping[str, Schema], default: str) -> Schema:
    sources = (part for part in conjuncts(query.filter) if isinstance(part, tree.Source))
    tables = sorted(schemas, key=lambda name: name != default)
    named = (table_named(source, tables) for source in sources if source.pattern != _EVERY_VALUE)
    table = next(filter(None, named), default)
    if table not in schemas:
        raise QueryError(f"There is an {unknown('table', table, schemas)}")
    return schemas[table]


def _words(field: str | None, pattern: tree.Pattern) -> tree.Has:
    if not spelt(pattern).strip():
        raise QueryError("There is no word to look for between the quotes. Write one.")
    return tree.Has(field, pattern)


def _addresses(field: str | None, text: str | None) -> list[tree.Filter]:
    """The test for a CIDR block, or for an IPv6 address, which has many spellings."""
    if text and ("/" in text or ":" in text):
        with suppress(ValueError):
            block = ipaddress.ip_network(text, strict=False)
            return [tree.Range(field, ((">=", block[0]), ("<=", block[-1])))]
    return []
