"""SQL that plants text in a table's columns, hides fields and masks secrets.

Each edit takes an expression with its shape, and gives the edited pair. It rebuilds only the
objects that it must, since a query reads all of an object that was rebuilt.
"""

import base64
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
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


def _packed(members: Members, absent: str) -> Value:
    members = members or {VALUE: Value("NULL::VARCHAR", "VARCHAR")}
    packed = ", ".join(f"{quoted(column)} := {value.sql}" for column, value in members.items())
    shape = {column: value.shape for column, value in members.items()}
    return Value(f"CASE WHEN {absent} THEN NULL ELSE struct_pack({packed}) END", shape)


def _inside(value: Value, edit: Callable[[Members], Members]) -> Value:
    """Edit the members of an object, or of each object in a list."""
    if isinstance(value.shape, dict):
        before = columns(value.shape, value.sql)
        after = edit(before)
        return value if after == before else _packed(after, f"{value.sql} IS NULL")
    if isinstance(value.shape, list):
        return _each(value, value.shape[0], lambda item: _inside(item, edit))
    return value


def _each(value: Value, item: Shape, edit: Callable[[Value], Value]) -> Value:
    before = Value("_item", item)
    after = edit(before)
    if after == before:
        return value
    return Value(f"list_transform({value.sql}, lambda _item: {after.sql})", [after.shape])


def hide(members: Members, names: Collection[str], path: Path = ()) -> Members:
    """Without the fields of these dotted names, and whatever lies under them."""
    kept = {}
    for column, value in members.items():
        here = (*path, column)
        name = dotted(here)
        if any(name == hidden or name.startswith(f"{hidden}.") for hidden in names):
            continue
        if column == REST and _may_overflow(names, members, path):
            continue
        if any(hidden.startswith(f"{name}.") for hidden in names):
            value = _inside(value, partial(hide, names=names, path=here))
        kept[column] = value
    return kept


def _may_overflow(names: Collection[str], members: Members, path: Path) -> bool:
    """Whether one of the names may be among the keys that have no column."""
    prefix = f"{dotted(path)}." if path else ""
    own = {dotted((*path, column)) for column in members}
    return any(name.startswith(prefix) and name not in own for name in names)


def plant(members: Members, name: str, text: str) -> Members:
    """Add `text`, an expression that is NULL in the rows that get none, to a dotted field."""
    keys = {original_key(c): c for c in members if c not in (VALUE, LIST, REST)}
    starts = [key for key in keys if name == key or name.startswith(f"{key}.")]
    key = max(starts, key=len, default=name.partition(".")[0])
    column = keys.get(key) or free_column(key, members)
    rest = name[len(key) + 1 :]
    absent = Value("NULL", {} if rest else "VARCHAR")
    return members | {column: _planted(members.get(column, absent), rest, text)}


def _planted(value: Value, name: str, text: str) -> Value:
    sql, shape = value
    if isinstance(shape, list):
        if not name and isinstance(shape[0], str):
            texts = f"CAST({sql} AS VARCHAR[])"
            more = f"if({text} IS NULL, {texts}, list_append({texts}, {text}))"
            return Value(more, ["VARCHAR"])
        # The first item gets the text. A list with no item gets one.
        items = f"if({text} IS NULL OR len({sql}) > 0, {sql}, [NULL]::{sql_type(shape)})"
        n = f"_n{len(text)}"
        item = _planted(Value("_item", shape[0]), name, f"if({n} = 1, {text}, NULL)")
        return Value(f"list_transform({items}, lambda _item, {n}: {item.sql})", [item.shape])
    if isinstance(shape, str) and not name:
        old = f"CAST({sql} AS VARCHAR)"
        more = f"if({text} IS NULL, {old}, concat_ws(' ', nullif({old}, ''), {text}))"
        return Value(more, "VARCHAR")
    members = columns(shape, sql) if isinstance(shape, dict) else {VALUE: value}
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
    return _packed(members, f"{sql} IS NULL AND {text} IS NULL")


def pattern_of(secrets: Collection[str]) -> str:
    """A regular expression for the secrets, in any case and in the forms that logs give them."""
    forms = set()
    for secret in map(storable, filter(None, secrets)):
        raw = secret.encode()
        forms |= {secret, quote(raw, safe=""), json.dumps(secret)[1:-1], raw.hex()}
        forms.add(base64.b64encode(raw).decode().rstrip("="))
    longest_first = sorted(forms, key=lambda form: (-len(form), form))
    return "(?i)" + "|".join(re.sub(r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", f) for f in longest_first)


def mask(members: Members, pattern: str, at: Collection[Path], path: Path = ()) -> Members:
    """Mask what matches in the leaves `at`. A field whose own name matches is left out."""
    return {
        column: _masked(value, pattern, at, (*path, column))
        for column, value in members.items()
        if not re.search(pattern, column)
    }


def _masked(value: Value, pattern: str, at: Collection[Path], path: Path) -> Value:
    sql, shape = value
    if isinstance(shape, dict):
        return _inside(value, lambda members: mask(members, pattern, at, path))
    if isinstance(shape, list):
        return _each(value, shape[0], lambda item: _masked(item, pattern, at, path))
    if path not in at:
        return value
    if shape == "VARCHAR":
        return Value(f"regexp_replace({sql}, {literal(pattern)}, {literal(MASK)}, 'g')", shape)
    return Value(f"if({holds(value, pattern)}, NULL, {sql})", shape)


def holds(value: Value, pattern: str) -> str:
    """SQL for whether a plain value, or any in a list of them, matches."""
    if isinstance(value.shape, list):
        inner = holds(Value("_item", value.shape[0]), pattern)
        return f"list_bool_or(list_transform({value.sql}, lambda _item: {inner}))"
    return f"regexp_matches(CAST({value.sql} AS VARCHAR), {literal(pattern)})"


def leaf_values(value: Value, path: Path = ()) -> Iterator[tuple[Path, Value]]:
    """Each leaf under a value. One that lies under lists is a list, as deep as they are."""
    sql, shape = value
    if isinstance(shape, dict):
        for column, member in columns(shape, sql).items():
            yield from leaf_values(member, (*path, column))
    elif isinstance(shape, list):
        for at, leaf in leaf_values(Value("_item", shape[0]), path):
            yield at, Value(f"list_transform({sql}, lambda _item: {leaf.sql})", [leaf.shape])
    else:
        yield path, value
