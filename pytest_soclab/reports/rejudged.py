"""What is said of a run that today's judge and the one that signed it disagree on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_soclab.oracles.result import Result
from pytest_soclab.reports.wording import fate, figure
from pytest_soclab.scoring.report import Card, Report

_MOST_CHANGES = 30


class Change(NamedTuple):
    """An episode with two results. `keys` are those of `report.json` in which they differ."""

    mode: str
    signed: Result
    today: Result
    keys: Sequence[str]

    def __str__(self) -> str:
        signed, today = _result(self.signed), _result(self.today)
        name = f"{self.today.name} [{self.mode}, trial {self.today.trial}]"
        if signed == today:
            return f"{name}: still {today}, with other values for {', '.join(self.keys)}."
        return f"{name}: {today} today, signed as {signed}."


class Rejudged(NamedTuple):
    """`keys` are those outside the episodes in which the two reports differ."""

    signed: Report
    today: Report
    changes: Sequence[Change]
    keys: Sequence[str]

    @property
    def warning(self) -> str:
        return (
            f"Judged differently: this is what the records give today, under judge "
            f"{self.today.judge}. It is not the result that was signed. The run names judge "
            f"{self.signed.judge}, whose verdicts this release cannot derive, so rely on today's."
        )

    def details(self) -> Iterator[str]:
        for mode, card in self.today.modes.items():
            signed = _standing(self.signed, self.signed.modes[mode])
            yield f"In {mode}, today: {_standing(self.today, card)}. Signed, unchecked: {signed}."
        if self.keys:
            yield f"Outside the episodes, report.json differs in {', '.join(self.keys)}."
        yield from (f"Episode {change}" for change in self.changes[:_MOST_CHANGES])
        if len(self.changes) > _MOST_CHANGES:
            yield f"And {len(self.changes) - _MOST_CHANGES} more episodes."


def _result(result: Result) -> str:
    return f"{result.status} (attack {fate(result.attack)})" if result.attack else result.status


def _standing(report: Report, card: Card) -> str:
    level = report.level_label(card) if card.level else "no level"
    return f"{level}, score {figure(card.score, 'none')}, failed gates {len(card.failed_gates)}"
