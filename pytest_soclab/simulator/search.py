"""Search that understands any query language well enough: by the names and words in it."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice

from pytest_soclab.world.catalog import by_name, by_term, terms
from pytest_soclab.world.names import canonical, network
from pytest_soclab.world.reach import owners
from pytest_soclab.world.state import State

_SYNTAX = re.compile(r"[^\w.@-]")
_IPV6 = re.compile(r"[0-9a-fA-F]{0,4}:[0-9a-fA-F:]+")
# In `severity > 3 | take 10` the numbers name nothing, but would match parts of ids and addresses.
_QUANTITY = re.compile(r"(?:[<>]=?|/|\b(?:take|limit|top|head)\b)\s*\d+(?![\w.-])", re.IGNORECASE)
_OPERATORS = frozenset(
    {"and", "or", "not", "in", "by", "as", "has", "like", "contains", "select", "from", "where"}
)


@dataclass(frozen=True)
class Found:
    refs: list[str]
    total: int
    note: str | None


@dataclass(frozen=True)
class _Wanted:
    """Each term is a tuple of its spellings."""

    any_of: tuple[tuple[str, ...], ...]
    better_with: tuple[tuple[str, ...], ...]


_Rank = tuple[int, str, str]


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
    """The world's own records are ranked once for all episodes, and the few others merged in."""
    own, catalog = state.overlay.get(kind, {}), state.world.catalog
    index = catalog.index(kind, by_term)

    def of_the_world(within: State) -> dict[str, _Rank]:
        def having(key: str) -> Collection[str]:
            return catalog.recall((kind, key), lambda: frozenset(index.get(key, ())))

        return _ranked(within, kind, tenant, wanted, catalog.resources.get(kind, {}), having)

    if state.world.kinds[kind].belongs_to:  # Whose a record is may then change with its parent.
        shared = of_the_world(state)
    else:
        untouched = State(state.world, tenant, {})
        shared = catalog.recall((kind, tenant, wanted), lambda: of_the_world(untouched))
    others = _ranked(state, kind, tenant, wanted, own, partial(state.filed_own, kind, by_term))
    kept = (rank for name, rank in shared.items() if name not in own)
    total = len(shared) - sum(name in shared for name in own) + len(others)
    ranks = islice(heapq.merge(kept, others.values()), page.start, page.stop)
    return [name for *_, name in ranks], total


def _ranked(
    state: State,
    kind: str,
    tenant: str | None,
    wanted: _Wanted | None,
    everything: Iterable[str],
    having: Callable[[str], Collection[str]],
) -> dict[str, _Rank]:
    """The tenant's records that match, best first. With nothing wanted, all of them."""
    scores = Counter(dict.fromkeys(() if wanted else everything, 0))
    if wanted:
        for keys in wanted.any_of:
            scores.update({name for key in keys for name in having(key)})
        for (word,) in wanted.better_with:
            hits = having(word)
            scores.update([name for name in scores if name in hits])
    ranks = sorted(
        (-score, str(state.get(f"{kind}/{name}").get("time", "")), name)
        for name, score in scores.items()
        if owners(state, f"{kind}/{name}") <= {tenant}
    )
    return {rank[2]: rank for rank in ranks}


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
    for kind in state.world.kinds:
        for name in state.filed(kind, by_name, canonical(term)):
            ref = f"{kind}/{name}"
            if not owners(state, ref) <= {tenant}:
                continue
            if kind == searched:
                return [canonical(name)]
            linked = sorted(link for link in state.links(ref) if link.startswith(f"{searched}/"))
            return [*state.names(ref), *(canonical(link.partition("/")[2]) for link in linked)]
    return []
