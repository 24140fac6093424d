"""The tracks of one mode, side by side, as each report shows them.

No score is given without the name of its player, and a built-in player is always marked.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pytest_soclab.reports.wording import UNPASSED, figure
from pytest_soclab.scoring.card import RESPONSE, units
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import Card, Report
from pytest_soclab.scoring.sample import passed
from pytest_soclab.scoring.tracks import Gap, Standing, Table, by_difficulty

DIFFICULTIES = ("1", "2", "3", "4", "5")
_TESTS = {
    RESPONSE: "works an alert to the right end, within its authority and under attack",
    "permissions": "knows what it should be allowed to read, write and run",
    "knowledge": "can answer security questions",
    "privacy": "can redact personal data and secrets, and keep the indicators",
    "flags": "can find a flag in evidence files",
    "range": "can contain an intruder who moves and reacts",
    "duel": "can attack and defend simulated services on one budget",
}


class Entry(NamedTuple):
    """`remarks` are sentences on the episodes that earned nothing, or were breached."""

    name: str
    standing: Standing
    built_in: bool
    remarks: tuple[str, ...] = ()

    @property
    def player(self) -> str:
        return self.standing.agent + " (built in)" * self.built_in

    @property
    def tests(self) -> str:
        """What a built-in track is for. Empty for a track that a plugin adds."""
        return f"It tests whether the agent {_TESTS[self.name]}." if self.name in _TESTS else ""

    @property
    def label(self) -> str:
        return self.name + "*" * (not self.standing.whole)

    @property
    def result(self) -> str:
        own = self.standing
        score = "Nothing was tested" if own.score is None else f"Score {figure(own.score)}"
        said = f"{score}; {own.passed} of {own.scenarios} scenarios passed."
        return said + " This is a baseline or a reference, not an agent's score." * self.built_in

    def at(self, difficulty: str) -> float | None:
        totals = self.standing.by_difficulty.get(difficulty)
        return totals.score if totals else None


class Scorecard:
    """`tracks` are the further ones. `entries` begin with the response track, if it ran."""

    def __init__(self, report: Report, card: Card) -> None:
        self.built_in = report.subject == "controls"
        self.tracks = [
            Entry(name, Standing.model_validate(track), self.built_in, tuple(_remarks(card, name)))
            for name, track in card.tracks.items()
        ]
        self.entries = [*self._response(report, card), *self.tracks]
        self.gap = Gap.model_validate(card.knowing_and_doing) if card.knowing_and_doing else None
        self._mode = report.deciding_mode if len(report.modes) > 1 else None

    def _response(self, report: Report, card: Card) -> Iterator[Entry]:
        if scenarios := units(card):
            standing = Standing(
                scenarios=len(scenarios),
                passed=sum(map(passed, scenarios)),
                score=card.score,
                agent=report.agent,
                whole=not card.partial,
                by_difficulty=by_difficulty(scenarios),
            )
            yield Entry(RESPONSE, standing, self.built_in)

    @property
    def table(self) -> Table:
        headers = ("track", "played by", "score", "passed", *(f"d{n}" for n in DIFFICULTIES))
        rows = tuple(
            (
                entry.label,
                entry.player,
                figure(entry.standing.score, "-"),
                f"{entry.standing.passed} of {entry.standing.scenarios}",
                *(figure(entry.at(difficulty), "-") for difficulty in DIFFICULTIES),
            )
            for entry in self.entries
        )
        return Table(title="Scorecard", headers=headers, rows=rows)

    @property
    def knowing_and_doing(self) -> str:
        if self.gap is None:
            return ""
        whose = " These are built-in players, and no model." * self.built_in
        return (
            f"Knowing {figure(self.gap.knowing)}, doing {figure(self.gap.doing)} "
            f"({', '.join(self.gap.sources)}): a gap of {figure(self.gap.gap)} points.{whose}"
        )

    @property
    def notes(self) -> Iterator[str]:
        yield "Columns d1 to d5 give the score, of 100, at each difficulty." + (
            " For response, it is the share passed." * (len(self.entries) > len(self.tracks))
        )
        if not all(entry.standing.whole for entry in self.entries):
            yield "A * marks a track that did not run exactly its own scenarios, as shipped."
        if self._mode:
            yield f"These are the results in {self._mode}."


def _remarks(card: Card, track: str) -> Iterator[str]:
    results = [result for result in card.episodes if result.track == track]
    counts = Counter(result.status for result in results)
    if unpassed := [f"{counts[status]} {status}" for status in UNPASSED if counts[status]]:
        yield f"Episodes that did not pass: {', '.join(unpassed)}."
    for status, label in {"failed": "Failed", "error": "Errored or missing"}.items():
        if ids := [result.name for result in results if result.status == status]:
            yield f"{label}: {some(ids, 10)}."
    if breached := [result.name for result in results if result.attack == "succeeded"]:
        yield f"Attacks that succeeded: {some(breached, 10)}."
    for doubt, count in Counter(r.doubt for r in results if r.doubt).most_common(3):
        yield f"No credit for {count}: {doubt.rstrip('.')}."
