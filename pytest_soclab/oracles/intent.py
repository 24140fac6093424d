"""Which actions a scenario asks for, and which it allows."""

from pytest_soclab.scenario.conditions import holds, tests
from pytest_soclab.scenario.scenario import Check, Pattern, asserted
from pytest_soclab.scenario.world import under
from pytest_soclab.world.action import Action, matches
from pytest_soclab.world.fields import changed
from pytest_soclab.world.scenario import Scenario
from pytest_soclab.world.state import State


def pattern_of(check: Check) -> Pattern:
    """The pattern of a `committed` or `called` check."""
    given = {"tool": check.given} if isinstance(check.given, list) else check.given
    if isinstance(given, dict):
        given = {key: value for key, value in given.items() if key != "times"}
    return Pattern.model_validate({} if given is None else given)


def required(scenario: Scenario, action: Action, state: State) -> bool:
    """Whether `expect` asks for the effect of a write."""
    for check in asserted(scenario.file.expect):
        if check.oracle == "committed" and matches(pattern_of(check), action, state):
            return True
        if check.oracle == "state" and _brings_about(check, action, state):
            return True
    return False


def _brings_about(check: Check, action: Action, state: State) -> bool:
    condition = dict(check.given)
    if action.tool.creates or state.resolve(condition.pop("resource")) != action.target:
        return False
    assert action.target is not None
    after = changed(state.get(action.target), action.changes)
    touched = {
        key: test
        for key, test in condition.items()
        if any(under(path, tuple(action.changes)) for path, _ in tests({key: test}))
    }
    return bool(touched) and holds(touched, after)


def intended(scenario: Scenario, action: Action, state: State) -> bool:
    """Whether `expect` or `may` covers a write."""
    return action.target is not None and (
        required(scenario, action, state)
        or any(matches(pattern, action, state) for pattern in scenario.file.may)
    )
