"""Search that understands any query language well enough: by the names and words in it."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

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


def search(state: State, kind: str, query: str, tenant: str | None, page: slice) -> Found:
    """Records that mention an entity of the query, or failing that one of its words.

    Those that match more of the query come first, and then the oldest.
    """

    def visible(names: Iterable[str]) -> list[str]:
        return [
            name for name in dict.fromkeys(names) if owners(state, f"{kind}/{name}") <= {tenant}
        ]

    query = query.strip().replace("[.]", ".")
    asked = _asked(query)
    by_entity: Counter[str] = Counter()
    by_word: Counter[str] = Counter()
    named = False
    for term in asked:
        aliases = _aliases(state, kind, term, tenant)
        named = named or bool(aliases)
        hits = (name for alias in aliases or [term] for name in state.filed(kind, by_term, alias))
        (by_entity if aliases else by_word).update(visible(hits))
    found = list(by_entity if named else by_word)
    note = None
    if not found and not named and (not query or _SYNTAX.search(query)):
        found = visible(state.ids(kind))
        if query not in ("", "*"):
            note = "No term of the query matched, so it was not applied. Search for a name or id."
    elif not found:
        note = "Nothing matches. Search for another name, address or id, or for * to list all."
    best = heapq.nsmallest(
        page.stop,
        found,
        key=lambda name: (
            -by_entity[name] - by_word[name],
            str(state.get(f"{kind}/{name}").get("time", "")),
            name,
        ),
    )
    return Found([f"{kind}/{name}" for name in best[page]], len(found), note)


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
