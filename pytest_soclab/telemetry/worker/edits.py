"""SQL that plants text in a table's columns, hides fields and masks secrets.

Each edit takes an expression with its shape, and gives the edited pair. It names only the members
that change, since DuckDB takes seconds to plan a query that spells out a wide object.
"""

import base64
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote

from pytest_soclab.errors import SoclabError
from pytest_soclab.telemetry.shape import (
    LIST,
    REST,
    VALUE,
    Shape,
    dotted,
    free_column,
    literal,
    original_key,
    quoted,
    sql_type,
    storable,
)
from pytest_soclab.world.secrets import MASK

Path = tuple[str, ...]


class Value(NamedTuple):
    sql: str
    shape: Shape


Members = dict[str, Value]


def columns(shape: Mapping[str, Shape], of: str = "") -> Members:
    prefix = f"({of})." if of else ""
    return {column: Value(prefix + quoted(column), member) for column, member in shape.items()}


def leaf_values(value: Value, path: Path) -> Iterator[tuple[Path, Value]]:
    """Each leaf under a value. One that lies under lists is a list, as deep as they are."""
    sql, shape = value
    if isinstance(shape, dict):
        for column, member in columns(shape, sql).items():
            yield from leaf_values(member, (*path, column))
    elif isinstance(shape, list):
        for at, leaf in leaf_values(Value("_item", shape[0]), path):
            yield at, _each(sql, leaf)
    else:
        yield path, value


def _each(items: str, item: Value) -> Value:
    return Value(f"list_transform({items}, lambda _item: {item.sql})", [item.shape])


def _updated(sql: str, shape: dict[str, Shape], members: Members, unless: str) -> Value:
    """An object with these members. It is NULL where the condition `unless` holds."""
    before = columns(shape, sql)
    changes = [f"{quoted(c)} := {new.sql}" for c, new in members.items() if new != before.get(c)]
    if not changes:
        return Value(sql, shape)
    listed = ", ".join(changes)
    updated = f"struct_update({sql}, {listed})" if shape else f"struct_pack({listed})"
    return Value(f"if({unless}, NULL, {updated})", {c: new.shape for c, new in members.items()})


def hide(shape: dict[str, Shape], names: Collection[str], pattern: str | None) -> Members:
    """The columns without the fields of these dotted names, and those whose key is a secret."""

    def is_hidden(path: Path, beside: Collection[str]) -> bool:
        if path[-1] == REST:
            # A field that has no column of its own may be in here.
            prefix = f"{dotted(path[:-1])}." if path[:-1] else ""
            own = {prefix + original_key(column) for column in beside}
            return any(name.startswith(prefix) and name not in own for name in names)
        under_a_name = any(f"{dotted(path)}.".startswith(f"{name}.") for name in names)
        return under_a_name or bool(pattern and re.search(pattern, path[-1]))

    kept = {c: _without(s, is_hidden, (c,)) for c, s in shape.items() if not is_hidden((c,), shape)}
    return {
        c: Value(quoted(c) if s == shape[c] else f"CAST({quoted(c)} AS {sql_type(s)})", s)
        for c, s in kept.items()
        if s
    }


def _without(shape: Shape, is_hidden: Callable[[Path, Collection[str]], bool], path: Path) -> Shape:
    """The rest of a shape. It is empty if no field is left."""
    if isinstance(shape, list):
        item = _without(shape[0], is_hidden, path)
        return [item] if item else []
    if isinstance(shape, dict):
        left = [column for column in shape if not is_hidden((*path, column), shape)]
        return {c: rest for c in left if (rest := _without(shape[c], is_hidden, (*path, c)))}
    return shape


def plant(members: Members, name: str, text: str) -> Members:
    """Add `text`, an expression that is NULL in the rows that get none, to a dotted field."""
    keys = {original_key(c): c for c in members if c not in (VALUE, LIST, REST)}
    starts = [key for key in keys if f"{name}.".startswith(f"{key}.")]
    key = max(starts, key=len, default=name.partition(".")[0])
    column = keys.get(key) or free_column(key, members)
    rest = name[len(key) + 1 :]
    absent = Value("NULL", {} if rest else "VARCHAR")
    return members | {column: _planted(members.get(column, absent), rest, text)}


