"""The search by names, words and filters, as SQL for a stored table."""

from datetime import datetime
from typing import Any

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.bind import Aliases, Binder
from pytest_soclab.telemetry.filters.plan import plan
from pytest_soclab.telemetry.filters.sql import Writer
from pytest_soclab.telemetry.schema import Schema
from pytest_soclab.telemetry.shape import quoted
from pytest_soclab.telemetry.words import sentences, syntax_of, tidied, wanted


def words_to_sql(
    text: str, schema: Schema, aliases: Aliases, now: datetime | None = None
) -> tuple[str, list[Any], str | None]:
    """SQL that selects whole rows, its parameters, and a note on what was not applied.

    `aliases` gives all names of the entity that a term names, and the ids that it links to.
    Without `now`, a filter with a relative time is not applied.
    """
    text, writer, rows, note = tidied(text), Writer(), quoted(schema.table), None
    if text in ("", "*"):
        return f"SELECT * FROM {rows}", [], None
    if syntax := syntax_of(text):
        steps, note = plan(syntax, text, Binder(schema, now, aliases=aliases))
        if steps:
            sql = writer.select(steps[0], rows, schema)
            for step in steps[1:]:
                sql = writer.select(step, f"({sql})", schema)
            return sql, writer.parameters, note

    def mentions(spellings: tuple[str, ...]) -> tree.Filter:
        named = tuple(tree.Has(None, (name,)) for name in spellings if name.strip())
        return Binder(schema, now).filter(tree.Or(named))

    terms = wanted(text, aliases)
    if not terms.any_of:
        nothing = "The query has no name or word to match. Search for one, or for * to list all."
        return f"SELECT * FROM {rows} WHERE false", [], sentences(note, nothing)
    needed = [mentions(term) for term in terms.any_of]
    ranking = [*needed, *map(mentions, terms.better_with)]
    sql = writer.where(tree.any_of(needed), rows, schema, ranking if len(ranking) > 1 else ())
    return sql, writer.parameters, sentences(note, terms.note)
