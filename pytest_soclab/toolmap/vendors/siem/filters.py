"""Builds filters over the neutral fields, and translates a vendor's filters into them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from pytest_soclab.telemetry.filters import languages, tree
from pytest_soclab.telemetry.filters.bind import Binder
from pytest_soclab.telemetry.filters.evaluate import Row, applied, as_text
from pytest_soclab.telemetry.filters.neutral import OWN
from pytest_soclab.telemetry.filters.rewrite import Test, rewritten
from pytest_soclab.telemetry.filters.tree import EVERYTHING, Filter
from pytest_soclab.telemetry.schema import Field, QueryError, Schema
from pytest_soclab.toolmap.vendors.siem.errors import Refused

__all__ = ["EVERYTHING", "Filter", "Test"]

Names = Mapping[str, str | tuple[str, ...] | Callable[[Test], Filter]]
"""For each of a vendor's fields: a field, several of which any may pass, or a function that gives
the filter in place of a test of it. See `among` and `Ids.test` for such functions."""

NOTHING: Filter = tree.Or(())


def parse(
    language: Literal["lucene", "fql"], text: str, names: Names, *, own: str | None = None
) -> Filter:
    """A user's filter, with the vendor's fields translated. This raises `Refused` if it is bad.

    A field that `names` lacks is taken for a neutral one or the record's own, and the search
    refuses it if there is none. `own` is the prefix under which the vendor's replies show the
    original record, such as `data.`. Lucene's `_index` means `table`.
    """

    def translated(test: Test) -> Filter:
        if test.field is None or isinstance(test, tree.Source):
            return test
        bare = test.field.removesuffix(".keyword").removesuffix(".text")
        meant = names.get(test.field) or names.get(bare)
        if meant is None:
            inside = own and test.field.startswith(own)
            return replace(test, field=OWN + test.field.removeprefix(own or "")) if inside else test
        if callable(meant):
            return meant(test)
        fields = (meant,) if isinstance(meant, str) else meant
        return either(replace(test, field=field) for field in fields)

    try:
        return rewritten(languages.parse(language, text, None).filter, translated)
    except QueryError as error:
        raise Refused(str(error)) from None


def equals(field: str, *values: object) -> Filter:
    """The field is one of these values, in any case. A value is never read as a wildcard."""
    return either(tree.Is(field, (as_text(value),)) for value in values)


def both(*filters: Filter) -> Filter:
    return tree.all_of([part for part in filters if part != EVERYTHING])


def either(filters: Iterable[Filter]) -> Filter:
    return tree.any_of(list(filters))


def among(test: Test, meanings: Mapping[Any, Filter]) -> Filter:
    """A test of a field that only the vendor has, such as a level from 0 to 15.

    `meanings` has each value that the field can take, with the filter for the records that have it:

        levels = {12: equals("severity", "high"), 15: equals("severity", "critical")}
        names = {"rule.level": lambda test: among(test, levels)}
    """
    name, values = test.field or "", list(meanings)
    numbers = bool(values) and all(type(value) in (int, float) for value in values)
    schema = Schema("", {name: Field(name, "", "number" if numbers else "text")}, "", None, "")
    rows = [Row(str(place), {name: [value]}, "") for place, value in enumerate(values)]
    try:
        kept = applied(Binder(schema, None).filter(test), rows)
    except QueryError as error:
        raise Refused(str(error)) from None
    return either(meanings[values[int(row.id)]] for row in kept)
