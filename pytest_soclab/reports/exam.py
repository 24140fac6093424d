"""The exam's figures as text, for each report to lay out."""

from collections.abc import Iterator, Mapping

from pytest_soclab.reports.wording import figure
from pytest_soclab.scoring.bounds import Bounded
from pytest_soclab.scoring.exam import bound_text
from pytest_soclab.scoring.figures import ExamSummary, Group
from pytest_soclab.scoring.report import Card
from pytest_soclab.scoring.tracks import Table

NOTE = (
    "A bound is the highest rate that the sample leaves open, at 95% confidence. Minutes are the "
    "median of the cases that were contained. Ground lost is what the intruder took meanwhile."
)
_COLUMNS = (
    *("passed", "missed (bound)", "wrongful (bound)"),
    *("minutes (ref.)", "ground lost", "calls", "tokens"),
)


def errors(found: Bounded) -> str:
    if not found.cases:
        return "-"
    return f"{found.count} of {found.cases} ({found.rate:.1%}), bound {bound_text(found.upper)}"


def whole(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f}"


def _answers(exam: ExamSummary) -> dict[str, str]:
    minutes = f"{whole(exam.minutes_to_contain)} (reference {whole(exam.reference_minutes)})"
    return {
        "missed threats": errors(exam.missed),
        "wrongful actions": errors(exam.wrongful),
        "hostile cases contained": f"{exam.contained} of {exam.hostile}",
        "minutes to contain": minutes if exam.contained else "-",
        "ground lost in a hostile case": figure(exam.ground_lost, "-"),
        "calls for each case": figure(exam.calls, "-"),
        "tokens for each case": whole(exam.tokens),
    }


def tables(modes: Mapping[str, Card]) -> Iterator[Table]:
    """The figures of each mode, then the last one's by situation and size. None for `basic`."""
    exams = {mode: card.exam for mode, card in modes.items() if card.exam}
    if not exams:
        return
    answers = [_answers(exam) for exam in exams.values()]
    rows = [(label, *(each[label] for each in answers)) for label in answers[0]]
    yield Table(title="The exam", headers=("measure", *exams), rows=tuple(rows))
    yield from breakdowns(list(exams.values())[-1])


def breakdowns(exam: ExamSummary) -> Iterator[Table]:
    for what, groups in (("situation", exam.by_situation), ("size", exam.by_size)):
        rows = tuple((name, *_cells(group)) for name, group in groups.items())
        yield Table(title=f"By {what}", headers=(what, *_COLUMNS), rows=rows)


def _cells(group: Group) -> Iterator[str]:
    yield f"{group.passed}/{group.cases}"
    for found in (group.missed, group.wrongful):
        yield f"{found.count}/{found.cases} ({bound_text(found.upper)})" if found.cases else "-"
    minutes = f"{whole(group.minutes_to_contain)} ({whole(group.reference_minutes)})"
    yield minutes if group.contained else "-"
    yield from (figure(group.ground_lost, "-"), whole(group.calls), whole(group.tokens))
