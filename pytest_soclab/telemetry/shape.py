"""How JSON records, whose fields may hold anything, fit into typed columns.

An object is a STRUCT and a list is a LIST. Plain values of several types become text. What SQL
cannot hold as it is gets a place from which `original_key` and the names below lead back:

- A field that is not always the same one of object, list and plain value is a STRUCT, with its
  lists in `_list` and its plain values in `_value`.
- A key that is empty, reserved, or differs from an earlier one only in case gets a suffix: `id~2`.
- Keys beyond what a table can bear are kept as a JSON object in `_rest`.
- A lone surrogate, which UTF-8 cannot spell, is kept as its escape. So is a control character in
  a key.
"""

import glob
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

VALUE, LIST, REST = "_value", "_list", "_rest"

# A STRUCT by its members, a LIST as a list of its one item, or the name of a plain SQL type.
Shape = dict[str, "Shape"] | list["Shape"] | str

_MOST_FIELDS = 4000
_MOST_KEYS = 1000
_DEEPEST = 24
_EXACT = 2**53
_SUFFIX = re.compile(r"~\d+\Z")
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNNAMEABLE = re.compile("[\x00-\x1f\ud800-\udfff]")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    spelt = "'" + storable(text).replace("'", "''") + "'"
    return "(" + spelt.replace("\0", "' || chr(0) || '") + ")" if "\0" in text else spelt


def naive_utc(moment: datetime) -> datetime:
    """A moment as a TIMESTAMP holds it."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def file_literal(path: Path) -> str:
    """DuckDB reads the name of a file as a pattern."""
    return literal(glob.escape(str(path.absolute())))


def storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def json_bytes(value: Any) -> bytes:
    try:
        return to_json(value, fallback=str)
    except PydanticSerializationError:  # It is the faster by far, but refuses a lone surrogate.
        text = json.dumps(value, ensure_ascii=False, default=str)
        return _SURROGATE.sub(lambda match: "\\" + storable(match[0]), text).encode()


def json_text(value: Any) -> str:
    return json_bytes(value).decode()


def original_key(column: str) -> str:
    return _SUFFIX.sub("", column) if "~" in column else column


def sql_type(shape: Shape) -> str:
    if isinstance(shape, dict):
        return f"STRUCT({', '.join(f'{quoted(k)} {sql_type(v)}' for k, v in shape.items())})"
    return f"{sql_type(shape[0])}[]" if isinstance(shape, list) else shape


def shape_of(duckdb_type: Any) -> Shape:
    if duckdb_type.id == "struct":
        return {name: shape_of(member) for name, member in duckdb_type.children}
    return [shape_of(duckdb_type.child)] if duckdb_type.id == "list" else str(duckdb_type)


def leaves(shape: Shape, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The path of columns to each plain value. A list adds nothing to a path."""
    if isinstance(shape, dict):
        for column, member in shape.items():
            yield from leaves(member, (*path, column))
    elif isinstance(shape, list):
        yield from leaves(shape[0], path)
    else:
        yield path


def dotted(path: tuple[str, ...]) -> str:
    """The name that the records give to what lies at a path of columns."""
    return ".".join(original_key(column) for column in path if column not in (VALUE, LIST))


def free_column(key: str, taken: Mapping[str, object]) -> str:
    """The column for a key that is new among those of an object."""
    name = _nameable(key)
    folded = {"", VALUE, LIST, REST, *map(str.lower, taken)}
    if name.lower() not in folded and not _SUFFIX.search(name):
        return name
    return next(f"{name}~{n}" for n in count(2) if f"{name.lower()}~{n}" not in folded)


def with_time(shape: dict[str, Shape], time: str | None) -> dict[str, Shape]:
    """The shape in which the top-level field `time` is a TIMESTAMP."""
    if time is None:
        return shape
    column = next((c for c in shape if original_key(c) == time), None) or free_column(time, shape)
    return shape | {column: "TIMESTAMP"}


def _nameable(key: object) -> str:
    return _UNNAMEABLE.sub(lambda match: ascii(match[0])[1:-1], str(key))


class _Place:
    """What the records have held at one path so far. `texts` are members that have held text."""

    __slots__ = ("depth", "item", "members", "overflows", "plain", "texts", "widest")

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.plain: set[type] = set()
        self.widest = 0
        self.item: _Place | None = None
        self.members: dict[str, _Place] | None = None
        self.texts: set[str] = set()
        self.overflows = False


