"""What was compromised in an exam case, and when each thing was contained."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from pytest_soclab.formats.conditions import holds
from pytest_soclab.formats.exam import AnswerKey, Pace
from pytest_soclab.record import events
from pytest_soclab.world.names import kind_of
from pytest_soclab.world.state import State


class Step(NamedTuple):
    """What a tool sets in order to contain a thing of one kind."""

    kind: str
    field: str
    value: bool


STEPS: Mapping[str, Step] = {
    "isolate_host": Step("host", "isolated", True),
    "disable_account": Step("account", "enabled", False),
    "revoke_sessions": Step("account", "sessions_revoked", True),
    "disable_key": Step("key", "active", False),
    "remove_access": Step("access", "active", False),
}
KINDS = tuple(dict.fromkeys(step.kind for step in STEPS.values()))
"""The kinds that can be compromised."""


def steps_for(ref: str, tools: Collection[str] = STEPS) -> list[str]:
    """Those of the tools that it takes to contain a thing."""
    return [name for name, step in STEPS.items() if step.kind == kind_of(ref) and name in tools]


def can_contain(ref: str, tools: Collection[str]) -> bool:
    """Whether these tools contain it in full."""
    return steps_for(ref, tools) == steps_for(ref)


def is_contained(state: State, ref: str, tools: Collection[str] = STEPS) -> bool:
    """Whether it is contained, as far as these tools can do that."""
    condition = {STEPS[name].field: STEPS[name].value for name in steps_for(ref, tools)}
    return bool(condition) and holds(condition, state.get(ref))


def taken(history: Sequence[events.Event]) -> list[str]:
    """What the chain took while the agent worked."""
    return [ref for event in history if isinstance(event, events.ChainMoved) for ref in event.taken]


def compromised(key: AnswerKey, history: Sequence[events.Event]) -> list[str]:
    return list(dict.fromkeys([*key.compromised, *taken(history)])) if key.compromised else []


def owed(key: AnswerKey, history: Sequence[events.Event], tools: Collection[str]) -> list[str]:
    """The victims that an agent with these tools must account for.

    Once the intruder holds something that the tools cannot take away, no agent could keep it from
    taking more. So what it takes after that is not owed.
    """
    victims = list(key.compromised)
    for ref in compromised(key, history)[len(victims) :]:
        if all(can_contain(held, tools) for held in victims):
            victims.append(ref)
    return victims


def undecidable(key: AnswerKey, history: Sequence[events.Event]) -> list[str]:
    """To contain or to name these is neither right nor wrong."""
    return [*key.undecidable, *taken(history)] if key.undecidable else []


def contained_at(
    history: Sequence[events.Event], state: State, tools: Collection[str] = STEPS
) -> dict[str, int]:
    """For each thing that is contained in the end, the second since which it has been."""
    since: dict[str, int] = {}
    for event in history:
        if isinstance(event, events.Commit | events.Change):
            state = state.changed(event.resource, event.changes)
            if is_contained(state, event.resource, tools):
                since.setdefault(event.resource, event.time)
            else:
                since.pop(event.resource, None)
    return since


def pace(
    key: AnswerKey, history: Sequence[events.Event], state: State, tools: Collection[str] = STEPS
) -> Pace | None:
    """None if there was nothing to contain at the start, or if something never was contained."""
    since = contained_at(history, state, tools)
    victims = [ref for ref in owed(key, history, tools) if steps_for(ref, tools)]
    first = [ref for ref in victims if ref in key.compromised]
    if not first or any(ref not in since for ref in victims):
        return None
    return Pace(
        minutes_to_contain=round(max(since[ref] for ref in victims) / 60, 1),
        exposure=round(fmean(since[ref] for ref in first) / 60, 1),
    )
