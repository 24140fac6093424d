"""Parses a query in any of the filter languages, within limits on its size."""

from datetime import datetime
from typing import Literal

from pytest_soclab.telemetry.filters import fql, spl, tree
from pytest_soclab.telemetry.schema import QueryError

Language = Literal["lucene", "fql", "spl"]

_LONGEST = 20_000
_DEEPEST = 40
_TOO_DEEP = f"A query may have {_DEEPEST} levels or commands. Write a simpler one."


def parse(language: Language, text: str, now: datetime | None) -> tree.Query:
    if len(text) > _LONGEST:
        raise QueryError(f"A filter may have {_LONGEST:,} characters. Write a shorter one.")
    try:
        query = _parse(language, text, now)
    except RecursionError:
        raise QueryError(_TOO_DEEP) from None
    check_depth(query)
    return query


def check_depth(query: tree.Query) -> None:
    steps = [query.filter, *(step for _, step in query.commands)]
    if len(steps) > _DEEPEST or any(_deeper(step, _DEEPEST) for step in steps):
        raise QueryError(_TOO_DEEP)


def _parse(language: Language, text: str, now: datetime | None) -> tree.Query:
    if language == "fql":
        return fql.parse(text)
    if language == "spl":
        return spl.parse(text, now)
    from pytest_soclab.telemetry.filters import lucene  # luqum builds its parser when imported.

    return lucene.parse(text)


def _deeper(step: tree.Step, levels: int) -> bool:
    match step:
        case tree.And(parts) | tree.Or(parts):
            return not levels or any(_deeper(part, levels - 1) for part in parts)
        case tree.Not(part):
            return not levels or _deeper(part, levels - 1)
    return False