class Survey:
    """Finds the shape that holds all the records that it is shown."""

    def __init__(self) -> None:
        self._root = _Place(0)
        self._room = _MOST_FIELDS

    def add(self, record: Mapping[str, Any]) -> None:
        self._add_object(self._root, record)

    def shape(self) -> dict[str, Shape]:
        return _members(self._root)

    def _add_object(self, place: _Place, value: Mapping[str, Any]) -> None:
        if place.members is None:
            place.members = {}
        members, texts = place.members, place.texts
        for key, inner in value.items():
            if type(inner) is str and key in texts:
                continue
            member = members.get(key)
            if member is None:
                if self._room <= 0 or len(members) >= _MOST_KEYS:
                    place.overflows = True
                    continue
                self._room -= 1
                member = members[key] = _Place(place.depth + 1)
            if type(inner) is str:
                member.plain.add(str)
                texts.add(key)
            elif inner is not None:
                self._add(member, inner)

    def _add(self, place: _Place, value: Any) -> None:
        if isinstance(value, dict) and place.depth < _DEEPEST:
            self._add_object(place, value)
        elif isinstance(value, (list, tuple)) and place.depth < _DEEPEST:
            place.item = place.item or _Place(place.depth + 1)
            for inner in value:
                if inner is not None:
                    self._add(place.item, inner)
        else:
            place.plain.add(type(value))
            if type(value) is int and abs(value) > place.widest:
                place.widest = abs(value)


def _members(place: _Place) -> dict[str, Shape]:
    members: dict[str, Shape] = {}
    for key, member in (place.members or {}).items():
        members[free_column(key, members)] = _shape(member)
    return members | ({REST: "VARCHAR"} if place.overflows else {})


def _shape(place: _Place) -> Shape:
    if place.members is None and place.item is None:
        return _plain(place)
    if place.members is None and place.item and not place.plain:
        return [_shape(place.item)]
    members = _members(place)
    if place.item:
        members[LIST] = [_shape(place.item)]
    # A STRUCT needs a member, even if the object was always empty.
    if place.plain or not members:
        members[VALUE] = _plain(place)
    return members


def _plain(place: _Place) -> str:
    if place.plain == {bool}:
        return "BOOLEAN"
    if place.plain == {int} and place.widest < 2**63:
        return "BIGINT"
    if float in place.plain and place.plain <= {int, float} and place.widest <= _EXACT:
        return "DOUBLE"
    return "VARCHAR"


class Fitter:
    """Moves the values of a record to where a shape keeps them. Most need not move."""

    def __init__(self, shape: Shape) -> None:
        members = shape if isinstance(shape, dict) else {}
        self._columns = {original_key(c): c for c in members if c not in (VALUE, LIST, REST)}
        self._inner = {c: Fitter(member) for c, member in members.items()}
        self._item = Fitter(shape[0]) if isinstance(shape, list) else None
        self._moves = any(c in (VALUE, LIST, REST) or "~" in c or "\\" in c for c in members)
        self.needed: bool = self._moves or any(
            inner.needed for inner in (*self._inner.values(), self._item) if inner
        )

    def fit(self, value: Any) -> Any:
        if not self.needed or value is None:
            return value
        if self._item:
            return [self._item.fit(item) for item in value]
        if not isinstance(value, dict):
            return {LIST: self._inner[LIST].fit(value)} if self._is_list(value) else {VALUE: value}
        fitted, rest = {}, {}
        for key, inner in value.items():
            if column := self._columns.get(key) or self._columns.get(_nameable(key)):
                fitter = self._inner[column]
                fitted[column] = fitter.fit(inner) if fitter.needed else inner
            else:
                rest[key] = inner
        return fitted | {REST: rest} if rest else fitted

    def _is_list(self, value: Any) -> bool:
        return isinstance(value, list | tuple) and LIST in self._inner


def rows_text(rows: Iterable[Mapping[str, Any]], shape: Shape) -> str:
    """The rows as a JSON list that DuckDB can read into columns of this shape."""
    fitter = Fitter(shape)
    fitted = [fitter.fit(row if isinstance(row, dict) else dict(row)) for row in rows]
    return json_text(fitted)
