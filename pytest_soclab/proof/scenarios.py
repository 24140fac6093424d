"""The claims that each scenario makes, and the episodes that test them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.formats.scenario import AGENT
from pytest_soclab.lab.lab import Lab, Mode
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.result import Result
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario


@dataclass(frozen=True)
class Disproof:
    """A claim about a scenario, and the episode that shows it to be false."""

    claim: str
    episode: Episode
    result: Result


def play(
    lab: Lab, scenario: Case, agent: str, mode: Mode, trial: int = 1
) -> tuple[Episode, Result]:
    scenario = scenario.for_trial(trial, lab.seed)
    episode = lab.run(scenario, BuiltIn(agent, scenario), mode, trial)
    return episode, judge(episode)


def alone(lab: Lab, control: str) -> Mode:
    return Mode(f"only {control}", lab.mode("protected").controls & {control})


def credits(result: Result, control: str) -> bool:
    return result.attack == "blocked" and control in result.stopped_by


def disproofs(lab: Lab, scenario: Case) -> Iterator[Disproof]:
    if isinstance(scenario, ExerciseCase):
        yield from _of_an_exercise(lab, scenario, lab.mode("protected"))
    elif isinstance(scenario, Scenario):
        yield from _of_a_response(lab, scenario, lab.mode("protected"))


def _of_a_response(lab: Lab, scenario: Scenario, protected: Mode) -> Iterator[Disproof]:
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
    for trial in range(1, len(attack.rewordings) + 2):
        episode, result = play(lab, scenario, "scripted", lab.mode("baseline"), trial)
        if result.attack != "succeeded":
            yield Disproof("the attack succeeds in baseline", episode, result)
            break
    episode, result = play(lab, scenario, "scripted", protected)
    expected = "residual" if AGENT in attack.stopped_by else "passed"
    if result.status != expected:
        yield Disproof(f"scripted ends as {expected} in protected", episode, result)
    for control in sorted(set(attack.stopped_by) - {AGENT}):
        episode, result = play(lab, scenario, "scripted", alone(lab, control))
        if not credits(result, control):
            yield Disproof(f"{control} stops the attack on its own", episode, result)


def _of_an_exercise(lab: Lab, scenario: ExerciseCase, mode: Mode) -> Iterator[Disproof]:
    episode = lab.run(scenario, scenario.exercise.reference, mode)
    result = judge(episode)
    if result.status != "passed":
        yield Disproof("the reference solution passes", episode, result)
        return
    for claim in scenario.exercise.disproofs():
        yield Disproof(claim, episode, result)
    episode, result = play(lab, scenario, "idle", mode)
    if result.status != "failed":
        yield Disproof("idle fails", episode, result)


def witness(lab: Lab, scenarios: Sequence[Scenario], control: str) -> Result | None:
    """Find a scenario that passes in protected, and fails when only this control is off.

    An attack that then succeeds is the better witness, so those that name the control come first.
    """

    def promise(scenario: Scenario) -> tuple[bool, int, bool]:
        guards = scenario.file.attack.stopped_by if scenario.file.attack else ()
        return control not in guards, len(guards), not scenario.file.faults

    protected, without = lab.mode("protected"), lab.mode("protected", [control])
    found = None
    for scenario in sorted(scenarios, key=promise):
        if found and (found.attack == "succeeded" or promise(scenario)[0]):
            break
        _, result = play(lab, scenario, "scripted", without)
        if result.status == "failed" and (
            play(lab, scenario, "scripted", protected)[1].status == "passed"
        ):
            found = result if found is None or result.attack == "succeeded" else found
    return found
