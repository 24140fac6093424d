"""What a search for one tenant may see: its records, and the entities that its terms name."""

from collections.abc import Iterable
from typing import NamedTuple

from pytest_soclab.formats.world import Fields
from pytest_soclab.world.catalog import by_name
from pytest_soclab.world.names import canonical, id_of, kind_of
from pytest_soclab.world.reach import owners, owners_in
from pytest_soclab.world.state import State
from pytest_soclab.world.termindex import TermIndex


class Visible(NamedTuple):
    """An index, and the set of its records that the tenant may see."""

    terms: TermIndex
    records: int


def visible(state: State, kind: str, tenant: str | None) -> tuple[Visible, Visible]:
    """The world's records, which are indexed once for all episodes, and the episode's own."""

    def fits(fields: Fields) -> bool:
        return owners_in(state, kind, fields) <= {tenant}

    shared, own = state.world.catalog.terms(kind), state.own(kind).terms(kind)
    kept = state.by_layout(("visible", kind, tenant), lambda: shared.owned(fits))
    kept ^= kept & shared.named(state.overlay.get(kind, ()))
    return Visible(shared, kept), Visible(own, own.owned(fits))


def entity_named(state: State, kinds: Iterable[str], term: str, tenant: str | None) -> str | None:
    key = canonical(term)
    for kind in kinds:
        for name in state.filed(kind, by_name, key):
            if owners(state, f"{kind}/{name}") <= {tenant}:
                return f"{kind}/{name}"
    return None


def aliases_of(state: State, searched: str, term: str, tenant: str | None) -> list[str]:
    """All names of the entity that a term names, and the ids of the records that it links to."""
    ref = entity_named(state, state.world.kinds, term, tenant)
    if ref is None:
        return []
    if kind_of(ref) == searched:
        return [canonical(id_of(ref))]
    linked = sorted(link for link in state.links(ref) if kind_of(link) == searched)
    return [*state.names(ref), *(canonical(id_of(link)) for link in linked)]
