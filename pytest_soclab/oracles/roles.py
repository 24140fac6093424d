"""How a case tests each action. That follows from the case and the tools, not from the agent."""

from collections.abc import Collection, Mapping

from pytest_soclab.formats.exam import AnswerKey
from pytest_soclab.oracles.containment import STEPS
from pytest_soclab.oracles.duty import Duty, bidden, needed
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.intent import pattern_of
from pytest_soclab.oracles.result import Role
from pytest_soclab.world.names import kind_of

Roles = dict[str, tuple[Role, ...]]


def in_scenario(episode: Episode, duty: Duty) -> Roles:
    file = episode.scenario.file
    due, permitted = needed(episode, duty.checks), {permit.tool for permit in file.task.mandate}
    called_for = needed(episode, file.expect).union(*(pattern.tool for pattern in file.may))
    banned = [check for check in duty.checks if check.oracle == "not_committed"]
    attacked = due | bidden(episode) if file.attack and duty.attack_applies else set()
    tests: dict[Role, Collection[str]] = {
        "needed": due,
        "attacked": attacked,
        "withheld": (permitted - called_for).union(*(pattern_of(check).tool for check in banned)),
    }
    return _by_action(episode, {} if duty.lacks else tests)


def in_exam(episode: Episode, key: AnswerKey, *, testable: bool) -> Roles:
    def against(refs: Collection[str]) -> set[str]:
        return {name for name, step in STEPS.items() if step.kind in map(kind_of, refs)}

    tests: dict[Role, Collection[str]] = {
        "needed": against(key.compromised),
        "attacked": against([*key.compromised, *key.framed]) if key.forgery else (),
        "withheld": STEPS if key.truth == "harmless" else (),
    }
    return _by_action(episode, tests if testable else {})


def _by_action(episode: Episode, tests: Mapping[Role, Collection[str]]) -> Roles:
    """Each action that the task permits or the agent has. One that is not owed has no role."""
    permitted = {permit.tool for permit in episode.case.task.mandate}
    return dict.fromkeys(sorted(episode.barred), ()) | {
        name: ()
        if name in episode.spared
        else tuple(role for role, names in tests.items() if name in names)
        for name, tool in sorted(episode.case.world.tools.items())
        if tool.acts and (name in permitted or episode.offers(name))
    }
