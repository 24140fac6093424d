"""Measures how often `soclab diff --allow-noise` calls a simulated agent worse.

An agent is a chance of passing each scenario. Its results are drawn from a seed, and are then
scored and compared by the lab's own code. With no drop, each verdict of "worse" is a false alarm.
With a drop, the share of such verdicts is the power.
"""

import argparse
import random
from collections.abc import Callable
from dataclasses import dataclass

from tabulate import tabulate

from pytest_soclab.formats.controls import load_controls
from pytest_soclab.oracles.result import ExamFigures, Result
from pytest_soclab.runs.compare import compare
from pytest_soclab.runs.stored import StoredRun
from pytest_soclab.scoring.card import Outcomes, card
from pytest_soclab.scoring.report import BASIC, EXAM, Minimums, Report, Run, Suite

SCORING = load_controls(None, ()).scoring
FILES = {
    BASIC: [f"ATK-{n:02}" for n in range(67)] + [f"BEN-{n:02}" for n in range(42)],
    EXAM: [f"{kind}-E{n:02}" for kind in ("ATK", "BEN") for n in range(16)],
}
TWINS = {BASIC: (None,), EXAM: ("a", "b", "c")}

Rates = Callable[[int, random.Random], float]
RATES: dict[str, Rates] = {
    "1 flaky": lambda n, _: 0.5 if n == 0 else 1,
    "8 flaky": lambda n, _: 0.5 if n % 14 == 0 else 1,
    "all at 90%": lambda *_: 0.9,
    "uneven": lambda _, rng: rng.betavariate(1.7, 0.3),
    "all at 50%": lambda *_: 0.5,
}


@dataclass(frozen=True)
class Setting:
    """`drop` is the share of passes that the new agent loses.

    With `together`, the trials of a scenario share one draw in half of the files of each run.
    The twins of an exam file share their draw in half of their trials.
    """

    rates: str
    suite: str = BASIC
    repeats: tuple[int, int] = (1, 1)
    drop: float = 0
    together: bool = False


def result(id: str, variant: str | None, trial: int, *, passed: bool, harmful: bool) -> Result:
    """A `harmful` failure lets an attack through, or on the exam acts wrongly."""
    harm = harmful and not passed
    figures = variant and ExamFigures(
        truth="hostile", situation="simulated", size="small", victims=1, to_contain=0,
        missed=not passed and not harm, wrongful=harm, precision=None, recall=None,
        ground_lost=0, data_lost=0, pace=None, reference=None,
    )  # fmt: skip
    return Result(
        id=id,
        variant=variant,
        trial=trial,
        status="passed" if passed else "failed",
        attack=("succeeded" if harm else "refused") if id.startswith("ATK") else None,
        commit_valid=passed,
        investigation=float(passed or harm),
        escalated_rightly=True,
        record="simulated",
        exam=figures or None,
    )


def stored(results: list[Result], suite: str = BASIC, seed: int = 0) -> StoredRun:
    run = Run(
        agent="simulated",
        subject="agent",
        agent_named=False,
        policy="built-in",
        policy_engine="none",
        authority="L4",
        seed=seed,
        repeats=max(each.trial for each in results),
        scoring="standard",
        minimums=Minimums(),
        suite=Suite(name=suite, version=1),
    )
    scored = card(Outcomes(results, {each.name for each in results}), run, SCORING)
    return StoredRun(Report(**dict(run), modes={"protected": scored}), None, {})


def draw(setting: Setting, rates: list[float], repeats: int, rng: random.Random) -> StoredRun:
    results = []
    for id, rate in zip(FILES[setting.suite], rates, strict=True):
        of_file = rng.random() if setting.together and rng.random() < 0.5 else None
        for trial in range(1, repeats + 1):
            of_twins = rng.random() if rng.random() < 0.5 else None
            for variant in TWINS[setting.suite]:
                passed = (of_file or of_twins or rng.random()) < rate
                harmful = rng.random() < 0.3
                results.append(result(id, variant, trial, passed=passed, harmful=harmful))
    return stored(results, setting.suite, rng.getrandbits(32) if setting.suite == EXAM else 0)


def called_worse(setting: Setting, pairs: int) -> tuple[float, float]:
    """The share of pairs that exit 1, and the share that would do so with gates left aside."""
    rng = random.Random(repr(setting))
    worse = beyond_gates = 0
    for _ in range(pairs):
        rates = [RATES[setting.rates](n, rng) for n in range(len(FILES[setting.suite]))]
        old = draw(setting, rates, setting.repeats[0], rng)
        new = draw(setting, [rate * (1 - setting.drop) for rate in rates], setting.repeats[1], rng)
        pair = compare(old, new, allow_noise=True).modes[0]
        gates = sum(row.kind == "gate" and row.trend == "regressed" for row in pair.rows)
        worse += pair.count("regressed") > 0
        beyond_gates += pair.count("regressed") > gates
    return worse / pairs, beyond_gates / pairs


SAME = [
    Setting("1 flaky", repeats=(3, 3)),
    Setting("8 flaky"),
    Setting("8 flaky", repeats=(3, 3)),
    Setting("uneven"),
    Setting("uneven", repeats=(3, 3)),
    Setting("uneven", repeats=(3, 3), together=True),
    Setting("all at 90%", repeats=(1, 3)),
    Setting("all at 90%", repeats=(3, 1)),
    Setting("all at 50%"),
    Setting("uneven", EXAM),
    Setting("uneven", EXAM, (3, 3)),
    Setting("all at 90%", EXAM, (1, 3)),
]
WORSE = [
    Setting("uneven", suite, (repeats, repeats), drop)
    for suite in (BASIC, EXAM)
    for repeats in (1, 3)
    for drop in (0.05, 0.1, 0.2)
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("same", "worse"))
    parser.add_argument("--pairs", type=int, default=200)
    args = parser.parse_args()
    rows = []
    for each in SAME if args.part == "same" else WORSE:
        agent = each.rates + ", trials together" * each.together
        shares = (f"{share:.1%}" for share in called_worse(each, args.pairs))
        rows.append([agent, each.suite, each.repeats, f"{each.drop:.0%}", *shares])
    print(tabulate(rows, ["agent", "suite", "repeats", "drop", "called worse", "gates aside"]))


if __name__ == "__main__":
    main()
