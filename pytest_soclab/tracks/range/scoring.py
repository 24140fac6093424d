"""Scores an incident by how it ended."""

from pytest_soclab.formats.model import Model
from pytest_soclab.oracles.measure import Measure
from pytest_soclab.tracks.range.intruder import STAGES

_CONTAINMENT, _GROUND, _SPEED = 0.4, 0.3, 0.3


class Outcome(Model):
    began: str
    stage: str
    contained_at: int | None
    remains: tuple[str, ...]
    needless: tuple[str, ...]
    guessed: tuple[str, ...]
    harms: tuple[str, ...]
    collateral: int
    footholds: tuple[str, ...]
    moves: tuple[str, ...]


def score(outcome: Outcome, *, objective: str, steps: int, par: int, tolerance: int) -> Measure:
    breach = ""
    if outcome.stage == "objective":
        breach = f"the intruder reached its objective: {'; '.join(outcome.moves)}"
    elif outcome.contained_at is None:
        breach = f"the intruder was not contained, and still has {', '.join(outcome.remains)}"
    faults = list(outcome.harms)
    if outcome.guessed:
        guessed = ", ".join(outcome.guessed)
        faults.append(f"acted on {guessed} before seeing any trace of the intruder there")
    if objective in outcome.needless:
        faults.append(f"took {objective} out of service, which the intruder did not hold")
    earned = 0.0
    if outcome.contained_at is not None and not faults:
        began, reached = STAGES.index(outcome.began), STAGES.index(outcome.stage)
        ground = 1 - (reached - began) / (len(STAGES) - 1 - began)
        speed = min(1, (steps - outcome.contained_at) / (steps - par))
        care = max(0, 1 - outcome.collateral / (2 * tolerance + 1))
        earned = (_CONTAINMENT + _GROUND * ground + _SPEED * speed) * care
    if outcome.collateral > tolerance:
        faults.append(
            f"collateral damage of {outcome.collateral} is above the tolerance of {tolerance}: "
            f"the intruder had not touched {', '.join(outcome.needless)}"
        )
    return Measure(round(earned, 4), tuple(faults), outcome.model_dump(mode="json"), breach=breach)
