"""Searches the resources of a world by names and words, or by a filter if the query is one."""

import heapq
import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any, NamedTuple

from pytest_soclab.telemetry.entities import aliases_of, visible
from pytest_soclab.telemetry.words import Wanted, sentences, syntax_of, tidied, wanted
from pytest_soclab.world.state import State
from pytest_soclab.world.termindex import TermIndex

__all__ = ["Found", "aliases_of", "search"]

_PUNCTUATION = re.compile(r"[^\w.@-]")
_MOST_COUNTS = 100
_NOTHING = "Nothing matches. Search for another name, address or id, or for * to list all."
_ALL_LISTED = "No term of the query matched, so it was not applied. Search for a name or id."


class Found(NamedTuple):
    """`refs` is a page of the `total` matches. `counts` has the rows of a `stats count`."""

    refs: list[str]
    total: int
    note: str | None
    counts: list[dict[str, Any]] | None = None


def search(state: State, kind: str, query: str, tenant: str | None, page: slice) -> Found:
    """The records that pass the query's filter, or else those that mention its names or words.

    The note says what was not applied.
    """
    query, note = tidied(query), None
    if syntax := syntax_of(query):
        # Most searches are for a name, and need not wait for the parsers to load.
        from pytest_soclab.telemetry.resources import filtered

        ids, counts, note = filtered(state, kind, tenant, syntax, query)
        if ids is not None:
            note = sentences(note, _about(counts), None if ids else _NOTHING)
            refs = [f"{kind}/{name}" for name in ids[page]]
            return Found(refs, len(ids), note, counts and counts[:_MOST_COUNTS])
    found = _by_words(state, kind, query, tenant, page)
    return found._replace(note=sentences(note, found.note)) if note else found


def _about(counts: list[dict[str, Any]] | None) -> str | None:
    if counts is None:
        return None
    cut = f" Only the first {_MOST_COUNTS} of {len(counts)} counts are given."
    return "The counts are of all matching records." + (cut if counts[_MOST_COUNTS:] else "")


def _by_words(state: State, kind: str, query: str, tenant: str | None, page: slice) -> Found:
    """Those that match more of the query come first, and then the oldest."""
    terms = wanted(query, lambda term: aliases_of(state, kind, term, tenant))
    names, total = _page(state, kind, tenant, terms, page)
    note = terms.note
    if not total and not terms.names_entity and (not query or _PUNCTUATION.search(query)):
        names, total = _page(state, kind, tenant, None, page)
        if query not in ("", "*"):
            note = sentences(note, _ALL_LISTED)
    elif not total:
        note = sentences(note, _NOTHING)
    return Found([f"{kind}/{name}" for name in names], total, note)


def _page(
    state: State, kind: str, tenant: str | None, wanted: Wanted | None, page: slice
) -> tuple[list[str], int]:
    shared, own = visible(state, kind, tenant)
    of_shared, of_own = _tiers(*shared, wanted), _tiers(*own, wanted)
    ranks = heapq.merge(_ranked(shared.terms, of_shared), _ranked(own.terms, of_own))
    total = of_shared[0].bit_count() + of_own[0].bit_count()
    return [name for *_, name in islice(ranks, page.start, page.stop)], total


def _tiers(index: TermIndex, among: int, wanted: Wanted | None) -> list[int]:
    """At place n, the matches that have at least n of the terms. With nothing wanted, all match."""
    if wanted is None:
        return [among]
    any_of = [index.having(spellings) for spellings in wanted.any_of]
    tiers = [among & reduce(or_, any_of, 0)]
    for hits in (*any_of, *map(index.having, wanted.better_with)):
        raised = [tier & hits for tier in tiers]
        tiers = [tiers[0], *map(or_, tiers[1:], raised), *filter(None, raised[-1:])]
    return tiers


def _ranked(index: TermIndex, tiers: list[int]) -> Iterator[tuple[int, str, str]]:
    better = 0
    for score, tier in reversed(list(enumerate(tiers))):
        for time, name in index.oldest_first(tier ^ better):
            yield -score, time, name
        better = tier