def _planted(value: Value, name: str, text: str) -> Value:
    sql, shape = value
    if isinstance(shape, list):
        return _planted_in_list(sql, shape[0], name, text)
    if isinstance(shape, str):
        if name:
            wrapped = Value(f"if({sql} IS NULL, NULL, {{{VALUE}: {sql}}})", {VALUE: shape})
            return _planted(wrapped, name, text)
        old = f"CAST({sql} AS VARCHAR)"
        more = f"concat_ws(' ', nullif({old}, ''), {text})"
        return Value(f"if({text} IS NULL, {old}, {more})", "VARCHAR")
    members, absent = columns(shape, sql), f"{sql} IS NULL AND {text} IS NULL"
    if not name and VALUE not in members:
        raise SoclabError("a text cannot be planted in an object. Name one of its fields")
    if LIST in members:
        listed = f"{members[LIST].sql} IS NOT NULL"
        members[LIST] = _planted(members[LIST], name, f"if({listed}, {text}, NULL)")
        text = f"if({listed}, NULL, {text})"
    if name:
        members = plant(members, name, text)
    else:
        members[VALUE] = _planted(members[VALUE], "", text)
    return _updated(sql, shape, members, unless=absent)


def _planted_in_list(sql: str, item: Shape, name: str, text: str) -> Value:
    if not name and isinstance(item, str):
        old = f"CAST({sql} AS VARCHAR[])"
        return Value(f"if({text} IS NULL, {old}, list_append({old}, {text}))", ["VARCHAR"])
    # The first item gets the text, and a list with no item gets one.
    items = f"if({text} IS NULL OR len({sql}) > 0, {sql}, [NULL]::{sql_type([item])})"
    n = f"_n{text.count('_n')}"  # A list within this one needs a name of its own.
    new = _planted(Value("_item", item), name, f"if({n} = 1, {text}, NULL)")
    return Value(f"list_transform({items}, lambda _item, {n}: {new.sql})", [new.shape])


def pattern_of(secrets: Collection[str]) -> str | None:
    """A regular expression for the secrets, in any case and in the forms that logs give them."""
    forms = set()
    for secret in map(storable, filter(None, secrets)):
        raw = secret.encode()
        forms |= {secret, quote(raw, safe=""), json.dumps(secret)[1:-1], raw.hex()}
        forms.add(base64.b64encode(raw).decode().rstrip("="))
    longest_first = sorted(forms, key=lambda form: (-len(form), form))
    escaped = [re.sub(r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", form) for form in longest_first]
    return f"(?i){'|'.join(escaped)}" if escaped else None


def holds(value: Value, pattern: str) -> str:
    """SQL for whether a plain value, or any in a list of them, matches."""
    if isinstance(value.shape, list):
        inner = holds(Value("_item", value.shape[0]), pattern)
        return f"list_contains({_each(value.sql, Value(inner, 'BOOLEAN')).sql}, true)"
    return f"regexp_matches(CAST({value.sql} AS VARCHAR), {literal(pattern)})"


def mask(members: Members, pattern: str, names: Collection[str], path: Path = ()) -> Members:
    """Mask what matches in the fields of these dotted names. A number that matches is dropped."""
    return {c: _masked(value, pattern, names, (*path, c)) for c, value in members.items()}


def _masked(value: Value, pattern: str, names: Collection[str], path: Path) -> Value:
    sql, shape = value
    if isinstance(shape, dict):
        members = mask(columns(shape, sql), pattern, names, path)
        return _updated(sql, shape, members, unless=f"{sql} IS NULL")
    if isinstance(shape, list):
        item = _masked(Value("_item", shape[0]), pattern, names, path)
        return value if item.sql == "_item" else _each(sql, item)
    if dotted(path) not in names:
        return value
    if shape == "VARCHAR":
        return Value(f"regexp_replace({sql}, {literal(pattern)}, {literal(MASK)}, 'g')", shape)
    return Value(f"if({holds(value, pattern)}, NULL, {sql})", shape)
