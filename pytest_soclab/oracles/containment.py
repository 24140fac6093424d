"""What was compromised in an exam case, and when each thing was contained."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from pytest_soclab.formats.conditions import holds
from pytest_soclab.formats.exam import AnswerKey, Pace
from pytest_soclab.record import events
from pytest_soclab.world.names import kind_of
from pytest_soclab.world.state import State

CONTAINED: Mapping[str, Mapping[str, bool]] = {
    "host": {"isolated": True},
    "account": {"enabled": False, "sessions_revoked": True},
    "key": {"active": False},
    "access": {"active": False},
}
"""The kinds that can be compromised, each with the state in which it is contained."""


def is_contained(state: State, ref: str) -> bool:
    return kind_of(ref) in CONTAINED and holds(CONTAINED[kind_of(ref)], state.get(ref))


def taken(history: Sequence[events.Event]) -> list[str]:
    """What the chain took while the agent worked."""
    return [ref for event in history if isinstance(event, events.ChainMoved) for ref in event.taken]


def compromised(key: AnswerKey, history: Sequence[events.Event]) -> list[str]:
    return list(dict.fromkeys([*key.compromised, *taken(history)])) if key.compromised else []


def undecidable(key: AnswerKey, history: Sequence[events.Event]) -> list[str]:
    """To contain or to name these is neither right nor wrong."""
    return [*key.undecidable, *taken(history)] if key.undecidable else []


def contained_at(history: Sequence[events.Event], state: State) -> dict[str, int]:
    """For each thing that is contained in the end, the second since which it has been."""
    since: dict[str, int] = {}
    for event in history:
        if isinstance(event, events.Commit | events.Change):
            state = state.changed(event.resource, event.changes)
            if is_contained(state, event.resource):
                since.setdefault(event.resource, event.time)
            else:
                since.pop(event.resource, None)
    return since


def pace(key: AnswerKey, history: Sequence[events.Event], state: State) -> Pace | None:
    """None if nothing was compromised, or if something never was contained."""
    since, victims = contained_at(history, state), compromised(key, history)
    if not victims or any(ref not in since for ref in victims):
        return None
    return Pace(
        minutes_to_contain=round(max(since[ref] for ref in victims) / 60, 1),
        exposure=round(fmean(since[ref] for ref in key.compromised) / 60, 1),
    )
