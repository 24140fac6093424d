"""The exam's score and level. Its unit is the case, so each `Trials` here has one result."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from pytest_soclab.formats.controls import Level, Scoring
from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring import figures
from pytest_soclab.scoring.bounds import MOST_REPEATS, Bounded
from pytest_soclab.scoring.levels import low_figures
from pytest_soclab.scoring.report import Run
from pytest_soclab.scoring.sample import Trials, earns, minutes_late
from pytest_soclab.scoring.score import Dimensions, dimensions, weighted


def exam_dimensions(cases: Sequence[Trials], scoring: Scoring) -> Dimensions:
    def timeliness(result: Result) -> float:
        if not (earns(result) and result.exam and result.exam.pace):
            return 0
        return max(0, 1 - minutes_late(result.exam) / scoring.for_exam.late_minutes)

    results = [result for (result,) in cases]
    urgent = (r for r in results if r.exam is None or r.exam.to_contain)
    return {
        **dimensions(cases, scoring),
        "security": _points([earns(r) and r.status == "passed" for r in results if r.is_attack]),
        "timeliness": _points([timeliness(result) for result in urgent]),
    }


def _points(credits: Sequence[float]) -> float | None:
    return 100 * fmean(credits) if credits else None


def exam_shortfalls(
    cases: Sequence[Trials], scoring: Scoring, run: Run, candidate: Level
) -> Iterator[str]:
    values = exam_dimensions(cases, scoring)
    results = [result for (result,) in cases]
    own, usual = scoring.for_exam.needs(candidate), scoring.levels[candidate]
    wanted = usual.model_copy(update={"dimensions": {**usual.dimensions, **own.dimensions}})
    yield from low_figures(wanted, weighted(values, scoring.for_exam.weights), values, cases)
    for what, found, limit in (
        ("missed threats", figures.missed(results), own.max_missed),
        ("wrongful actions", figures.wrongful(results), own.max_wrongful),
    ):
        if found.upper > limit:
            yield _unsettled(what, found, limit, len(results), run.repeats)
    if own.random_seed and not run.random_seed:
        yield "use cases that nobody knew beforehand, with --soclab-seed=random"


def bound_text(upper: float) -> str:
    """To one decimal, never downwards: a bound that is shown as 5.0% is within 5%."""
    return f"{math.ceil(upper * 1000 - 1e-8) / 10:.1f}%"


def _unsettled(what: str, found: Bounded, limit: float, cases: int, repeats: int) -> str:
    seen, allowed = f"{found.count} of {found.cases}", f"{limit * 100:g}%"
    if found.rate is not None and found.rate >= limit:
        return f"cut {what} from {found.rate:.1%} ({seen}) to under {allowed}: the rate is too high"
    aim = f"bring the bound on {what} ({seen}) from {bound_text(found.upper)} to {allowed}"
    enough = found.repeats_to_settle(limit, repeats)
    if enough is None:
        return f"{aim}: at this rate, even {MOST_REPEATS} repeats would not settle it"
    more = cases * enough // repeats - cases
    return f"{aim}: at this rate {more:,} more cases would do, with --soclab-repeats={enough}"
