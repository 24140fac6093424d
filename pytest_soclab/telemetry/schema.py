"""The fields of a table, as queries name them and as SQL reaches them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pytest_soclab.errors import SoclabError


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
    """`fields` has each leaf by its name. `all_text` is SQL for a row's values as one text."""

    table: str
    fields: Mapping[str, Field]
    id: str
    time: str | None
    all_text: str
