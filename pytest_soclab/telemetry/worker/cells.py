"""Turns the rows of a result into JSON values that look like the records, within a size."""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any

from pytest_soclab.telemetry.shape import LIST, REST, VALUE, original_key

REPLY_CHARACTERS = 100_000
_CELL_CHARACTERS = 8000
_CELL_ITEMS = 500


def plain(value: Any) -> Any:
    """A value of DuckDB as a JSON value. Objects lose their nulls."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, dict):
        return _object(value)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, int):
        return value if abs(value) < 2**63 else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if isinstance(value, Decimal):
        if value == value.to_integral_value():
            return plain(int(value))
        return float(value) if Decimal(repr(float(value))) == value else str(value)
    if isinstance(value, datetime):
        digits = "milliseconds" if value.microsecond % 1000 == 0 < value.microsecond else "auto"
        return f"{value.isoformat(timespec=digits)}Z"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta) and value < timedelta():
        return f"-{-value}"
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)


def _object(members: dict[Any, Any]) -> Any:
    filled = {str(column): value for column, value in members.items() if value is not None}
    if len(filled) == 1 and filled.keys() & {VALUE, LIST}:
        return plain(*filled.values())
    return record(filled)


def record(filled: dict[str, Any]) -> dict[str, Any]:
    """The object whose members are in these columns."""
    result: dict[str, Any] = {}
    for column, value in filled.items():
        if column == REST and isinstance(rest := parsed(value), dict):
            result |= rest
        else:
            key = original_key(column)
            result[column if key in result else key] = plain(value)
    return result


def parsed(value: Any) -> Any:
    """The value that a cell of JSON text spells."""
    with suppress(ValueError, TypeError):
        return json.loads(value, parse_constant=str)
    return value


def bounded(rows: Sequence[dict[str, Any]]) -> tuple[list[dict[str, Any]], str | None]:
    """The rows that fit into a reply, and a note if anything was cut."""
    kept: list[dict[str, Any]] = []
    room, notes = REPLY_CHARACTERS, []
    for row in rows:
        short = _short_row(row)
        room -= _size(short)
        if room < 0 and kept:
            notes.append(
                f"The reply is full, so only {len(kept)} of this page's {len(rows)} rows are "
                "given. Select fewer fields, or go on from there."
            )
            break
        if short != row and not notes:
            notes.append("Long values were cut. Use substr or a list slice to read the rest.")
        kept.append(short)
    return kept, " ".join(notes) or None


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def _short_row(row: dict[str, Any]) -> dict[str, Any]:
    characters, items = _CELL_CHARACTERS, _CELL_ITEMS
    short: dict[str, Any] = _cut(row, characters, items)
    while _size(short) > REPLY_CHARACTERS:
        characters, items = characters // 2, items // 2
        short = _cut(row, characters, items)
    return short


def _cut(value: Any, characters: int, items: int) -> Any:
    if isinstance(value, str) and len(value) > characters:
        # Half a word could read as another, as E-40 would for E-409.
        start = re.sub(r"[\w.-]{1,100}\Z", "", value[:characters])
        return f"{start}[{len(value) - len(start)} more characters]"
    if isinstance(value, list):
        more = [f"[{len(value) - items} more items]"] if len(value) > items else []
        return [_cut(item, characters, items) for item in value[:items]] + more
    if isinstance(value, dict):
        first = islice(value.items(), items * 4)
        return {key[:characters]: _cut(inner, characters, items) for key, inner in first}
    return value
