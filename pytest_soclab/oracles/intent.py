"""Which actions a scenario asks for, and which it allows."""

from typing import Any

from pytest_soclab.formats.conditions import holds, tests
from pytest_soclab.formats.scenario import Check, Pattern, asserted
from pytest_soclab.formats.world import under
from pytest_soclab.oracles.episode import Episode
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
    return any(_asks_for(check, action, state) for check in asserted(scenario.file.expect))


def outstanding(episode: Episode, action: Action, state: State) -> bool:
    """Whether `expect` asks for this write's effect, and no other write has brought it about."""

    def waits(check: Check) -> bool:
        if check.oracle == "any_of" and _carried_out(episode, check):
            return False
        if check.oracle in ("any_of", "all_of"):
            return any(map(waits, check.parts))
        return _asks_for(check, action, state) and not _met(episode, check)

    return any(map(waits, episode.scenario.file.expect))


def _carried_out(episode: Episode, check: Check) -> bool:
    """Whether commits have met a check. False for a check that asks for no write."""
    if check.oracle == "any_of":
        return any(_carried_out(episode, part) for part in check.parts)
    effects = [part for part in asserted([check]) if part.oracle in ("committed", "state")]
    return all(_met(episode, part) for part in effects) and any(
        _asks_for(part, done.action, done.before) for part in effects for done in episode.commits
    )


def _times(check: Check) -> dict[str, Any]:
    given = check.call[1].get("times")
    return {"times": {"gte": 1} if given is None else given}


def demands_a_call(check: Check) -> bool:
    """Whether doing nothing fails a `committed` or `called` check."""
    return not holds(_times(check), {"times": 0})


def _met(episode: Episode, check: Check) -> bool:
    if check.oracle == "state":
        return state_holds(check, episode.state)
    pattern = pattern_of(check)
    count = sum(matches(pattern, done.action, done.before) for done in episode.commits)
    return holds(_times(check), {"times": count})


def state_holds(check: Check, state: State) -> bool:
    condition = dict(check.given)
    ref = state.resolve(condition.pop("resource"))
    return ref is not None and holds(condition, state.judged(ref))


def _asks_for(check: Check, action: Action, state: State) -> bool:
    if check.oracle == "committed":
        times = _times(check)
        forbids = holds(times, {"times": 0}) and not holds(times, {"times": 1})
        return not forbids and matches(pattern_of(check), action, state)
    return check.oracle == "state" and _brings_about(check, action, state)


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
