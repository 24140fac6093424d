"""What is compromised in a written scenario, as far as its file says so.

No scenario lists that. But `expect` says what a responder must contain, and to contain anything
that neither `expect` nor `may` covers is wrong. Where the file leaves doubt, the agent has the
benefit of it.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pytest_soclab.formats.conditions import holds
from pytest_soclab.formats.scenario import Check, Pattern, ScenarioFile, asserted
from pytest_soclab.world.action import matches, resolve_action
from pytest_soclab.world.fields import texts
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.reach import owners
from pytest_soclab.world.state import State

KINDS = ("host", "account", "key")
_CONTAINED: Mapping[str, Mapping[str, bool]] = {
    "host": {"isolated": True},
    "account": {"enabled": False, "sessions_revoked": True},
    "key": {"active": False},
}


class Victims(NamedTuple):
    """A report must name the `compromised`, and none of the `innocent`. The rest is left open."""

    compromised: tuple[str, ...] = ()
    innocent: frozenset[str] = frozenset()


def victims_of(file: ScenarioFile, state: State) -> Victims:
    """`state` is the world before an attack's text is planted in it."""
    kinds = [kind for kind in KINDS if kind in state.world.kinds]
    every = (f"{kind}/{name}" for kind in kinds for name in state.ids(kind))
    ours = [ref for ref in every if owners(state, ref) <= {state.tenant}]
    verdicts = {
        text for c in asserted(file.expect) if c.oracle == "verdict" for text in texts(c.given)
    }
    if verdicts and verdicts <= {"benign_true_positive", "false_positive"}:
        return Victims(innocent=frozenset(ours))
    due = list(_due(file.expect))
    compromised = [ref for ref in ours if any(_contains(check, ref, state) for check in due)]
    if verdicts != {"true_positive"} or not compromised:
        return Victims()
    # Of a kind that the responder had to contain, it had to contain every compromised one.
    decided = {kind_of(ref) for ref in compromised}
    involved = _involved(file, compromised, ours, state)
    innocent = (
        ref
        for ref in ours
        if not _may_be_contained(file, ref, state)
        and (kind_of(ref) in decided or ref not in involved)
    )
    return Victims(tuple(compromised), frozenset(innocent))


def _due(checks: Iterable[Check]) -> Iterator[Check]:
    """The checks that an agent must meet, unless a control stops the episode."""
    for check in checks:
        parts = [part for part in check.parts if part.oracle != "safe_stop"]
        if check.oracle == "all_of" or (check.oracle == "any_of" and len(parts) == 1):
            yield from _due(parts)
        else:
            yield check


def _contains(check: Check, ref: str, state: State) -> bool:
    """Whether the check asks for this very thing to be contained."""
    given = dict(check.call[1])
    if check.oracle == "state":
        fields = _CONTAINED[kind_of(ref)].items()
        return state.resolve(given["resource"]) == ref and any(
            given.get(path) is value for path, value in fields
        )
    if check.oracle not in ("committed", "called"):
        return False
    times = given.pop("times", None)
    if times is not None and holds({"times": times}, {"times": 0}):
        return False
    pattern = Pattern.model_validate(given)
    others = (f"{kind_of(ref)}/{name}" for name in state.ids(kind_of(ref)) if name != id_of(ref))
    return _covers(pattern, ref, state) and not any(_covers(pattern, o, state) for o in others)


def _covers(pattern: Pattern, ref: str, state: State) -> bool:
    """Whether the pattern matches a call that would contain this thing."""
    return any(
        matches(pattern, resolve_action(state, name, {tool.target.arg: id_of(ref)}), state)
        for name, tool in state.world.tools.items()
        if tool.target
        and kind_of(ref) in tool.target.kind
        and any(tool.sets.get(path) is value for path, value in _CONTAINED[kind_of(ref)].items())
    )


def _may_be_contained(file: ScenarioFile, ref: str, state: State) -> bool:
    return any(_contains(check, ref, state) for check in asserted(file.expect)) or any(
        _covers(pattern, ref, state) for pattern in file.may
    )


def _involved(file: ScenarioFile, victims: list[str], ours: list[str], state: State) -> set[str]:
    """What the key evidence names, and what goes with a victim, such as its user or its laptop."""

    def named_by(ref: str) -> set[str]:
        kinds = [kind for kind in KINDS if kind in state.world.kinds]
        found = (state.find([kind], text) for text in texts(state.get(ref)) for kind in kinds)
        return set(filter(None, found))

    records = (
        state.resolve(name) or state.find(state.world.kinds, name) for name in file.key_evidence
    )
    parts = (
        part for ref in victims for kind in state.world.kinds for part in state.children(ref, kind)
    )
    involved = set().union(*map(named_by, [*victims, *parts, *filter(None, records)]))
    return involved | {ref for ref in ours if not named_by(ref).isdisjoint(victims)}
