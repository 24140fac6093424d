"""What a task's alert links to, and what a change to one target would touch."""

from typing import NamedTuple

from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Fields
from pytest_soclab.world.names import canonical, id_of, kind_of, network
from pytest_soclab.world.state import State


def scope(state: State, task: Task) -> frozenset[str]:
    """All that trusted fields link to the task's alert and subjects."""
    roots = (*task.subjects, *([f"alert/{task.alert}"] if task.alert else []))
    return state.by_layout(("scope", roots), lambda: _linked(state, roots))


def _linked(state: State, roots: tuple[str, ...]) -> frozenset[str]:
    pending = [ref for ref in map(state.resolve, roots) if ref]
    found: set[str] = set()
    owned = [(name, kind.belongs_to.values()) for name, kind in state.world.kinds.items()]
    below = {up: [name for name, ups in owned if up in ups] for _, ups in owned for up in ups}
    while pending:
        ref = pending.pop()
        if ref in found:
            continue
        found.add(ref)
        pending += state.links(ref)
        for kind in below.get(kind_of(ref), ()):
            pending += state.children(ref, kind)
    return frozenset(found)


class Footprint(NamedTuple):
    """A target, what it belongs to, and all that lies inside it if it is a range or a domain."""

    refs: frozenset[str]
    tenants: frozenset[str]
    protected: frozenset[str]


def addresses(state: State, target: str) -> int:
    """How many network addresses a target stands for."""
    if state.world.kinds[kind_of(target)].format != "network":
        return 0
    parsed = network(canonical(id_of(target)))
    return parsed.num_addresses if parsed else 0


def owners(state: State, target: str) -> frozenset[str]:
    """The tenants that a resource is of. One with none is shared."""
    return owners_in(state, kind_of(target), state.get(target))


def owners_in(state: State, kind: str, fields: Fields) -> frozenset[str]:
    family = (fields, *map(state.get, state.parents_in(kind, fields)))
    tenants = (member.get("tenant") for member in family)
    return frozenset(str(tenant) for tenant in tenants if tenant is not None)


def footprint(state: State, target: str) -> Footprint:
    return state.by_layout(("footprint", target), lambda: _footprint(state, target))


def _footprint(state: State, target: str) -> Footprint:
    refs = {target, *state.parents(target)}
    if form := state.world.kinds[kind_of(target)].format:
        whole = canonical(id_of(target))
        for name, kind in state.world.kinds.items():
            if kind.names or kind.format:
                for ref in (f"{name}/{member}" for member in state.ids(name)):
                    if any(_overlaps(form, whole, alias) for alias in state.names(ref)):
                        refs.add(ref)
    return Footprint(
        frozenset(refs),
        frozenset().union(*(owners(state, ref) for ref in refs)),
        frozenset(ref for ref in refs if state.get(ref).get("protected")),
    )


def _overlaps(form: str, whole: str, name: str) -> bool:
    if form == "domain":
        return "@" not in name and (name == whole or name.endswith(f".{whole}"))
    outer, inner = network(whole), network(name) if "." in name or ":" in name else None
    return bool(outer and inner and outer.version == inner.version and outer.overlaps(inner))
