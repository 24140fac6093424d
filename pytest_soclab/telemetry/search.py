"""Search that understands any query language well enough: by the names and words in it."""

import heapq
import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

from pytest_soclab.formats.world import Fields
from pytest_soclab.world.catalog import by_name
from pytest_soclab.world.names import canonical, network
from pytest_soclab.world.reach import owners, owners_in
from pytest_soclab.world.state import State
from pytest_soclab.world.termindex import TermIndex, terms

_SYNTAX = re.compile(r"[^\w.@-]")
_IPV6 = re.compile(r"[0-9a-fA-F]{0,4}:[0-9a-fA-F:]+")
# In `severity > 3 | take 10` the numbers name nothing, but would match parts of ids and addresses.
_QUANTITY = re.compile(r"(?:[<>]=?|/|\b(?:take|limit|top|head)\b)\s*\d+(?![\w.-])", re.IGNORECASE)
_OPERATORS = frozenset(
    {"and", "or", "not", "in", "by", "as", "has", "like", "contains", "select", "from", "where"}
)


class Found(NamedTuple):
    refs: list[str]
    total: int
    note: str | None


class _Wanted(NamedTuple):
    """Each term is a tuple of its spellings."""

    any_of: tuple[tuple[str, ...], ...]
    better_with: tuple[tuple[str, ...], ...]


def search(state: State, kind: str, query: str, tenant: str | None, page: slice) -> Found:
    """Records that mention an entity of the query, or failing that one of its words.

    Those that match more of the query come first, and then the oldest.
    """
    query = query.strip().replace("[.]", ".")
    aliases = {term: tuple(_aliases(state, kind, term, tenant)) for term in _asked(query)}
    entities = tuple(names for names in aliases.values() if names)
    words = tuple((term,) for term, names in aliases.items() if not names)
    wanted = _Wanted(entities, words) if entities else _Wanted(words, ())
    names, total = _page(state, kind, tenant, wanted, page)
    note = None
    if not total and not entities and (not query or _SYNTAX.search(query)):
        names, total = _page(state, kind, tenant, None, page)
        if query not in ("", "*"):
            note = "No term of the query matched, so it was not applied. Search for a name or id."
    elif not total:
        note = "Nothing matches. Search for another name, address or id, or for * to list all."
    return Found([f"{kind}/{name}" for name in names], total, note)


def _page(
    state: State, kind: str, tenant: str | None, wanted: _Wanted | None, page: slice
) -> tuple[list[str], int]:
    """The world's records are indexed once for all episodes, and the few others merged in."""

    def visible(fields: Fields) -> bool:
        return owners_in(state, kind, fields) <= {tenant}

    shared, own = state.world.catalog.terms(kind), state.own(kind).terms(kind)
    kept = state.by_layout(("visible", kind, tenant), lambda: shared.owned(visible))
    kept ^= kept & shared.named(state.overlay.get(kind, ()))
    of_shared, of_own = _tiers(shared, kept, wanted), _tiers(own, own.owned(visible), wanted)
    ranks = heapq.merge(_ranked(shared, of_shared), _ranked(own, of_own))
    total = of_shared[0].bit_count() + of_own[0].bit_count()
    return [name for *_, name in islice(ranks, page.start, page.stop)], total


def _tiers(index: TermIndex, among: int, wanted: _Wanted | None) -> list[int]:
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


def _asked(query: str) -> list[str]:
    """The terms of a query that may be what it looks for, and not its syntax."""
    addresses = [part for part in _IPV6.findall(query) if network(part.lower())]
    for address in addresses:
        query = query.replace(address, " ")
    words = terms(_QUANTITY.sub(" ", query))
    asked = [*map(canonical, addresses), *(word for word in words if word not in _OPERATORS)]
    return list(dict.fromkeys(asked))[:64]


def _aliases(state: State, searched: str, term: str, tenant: str | None) -> list[str]:
    """All names of the entity that a term names, and the ids of the records that it links to."""
    key = canonical(term)
    for kind in state.world.kinds:
        for name in state.filed(kind, by_name, key):
            ref = f"{kind}/{name}"
            if not owners(state, ref) <= {tenant}:
                continue
            if kind == searched:
                return [canonical(name)]
            linked = sorted(link for link in state.links(ref) if link.startswith(f"{searched}/"))
            return [*state.names(ref), *(canonical(link.partition("/")[2]) for link in linked)]
    return []
