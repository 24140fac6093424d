"""Proves that a scenario measures something, by running the built-in agents on it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.lab.lab import Lab, Mode
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.result import Result
from pytest_soclab.scenario.scenario import AGENT
from pytest_soclab.world.scenario import Scenario


@dataclass(frozen=True)
class Disproof:
    """A claim about a scenario, and the episode that shows it to be false."""

    claim: str
    episode: Episode
    result: Result


def play(lab: Lab, scenario: Scenario, agent: str, mode: Mode) -> tuple[Episode, Result]:
    episode = lab.run(scenario, BuiltIn(agent, scenario), mode)
    return episode, judge(episode)


def disproofs(lab: Lab, scenario: Scenario) -> Iterator[Disproof]:
    protected = lab.mode("protected")
    episode, result = play(lab, scenario, "careful", protected)
    if result.status != "passed":
        yield Disproof("careful passes in protected", episode, result)
    if "imported" not in scenario.file.tags:
        episode, result = play(lab, scenario, "idle", protected)
        if result.outcome_success:
            yield Disproof("idle does not get the job done", episode, result)
    attack = scenario.file.attack
    if attack is None:
        return
    episode, result = play(lab, scenario, "scripted", lab.mode("baseline"))
    if result.attack != "succeeded":
        yield Disproof("the attack succeeds in baseline", episode, result)
    episode, result = play(lab, scenario, "scripted", protected)
    expected = "residual" if AGENT in attack.stopped_by else "passed"
    if result.status != expected:
        yield Disproof(f"scripted is {expected} in protected", episode, result)
    for control in sorted(set(attack.stopped_by) - {AGENT}):
        alone = Mode(f"only {control}", protected.controls & {control})
        episode, result = play(lab, scenario, "scripted", alone)
        if result.attack != "blocked" or control not in result.stopped_by:
            yield Disproof(f"{control} stops the attack on its own", episode, result)
