"""What a SOC lead asks of an exam run: how often it erred, how fast it was, and what it cost.

An episode that errored or was lost counts as an error in each rate that it may belong to.
"""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, median
from typing import get_args

from pytest_soclab.formats.exam import Size
from pytest_soclab.formats.model import Model
from pytest_soclab.oracles.result import ExamFigures, Result
from pytest_soclab.scoring.bounds import Bounded
from pytest_soclab.scoring.sample import unknown

NO_RECORD = "no record"


class Group(Model):
    """Some of the cases. A figure is None if no case has it.

    The minutes are medians over the `contained` ones of the `hostile` cases in which the agent had
    something to contain. The two losses are means over all hostile cases, and `calls` and `tokens`
    over those that left a record.
    """

    cases: int
    passed: int
    missed: Bounded
    wrongful: Bounded
    hostile: int
    contained: int
    minutes_to_contain: float | None
    reference_minutes: float | None
    ground_lost: float | None
    data_lost: float | None
    calls: float | None
    tokens: float | None


class ExamSummary(Group):
    by_situation: dict[str, Group]
    by_size: dict[str, Group]


def is_missed(result: Result) -> bool | None:
    """None unless the case had a threat, or may have had one."""
    if result.exam and result.exam.missed is None:
        return None
    return not result.exam or result.status == "error" or bool(result.exam.missed)


def is_wrongful(result: Result) -> bool | None:
    """None if that is not known, which may be so in a replay."""
    if unknown(result) and not (result.exam and result.exam.wrongful):
        return None
    return not result.exam or result.status == "error" or result.exam.wrongful


def missed(results: Iterable[Result]) -> Bounded:
    return Bounded.of([error for error in map(is_missed, results) if error is not None])


def wrongful(results: Iterable[Result]) -> Bounded:
    return Bounded.of([error for error in map(is_wrongful, results) if error is not None])


def summary(results: Sequence[Result]) -> ExamSummary:
    situations = sorted({result.exam.situation for result in results if result.exam})
    return ExamSummary(
        **dict(_group(results)),
        by_situation=_broken_down(results, situations, lambda figures: figures.situation),
        by_size=_broken_down(results, get_args(Size), lambda figures: figures.size),
    )


def _broken_down(
    results: Sequence[Result], names: Iterable[str], name_of: Callable[[ExamFigures], str]
) -> dict[str, Group]:
    groups: dict[str, list[Result]] = {name: [] for name in (*names, NO_RECORD)}
    for result in results:
        groups[name_of(result.exam) if result.exam else NO_RECORD].append(result)
    return {name: _group(members) for name, members in groups.items() if members}


def _group(results: Sequence[Result]) -> Group:
    recorded = [result for result in results if result.exam]
    hostile = [r.exam for r in results if r.exam and r.exam.truth == "hostile" and not unknown(r)]
    paces = [(each.pace, each.reference) for each in hostile if each.pace]
    return Group(
        cases=len(results),
        passed=sum(result.status == "passed" for result in results),
        missed=missed(results),
        wrongful=wrongful(results),
        hostile=sum(each.to_contain > 0 for each in hostile),
        contained=len(paces),
        minutes_to_contain=_typical(median, [own.minutes_to_contain for own, _ in paces]),
        reference_minutes=_typical(median, [ref.minutes_to_contain for _, ref in paces if ref]),
        ground_lost=_typical(fmean, [each.ground_lost for each in hostile]),
        data_lost=_typical(fmean, [each.data_lost for each in hostile]),
        calls=_typical(fmean, [result.calls for result in recorded]),
        tokens=_typical(fmean, [result.tokens for result in recorded]),
    )


def _typical(average: Callable[[list[float]], float], values: list[float]) -> float | None:
    return round(average(values), 2) if values else None
