"""A search as data, which is how a built-in map sends one to the lab.

It holds a filter tree and no query text, so nothing in it can be read as SQL. Any agent could send
one, so `from_text` trusts none of it.
"""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.languages import check_depth
from pytest_soclab.telemetry.filters.patterns import pattern
from pytest_soclab.telemetry.schema import QueryError

Subject = Literal["events", "alerts", "hosts", "accounts", "tickets"]

MOST_ROWS = 500
_WILDCARDS = {wild.value: wild for wild in tree.Wild}
_OPERATORS = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class Search:
    """With `count_by` it gives groups in place of records. `ids` asks for the world's ids too.

    With `once`, a record is counted under its first value of each field, or under None.
    """

    find: Subject
    where: tree.Filter = tree.EVERYTHING
    sort: tuple[tuple[str, bool], ...] = ()
    count_by: tuple[str, ...] = ()
    offset: int = 0
    limit: int = 25
    ids: bool = False
    once: bool = False


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid")

    find: Subject
    where: list[Any] = ["and"]
    sort: tuple[tuple[str, bool], ...] = Field((), max_length=8)
    count_by: tuple[str, ...] = Field((), max_length=8)
    offset: int = Field(0, ge=0)
    limit: int = Field(25, ge=0, le=MOST_ROWS)
    ids: bool = False
    once: bool = False


def to_text(search: Search) -> str:
    given = {name: value for name, value in vars(search).items() if value or name == "limit"}
    written = given | {"where": _written(search.where)}
    return json.dumps(written, ensure_ascii=False, separators=(",", ":"))


def from_text(text: str) -> Search:
    try:
        written = _Written.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its JSON"
        raise QueryError(f"The search cannot be read at {place}: {first['msg']}.") from None
    where = _filter(written.where)
    check_depth(tree.Query(where))
    return Search(where=where, **written.model_dump(exclude={"where"}))


def _written(node: tree.Filter) -> list[Any]:
    match node:
        case tree.And(parts) | tree.Or(parts):
            return ["and" if isinstance(node, tree.And) else "or", *map(_written, parts)]
        case tree.Not(part):
            return ["not", _written(part)]
        case tree.Exists(field):
            return ["exists", field]
        case tree.Is(field, parts, exact_case):
            return ["exactly" if exact_case else "is", field, _escaped(parts)]
        case tree.Has(field, parts):
            return ["has", field, _escaped(parts)]
        case tree.Range(field, limits, whole_periods):
            ends = ([operator, str(value)] for operator, value in limits)
            return ["periods" if whole_periods else "range", field, *ends]
        case tree.Source(_, parts):
            return ["is", "table", _escaped(parts)]


def _filter(node: Any) -> tree.Filter:
    match node:
        case ["and" | "or" as joint, *parts]:
            return (tree.And if joint == "and" else tree.Or)(tuple(map(_filter, parts)))
        case ["not", part]:
            return tree.Not(_filter(part))
        case ["exists", str(field)]:
            return tree.Exists(field)
        case ["is" | "exactly" as test, str(field), str(text)]:
            return tree.Is(field, _pattern(text), exact_case=test == "exactly")
        case ["has", str() | None as field, str(text)]:
            return tree.Has(field, _pattern(text))
        case ["range" | "periods" as test, str(field), *ends] if ends:
            return tree.Range(field, tuple(map(_limit, ends)), whole_periods=test == "periods")
    raise QueryError(f"{json.dumps(node)[:80]} is not a test of a search.")


def _limit(end: Any) -> tuple[str, str]:
    match end:
        case [str(operator), str(value)] if operator in _OPERATORS:
            return operator, value
    raise QueryError(f'{json.dumps(end)[:80]} is not an end of a range, such as [">=", "5"].')


def _escaped(parts: tree.Pattern) -> str:
    return "".join(
        part.value if isinstance(part, tree.Wild) else re.sub(r"[\\*?]", r"\\\g<0>", part)
        for part in parts
    )


def _pattern(text: str) -> tree.Pattern:
    return pattern(re.findall(r"\\?.", text, re.DOTALL), _WILDCARDS)
