"""How much of a search with operators can be applied, and the note that says what cannot."""

from collections.abc import Callable
from typing import NamedTuple

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.bind import Binder, conjuncts
from pytest_soclab.telemetry.filters.languages import parse
from pytest_soclab.telemetry.filters.patterns import spelt
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.words import Syntax, sentences

_IN_ITS_PLACE = "Write a filter such as field=value AND NOT other=value."


class Plan(NamedTuple):
    """Bound steps, of which only the last may be a count. With none, match the words."""

    steps: list[tree.Step]
    note: str | None


def plan(
    syntax: Syntax, text: str, binder: Binder, can_count: Callable[[tree.Count], bool] | None = None
) -> Plan:
    """A filter is applied whole or not at all, and its commands up to the first that cannot be."""
    try:
        query = _parsed(syntax, text, binder)
        found, left_out = _without_unknown_sources(query.filter, binder)
        steps: list[tree.Step] = [binder.filter(found)]
    except QueryError as error:
        matched = "The query's operators were not applied: only its names and words were matched."
        return Plan([], f"{matched} {error}")
    for place, (_, command) in enumerate(query.commands):
        try:
            if isinstance(steps[-1], tree.Count):
                raise QueryError("This search does nothing more with counts.")
            step = binder.step(command)
            counts = isinstance(step, tree.Count) and not (can_count and can_count(step))
            if counts or isinstance(step, tree.Columns):
                raise QueryError("These are whole records.")
        except QueryError as error:
            rest = " | ".join(written for written, _ in query.commands[place:])
            return Plan(steps, sentences(left_out, f"`| {rest[:200]}` was not applied. {error}"))
        steps.append(step)
    return Plan(steps, left_out)


def _parsed(syntax: Syntax, text: str, binder: Binder) -> tree.Query:
    if syntax == "sql" or syntax == "kql":
        raise QueryError(f"This search does not read {syntax.upper()}. {_IN_ITS_PLACE}")
    if syntax == "prose":
        raise QueryError("As operators, AND and NOT are written in capitals.")
    return parse(syntax, text, binder.now)


def _without_unknown_sources(found: tree.Filter, binder: Binder) -> tuple[tree.Filter, str | None]:
    """An agent cannot know what the indexes are called, and a search has only one to read."""
    kept, unknown = [], []
    for part in conjuncts(found):
        try:
            if isinstance(part, tree.Source):
                binder.filter(part)
            kept.append(part)
        except QueryError:
            assert isinstance(part, tree.Source)
            unknown.append(f"`{part.field}={spelt(part.pattern)[:80]}` was not applied.")
    return tree.all_of(kept), sentences(*unknown, "All sources were searched." if unknown else None)
