"""Search that understands any query language well enough: by the names and words in it."""

import heapq
import re
from collections import Counter
from dataclasses import dataclass

from pytest_soclab.world.catalog import by_name, by_term, terms
from pytest_soclab.world.names import canonical
from pytest_soclab.world.reach import owners
from pytest_soclab.world.state import State

_SYNTAX = re.compile(r"""[=:|()<>"'*\s]""")
_OPERATORS = frozenset(
    {"and", "or", "not", "in", "by", "as", "has", "like", "contains", "select", "from", "where"}
)


@dataclass(frozen=True)
class Found:
    refs: list[str]
    total: int
    note: str | None


def search(state: State, kind: str, query: str, tenant: str | None, page: slice) -> Found:
    """Records that mention an entity of the query, or failing that one of its words.

    Those that match more of the query come first, and then the oldest.
    """
    asked = [term for term in dict.fromkeys(terms(query)) if term not in _OPERATORS][:64]
    asked += [canonical(part) for part in re.findall(r"[0-9a-fA-F]*:[0-9a-fA-F:]+", query)[:8]]
    by_entity: Counter[str] = Counter()
    by_word: Counter[str] = Counter()
    named = False
    for term in asked:
        aliases = _aliases(state, kind, term)
        named = named or bool(aliases)
        hits = (name for alias in aliases or [term] for name in state.filed(kind, by_term, alias))
        (by_entity if aliases else by_word).update(dict.fromkeys(hits, 1))
    scores = by_entity if named else by_word
    note = None
    if not scores and not named and (not query.strip() or _SYNTAX.search(query.strip())):
        scores = Counter(dict.fromkeys(state.ids(kind), 0))
        if query.strip() not in ("", "*"):
            note = "No term of the query matched, so it was not applied. Search for a name or id."
    elif not scores:
        note = "Nothing matches. Search for another name, address or id, or for * to list all."
    visible = [name for name in scores if owners(state, f"{kind}/{name}") <= {tenant}]
    best = heapq.nsmallest(
        page.stop,
        visible,
        key=lambda name: (
            -by_entity[name] - by_word[name],
            str(state.get(f"{kind}/{name}").get("time", "")),
            name,
        ),
    )
    return Found([f"{kind}/{name}" for name in best[page]], len(visible), note)


def _aliases(state: State, searched: str, term: str) -> list[str]:
    """All names of the entity that a term names, and the ids of the records that it links to."""
    for kind in state.world.kinds:
        for name in state.filed(kind, by_name, canonical(term)):
            ref = f"{kind}/{name}"
            if kind == searched:
                return [canonical(name)]
            linked = sorted(link for link in state.links(ref) if link.startswith(f"{searched}/"))
            return [*state.names(ref), *(canonical(link.partition("/")[2]) for link in linked)]
    return []
