"""The fields of a table, as queries name them and as SQL reaches them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from pytest_soclab.errors import SoclabError

_FIELDS_LISTED = 12


class QueryError(SoclabError):
    """A query that cannot be answered. The message tells the agent why, and what to write."""


@dataclass(frozen=True)
class Field:
    """`name` is the dotted path, and `sql` an expression for its value in a row of the table.

    With `many`, that value is a list of `type`. A field of mixed types counts as text.
    """

    name: str
    sql: str
    type: Literal["text", "number", "boolean", "time"]
    many: bool = False


@dataclass(frozen=True)
class Schema:
    """`fields` has each leaf by its name. `all_text` is SQL for a row's values as lines of text.

    `columns` has the names of the top-level columns, in order.
    """

    table: str
    fields: Mapping[str, Field]
    id: str
    time: str | None
    all_text: str
    columns: tuple[str, ...] = ()


def unknown_field(name: str, known: Iterable[str]) -> QueryError:
    """The error for a field that no table of a query has, with the nearest names."""
    folded = {field.lower(): field for field in known}
    last = name.lower().rpartition(".")[2]
    close = get_close_matches(name.lower(), folded, n=3, cutoff=0.8)
    close += sorted((field for field in folded if last in field.split(".")), key=len)[:3]
    close = close or get_close_matches(name.lower(), folded, n=3, cutoff=0.5)
    if close:
        names = ", ".join(folded[field] for field in dict.fromkeys(close))
        return QueryError(f"Unknown field {name!r}. The nearest are: {names}.")
    # A world that only offers a search has no tool to list the fields with.
    some = ", ".join(sorted(folded.values(), key=len)[:_FIELDS_LISTED])
    return QueryError(f"Unknown field {name!r}." + (f" Some fields are: {some}." if some else ""))
