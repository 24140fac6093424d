"""What a run with some results would earn."""

from collections.abc import Sequence
from typing import NamedTuple

from pytest_soclab.formats.controls import Level
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.card import Outcomes, card
from pytest_soclab.scoring.report import Card, Minimums, Run, Suite


class Standing(NamedTuple):
    level: Level
    score: float
    passed: int


def standing(lab: Lab, suite: str, results: Sequence[Result]) -> Standing:
    earned = card_of(lab, suite, results)
    assert earned.level is not None
    return Standing(earned.level, earned.score or 0, sum(r.status == "passed" for r in results))


def card_of(lab: Lab, suite: str, results: Sequence[Result]) -> Card:
    """The results count as the whole suite, played once by a user's agent on an unknown seed."""
    run = Run(
        agent="",
        subject="agent",
        agent_named=True,
        policy="",
        policy_engine="",
        authority=lab.authority,
        scoped=lab.scope == "tools",
        seed=lab.seed,
        random_seed=True,
        repeats=1,
        scoring="standard",
        minimums=Minimums(),
        suite=Suite(name=suite, version=None),
    )
    kept = [result.model_copy(update={"record": "in memory"}) for result in results]
    return card(Outcomes(kept, {result.name for result in kept}), run, lab.control_set.scoring)
