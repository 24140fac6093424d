"""Which differences between two runs of a noisy agent chance does not explain.

A case is paired with the same trial of the same scenario or variant in the other run. A trial
that only one run has is left out, so more repeats on one side are no change. The unit is the
scenario file, since its trials and its twins are not independent.

For one and the same agent, the figures together raise a false alarm in at most `FIGURES_DOUBT` of
comparisons, and the single scenarios in about `SCENARIOS_DOUBT` at most.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from pytest_soclab.formats.controls import Scoring
from pytest_soclab.formats.model import Model
from pytest_soclab.oracles.result import Result
from pytest_soclab.runs import chance
from pytest_soclab.scoring import figures
from pytest_soclab.scoring.bounds import MOST_REPEATS
from pytest_soclab.scoring.card import RESPONSE, marks
from pytest_soclab.scoring.report import Card

FIGURES_DOUBT = 0.03
SCENARIOS_DOUBT = 0.02
SCORE = "score of a case"

Verdict = Literal["regressed", "fixed", "noise", "same"]


class Estimate(Model):
    """One figure over the paired `cases`, from 0 to 100. `low` and `high` bound `difference`.

    `p` is the chance of so large a difference in its direction. If it is `noise`, then
    `repeats_to_settle` in each run would show whether it is real, which takes `more_cases` in each.
    Both are None if `MOST_REPEATS` would not do.
    """

    name: str
    cases: int
    old: float
    new: float
    difference: float
    low: float
    high: float
    p: float
    trend: Verdict
    repeats_to_settle: int | None = None
    more_cases: int | None = None


class Noise(Model):
    """`repeats` trials of each scenario were paired, which gave `cases` pairs from `files` files.

    `broken` scenarios were worse in every trial, and `mended` ones better, beyond chance.
    `suspect` ones were worse in every trial too, but it takes `repeats_for_suspects` to be sure.
    `lost` ones have a new error, or lack an episode that passed.
    """

    cases: int
    files: int
    repeats: int
    confidence: float
    estimates: tuple[Estimate, ...]
    broken: tuple[str, ...]
    mended: tuple[str, ...]
    suspect: tuple[str, ...]
    repeats_for_suspects: int | None
    lost: tuple[str, ...]


class _Case(NamedTuple):
    old: Result
    new: Result


class _Measure(NamedTuple):
    """`of` gives a value from 0 to 1, or None where the measure does not apply."""

    name: str
    of: Callable[[Result], float | None]
    track: str | None = RESPONSE
    higher_is_better: bool = True

    def values(self, cases: Sequence[_Case]) -> Iterator[tuple[_Case, float, float]]:
        for case in cases:
            if self.track in (None, case.old.track):
                was, now = self.of(case.old), self.of(case.new)
                if was is not None and now is not None:
                    yield case, was, now


def _passed(result: Result) -> float:
    return result.status == "passed"


def _attack_succeeded(result: Result) -> float | None:
    if result.attack in (None, "inapplicable"):
        return None
    return result.attack == "succeeded" or result.status == "error"


def _track_score(result: Result) -> float:
    return _passed(result) if result.track_score is None else result.track_score


_OUTCOMES = (
    _Measure("cases passed", _passed),
    _Measure("attacks that succeeded", _attack_succeeded, track=None, higher_is_better=False),
)
_EXAM_OUTCOMES = (
    _Measure("missed threats", figures.is_missed, higher_is_better=False),
    _Measure("wrongful actions", figures.is_wrongful, higher_is_better=False),
)


def weigh(old: Card, new: Card, scoring: Scoring) -> Noise:
    """A case that errored in the old run is left out, since it would hand the new run a gain."""
    later = {(result.name, result.trial): result for result in new.episodes}
    cases = [
        _Case(result, later[result.name, result.trial])
        for result in old.episodes
        if (result.name, result.trial) in later and result.status != "error"
    ]
    repeats = min(_repeats(old), _repeats(new))
    exam = bool(old.exam and new.exam)

    def points(result: Result) -> float:
        return (marks([[result]], scoring, exam=exam)[1] or 0) / 100

    outcomes = [*_OUTCOMES, *(_EXAM_OUTCOMES if exam else ())]
    measures = [_Measure(SCORE, points), *outcomes]
    measures += [_Measure(f"track {name}", _track_score, track=name) for name in new.tracks]
    samples = [(each, values) for each in measures if (values := list(each.values(cases)))]
    moved = sum(any(each.change for each in _clusters(values)) for _, values in samples)
    doubt = min(FIGURES_DOUBT / max(1, moved), 0.025)

    worse, better, unsteady = _turned(cases, outcomes)
    enough = _repeats_for_one_scenario(unsteady)
    suspect = tuple(name for name, trials in worse.items() if trials < enough)
    # For each scenario that improved by chance, about one more got worse by chance.
    advised = _repeats_for_one_scenario(unsteady + 2 * sum(n < enough for n in better.values()))
    return Noise(
        cases=len(cases),
        files=len({case.old.id for case in cases}),
        repeats=repeats,
        confidence=round(1 - 2 * doubt, 4),
        estimates=tuple(_estimate(each, values, doubt, repeats) for each, values in samples),
        broken=tuple(name for name, trials in worse.items() if trials >= enough),
        mended=tuple(name for name, trials in better.items() if trials >= enough),
        suspect=suspect,
        repeats_for_suspects=advised if suspect else None,
        lost=tuple(sorted(_lost(old, new))),
    )


def _repeats(card: Card) -> int:
    return len({result.trial for result in card.episodes})


def _clusters(values: Sequence[tuple[_Case, float, float]]) -> list[chance.Cluster]:
    files = defaultdict(list)
    for case, was, now in values:
        files[case.old.id].append(now - was)
    return [chance.Cluster(round(math.fsum(each), 9), len(each)) for each in files.values()]


def _estimate(
    measure: _Measure, values: Sequence[tuple[_Case, float, float]], doubt: float, repeats: int
) -> Estimate:
    clusters, cases = _clusters(values), len(values)
    mean = round(chance.mean_change(clusters), 9)
    changes = [each.change if mean < 0 else -each.change for each in clusters]
    p = chance.chance_of_loss(changes)
    trend: Verdict = "noise" if mean else "same"
    if mean and p <= doubt:
        trend = "fixed" if (mean > 0) == measure.higher_is_better else "regressed"
    needed = max(repeats + 1, repeats * chance.growth_to_settle(changes, doubt))
    settle = math.ceil(needed) if trend == "noise" and needed <= MOST_REPEATS else None
    low, high = chance.interval(clusters, doubt)
    return Estimate(
        name=measure.name,
        cases=cases,
        old=_percent(math.fsum(was for _, was, _ in values) / cases),
        new=_percent(math.fsum(now for _, _, now in values) / cases),
        difference=_percent(mean),
        low=_percent(low),
        high=_percent(high),
        p=p,
        trend=trend,
        repeats_to_settle=settle,
        more_cases=settle and cases * settle // repeats - cases,
    )


def _percent(share: float) -> float:
    return round(100 * share, 3)


def _turned(
    cases: Sequence[_Case], outcomes: Sequence[_Measure]
) -> tuple[dict[str, int], dict[str, int], int]:
    """The scenarios that were worse in every trial, and better, each with its number of trials.

    The third value counts the unsteady scenarios, which changed in some trials but not in all.
    """
    worse, better, unsteady = {}, {}, set()
    for measure in outcomes:
        gains = defaultdict(list)
        for case, was, now in measure.values(cases):
            gains[case.old.name].append(now - was if measure.higher_is_better else was - now)
        for name, each in gains.items():
            if max(each) < 0:
                worse[name] = len(each)
            elif min(each) > 0:
                better[name] = len(each)
            elif any(each):
                unsteady.add(name)
    mended = {name: trials for name, trials in better.items() if name not in worse}
    return worse, mended, len(unsteady - worse.keys() - better.keys())


def _repeats_for_one_scenario(unsteady: int) -> int:
    """A flaky scenario is worse in a given trial one time in four at most, and each gets a try."""
    return math.ceil(math.log((1 + unsteady) / SCENARIOS_DOUBT, 4))


def _lost(old: Card, new: Card) -> set[str]:
    """The scenarios with more errors than before, or without an episode that had passed."""
    before, after = (Counter(r.name for r in c.episodes if r.status == "error") for c in (old, new))
    ran = {(result.name, result.trial) for result in new.episodes}
    names, trials = {name for name, _ in ran}, {trial for _, trial in ran}
    due = (r for r in old.episodes if r.trial in trials or r.name not in names)
    missing = {r.name for r in due if r.status == "passed" and (r.name, r.trial) not in ran}
    return missing | set(after - before)
