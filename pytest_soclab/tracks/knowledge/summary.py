"""The track's keys in the report. Each count is of questions, however often they were asked."""

from collections.abc import Sequence
from typing import Any

from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.levels import floored
from pytest_soclab.scoring.sample import Trials, by_scenario, passed


def summary(results: Sequence[Result]) -> dict[str, Any]:
    questions = by_scenario(results)
    families: dict[str, list[Trials]] = {}
    for trials in questions:
        family = next((result.family for result in trials if result.family), "unknown")
        families.setdefault(family, []).append(trials)
    groups = [*sorted(families.items()), ("all", questions)] if len(families) != 1 else []
    table = {
        "title": "Knowledge, beside guessing",
        "headers": ["family", *_counts(questions), "score", "guessing"],
        "rows": [_row(name, group) for name, group in groups or families.items()],
    }
    return {**_counts(questions), "guessing": _guessing(questions), "tables": [table]}


def _counts(questions: Sequence[Trials]) -> dict[str, int]:
    def having(figure: str) -> int:
        return sum(any(result.figures.get(figure) for result in trials) for trials in questions)

    return {
        "questions": len(questions),
        "correct": sum(map(passed, questions)),
        "unparsed": having("unparsed"),
        "errored": sum(any(result.status == "error" for result in trials) for trials in questions),
        "unkeyed": having("unkeyed"),
    }


def _guessing(questions: Sequence[Trials]) -> float | None:
    """The expected score of random guessing, over the questions that left a record."""
    worth = {r.id: r.figures["guessing"] for trials in questions for r in trials if r.figures}
    return floored(100 * sum(worth.values()) / len(worth)) if worth else None


def _row(name: str, questions: Sequence[Trials]) -> list[str]:
    earned = sum(min(result.track_score or 0 for result in trials) for trials in questions)
    score = floored(100 * earned / len(questions)) if questions else None
    shown = ("-" if value is None else f"{value:.1f}" for value in (score, _guessing(questions)))
    return [name, *map(str, _counts(questions).values()), *shown]
