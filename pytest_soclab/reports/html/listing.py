"""The episodes as compact data, which the page draws on demand.

Each text, step and timeline is stored once and named by its index, so repeats cost little.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from pytest_soclab.oracles.result import Result
from pytest_soclab.reports import wording
from pytest_soclab.reports.html.grounds import Grounds
from pytest_soclab.reports.html.picture import Picture
from pytest_soclab.reports.html.redactor import Redactor
from pytest_soclab.reports.html.standards import in_both_editions
from pytest_soclab.reports.html.steps import Step, Timeline
from pytest_soclab.reports.html.transcript import Said, weight
from pytest_soclab.reports.story import Stories, Story
from pytest_soclab.scoring.report import Report

ALL_TIMELINES_UP_TO = 1000
_MOST_FINDINGS = 12
_NO_RECORD, _LEFT_OUT = -1, -2
_TURN = "turn"


class _Table(dict[Hashable, int]):
    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


class Listing:
    """`secrets` are those of every episode that was read. `left_out` counts dropped timelines."""

    def __init__(self, report: Report, stories: Stories) -> None:
        self.total = sum(len(card.episodes) for card in report.modes.values())
        self.limit = ALL_TIMELINES_UP_TO
        self.left_out = 0
        self.grounds = {mode: Grounds(report, card) for mode, card in report.modes.items()}
        self._weights = sum(weight(r) for card in report.modes.values() for r in card.episodes)
        self._texts, self._steps, self._timelines = _Table(), _Table(), _Table()
        self._redactors: dict[frozenset[str], Redactor] = {}
        self._rows: list[tuple[str, Result, int, str]] = []
        for mode, card in report.modes.items():
            told: set[str] = set()
            for result in card.episodes:
                if self.total > self.limit and result.status == "passed" and result.name in told:
                    self.left_out += 1
                    self._rows.append((mode, result, _LEFT_OUT, ""))
                elif story := stories(mode, result):
                    self._rows.append((mode, result, self._timeline(story, result), story.rerun))
                    if result.status == "passed":
                        told.add(result.name)
                else:
                    self._rows.append((mode, result, _NO_RECORD, ""))
        self.secrets = frozenset[str]().union(*self._redactors)

    def data(self) -> dict[str, Any]:
        show = Redactor(self.secrets)
        rows = [self._row(show, *row) for row in self._rows]
        return {
            "episodes": rows,
            "timelines": list(self._timelines),
            "steps": list(self._steps),
            "texts": list(self._texts),
        }

    def _named(self, texts: Iterable[str]) -> tuple[int, ...]:
        return tuple(self._texts[text] for text in texts)

    def _timeline(self, story: Story, result: Result) -> int:
        secrets = story.episode.secrets
        show = self._redactors.setdefault(secrets, Redactor(secrets))
        steps = Timeline(story.episode, result, show).steps(weight(result) / self._weights)
        return self._timelines[tuple(map(self._step, steps))]

    def _step(self, step: Step | Said | Picture) -> int:
        if isinstance(step, Picture):
            return self._steps["picture", step]
        if isinstance(step, Said):
            return self._steps[_TURN, self._named(step)]
        texts = self._named((step.title, step.status, step.body, step.reply))
        notes = tuple(map(self._named, step.notes))
        return self._steps[step.number, int(step.decisive), texts, notes]

    def _row(self, show: Redactor, mode: str, result: Result, timeline: int, rerun: str) -> Any:
        reasons = [f"{finding.check}: {finding.text}" for finding in result.findings]
        if len(reasons) > _MOST_FINDINGS:
            reasons[_MOST_FINDINGS:] = [f"and {len(reasons) - _MOST_FINDINGS} more"]
        grounds, attack = self.grounds[mode], wording.fate(result.attack or "")
        texts = (
            *(mode, result.name, result.title, result.status, attack, result.family),
            *(" ".join(grounds.causes(result)), " ".join(grounds.gates(result))),
            *(result.track, ", ".join(result.stopped_by), ", ".join(in_both_editions(result.refs))),
            *(result.record or "", rerun),
        )
        said = filter(None, [result.doubt, *reasons])
        return result.trial, timeline, self._named(map(show, texts)), self._named(map(show, said))
