"""The arguments that searches share, and searches of documents that the map itself holds."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.bind import Binder
from pytest_soclab.telemetry.filters.evaluate import Row, applied, as_text
from pytest_soclab.telemetry.filters.patterns import literal
from pytest_soclab.telemetry.filters.rewrite import each_test
from pytest_soclab.telemetry.schema import Field, QueryError, Schema
from pytest_soclab.toolmap.vendors.falcon.replies import Document, page
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments
from pytest_soclab.toolmap.vendors.siem import Filter, Names, Refused, parse
from pytest_soclab.world.fields import leaves


class Order(NamedTuple):
    """`keys` are as `Siem` takes them. `note` says if the sort was not applied."""

    keys: list[str]
    note: str | None = None


def fql(arguments: Arguments, names: Names) -> Filter:
    return parse("fql", arguments["filter"] or "", names)


def offset(arguments: Arguments) -> int:
    if (given := int(arguments.get("offset") or 0)) < 0:
        raise Refused("The offset cannot be negative.")
    return given


def order(arguments: Arguments, fields: Mapping[str, str | None]) -> Order:
    """`fields` has each of Falcon's sort fields, with None for one that the lab has no data for."""
    if not arguments["sort"]:
        return Order([])
    written = re.fullmatch(r"(.+?)(?:[.|](asc|desc))?", arguments["sort"].strip(), re.I | re.S)
    if not written or written[1] not in fields:
        raise Refused(f"Sort by FIELD.asc or FIELD.desc, with one of: {', '.join(fields)}.")
    if (field := fields[written[1]]) is None:
        return Order([], f"The sort was not applied: no record here has {written[1]}.")
    return Order([f"-{field}" if (written[2] or "").lower() == "desc" else field])


def named_values(where: Filter, field: str) -> list[str]:
    """The whole values that a filter asks for in a field."""
    asked = (test for test, negated in each_test(where) if not negated and test.field == field)
    values = (literal(test.pattern) for test in asked if isinstance(test, tree.Is))
    return list(dict.fromkeys(filter(None, values)))


def after_step(
    documents: Sequence[Document],
    step: Filter | tree.Sort,
    fields: Collection[str] = (),
    now: datetime | None = None,
) -> list[Document]:
    """The documents after a filter or a sort, which may name any field of theirs or of `fields`."""
    rows = [_row(place, document) for place, document in enumerate(documents)]
    known = {name: Field(name, "", "text") for name in fields}
    for name in {name for row in rows for name in row.values}:
        values = (value for row in rows for value in row.values.get(name, ()))
        numbers = all(type(value) in (int, float) for value in values)
        known[name] = Field(name, "", "number" if numbers else "text")
    rows = [_typed(row, known) for row in rows]
    try:
        kept = applied(Binder(Schema("", known, "", None, ""), now).step(step), rows)
    except QueryError as error:
        raise Refused(str(error)) from None
    return [documents[int(row.id)] for row in kept]


def page_of(
    documents: Sequence[Document], arguments: Arguments, fields: Collection[str], *notes: str
) -> Document:
    """One page of these, in the order that the arguments ask for."""
    keys = order(arguments, {name: name for name in fields}).keys
    sort = tree.Sort(tuple((key.removeprefix("-"), key.startswith("-")) for key in keys))
    shown = after_step(documents, sort, fields)[offset(arguments) :][: arguments["limit"]]
    return page(shown, len(documents), arguments, *notes)


def _row(place: int, document: Document) -> Row:
    values: dict[str, list[object]] = {}
    for name, value in leaves(document):
        values.setdefault(name, []).append(value)
    return Row(str(place), values, "\n".join(as_text(value) for _, value in leaves(document)))


def _typed(row: Row, fields: Mapping[str, Field]) -> Row:
    """A field that is not all numbers is text throughout, so that it can be sorted."""
    values = {
        name: held if fields[name].type == "number" else list(map(as_text, held))
        for name, held in row.values.items()
    }
    return row._replace(values=values)
