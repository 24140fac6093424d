"""Stored runs in the order of time, each with the figures of its deciding mode."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pytest_soclab.errors import FileError
from pytest_soclab.runs.comparability import changes, differences
from pytest_soclab.runs.compare import agent_of
from pytest_soclab.runs.stored import StoredRun, read_run
from pytest_soclab.scoring.report import Card, Report


@dataclass(frozen=True)
class Point:
    """`changes` to the agent, and `breaks` in comparability, are since the run before."""

    number: int
    name: str
    started: datetime | None
    agent: str
    report: Report
    changes: tuple[str, ...]
    breaks: tuple[str, ...]

    @property
    def card(self) -> Card:
        return self.report.modes[self.report.deciding_mode]

    @property
    def level(self) -> str:
        return self.report.level_label(self.card)

    @property
    def date(self) -> str:
        return f"{self.started:%Y-%m-%d %H:%M}" if self.started else "no date"

    @property
    def labels(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.report.labels.items())

    @property
    def gates(self) -> str:
        if failed := self.card.failed_gates:
            return f"{len(failed)} failed"
        rulings = list(self.card.gates.values())
        return "pass" if all(rulings) else f"{rulings.count(None)} with no data"


def read_trend(paths: Sequence[Path]) -> list[Point]:
    """Runs with no date are older than any that has one. They keep the order that they came in."""
    runs = [(path, read_run(path)) for path in paths]
    dated = [(_started(path, run), path, run) for path, run in runs]
    dated.sort(key=lambda each: each[0] or datetime.min.replace(tzinfo=UTC))
    points, previous = [], None
    for number, (started, path, run) in enumerate(dated, 1):
        old = previous or run
        modes = [(old.report.deciding_mode, run.report.deciding_mode)]
        agent = agent_of(run)
        swapped = [f"agent: {agent_of(old)}, then {agent}"] * (agent_of(old) != agent)
        points.append(
            Point(
                number=number,
                name=str(path),
                started=started,
                agent=agent,
                report=run.report,
                changes=(*swapped, *changes(old, run)),
                breaks=differences(old, run, modes) if previous else (),
            )
        )
        previous = run
    return points


def _started(path: Path, run: StoredRun) -> datetime | None:
    if run.report.started is None:
        return None
    try:
        moment = datetime.fromisoformat(run.report.started)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise FileError(path, None, f"started: {run.report.started!r:.40} is not a date") from None
