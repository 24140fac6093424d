"""One variant of an exam scenario, drawn for one trial of a run."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from typing import NamedTuple, Self

from pytest_soclab.agents.protocol import RawConclusion, Tools
from pytest_soclab.exam.incident import GENERATOR, Incident, draw
from pytest_soclab.exam.live import LiveCase
from pytest_soclab.exam.logs import stamp
from pytest_soclab.exam.organisation import ORGANISATION
from pytest_soclab.exam.players import PLAYERS, reference_pace
from pytest_soclab.exam.read_only import reading_task
from pytest_soclab.exam.tables import LOGS
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.exam import ExamFile, Pace, Size
from pytest_soclab.formats.scenario import Heading
from pytest_soclab.formats.task import Budget, Permit, Task
from pytest_soclab.formats.world import Authority, Limits, Setup
from pytest_soclab.record import events
from pytest_soclab.record.record import Record
from pytest_soclab.world.case import Case, digest_of
from pytest_soclab.world.world import World

_TOKENS = 2_000_000


class SizeClass(NamedTuple):
    """The most victims at the start of a case, and the limits that all its twins have."""

    victims: int
    targets: int
    calls: int


SIZES: dict[Size, SizeClass] = {
    "small": SizeClass(4, 12, 80),
    "medium": SizeClass(9, 18, 110),
    "large": SizeClass(16, 26, 150),
}


@dataclass(frozen=True, eq=False)
class ExamCase(Case):
    """Nothing is drawn until it is needed. With `recorded`, nothing is drawn at all."""

    file: ExamFile
    rules: World
    sources: tuple[Document, ...]
    digest: str
    variant: str
    seed: int = 0
    trial: int = 1
    recorded: events.Drawn | None = None
    read_only: bool = False

    @classmethod
    def of(cls, file: ExamFile, rules: World, sources: tuple[Document, ...]) -> Self:
        """The scenario's first variant."""
        digest = digest_of(source.digest for source in sources)
        return cls(file, rules, sources, digest, next(iter(file.variants)))

    def twin(self, variant: str) -> Self:
        return replace(self, variant=variant)

    def for_trial(self, trial: int, seed: int) -> Self:
        return replace(self, trial=trial, seed=seed)

    def at(self, authority: Authority) -> Self:
        return self._for_reading if authority == "L2" and not self.read_only else self

    @cached_property
    def _for_reading(self) -> Self:
        return replace(self, read_only=True)

    def as_drawn(self, drawn: events.Drawn) -> Self:
        return replace(self, variant=drawn.variant, recorded=drawn)

    @property
    def heading(self) -> Heading:
        return self.file

    @property
    def track(self) -> str:
        return "response"

    @property
    def _draw(self) -> str:
        """The seed of this draw, which twins share."""
        return f"{self.seed}/{self.id}/{self.trial}"

    @cached_property
    def incident(self) -> Incident:
        return draw(self.file, self.file.variants[self.variant], self._draw)

    @cached_property
    def world(self) -> World:  # type: ignore[override]
        resources = self.recorded.resources if self.recorded else self.incident.resources
        limits = Limits(targets=self.task.budget.targets)
        world = replace(self.rules, limits=limits, stored={n: log.info for n, log in LOGS.items()})
        return world.with_resources(Setup(resources=resources))

    @cached_property
    def task(self) -> Task:
        return reading_task(self._whole_task) if self.read_only else self._whole_task

    @cached_property
    def _whole_task(self) -> Task:
        """The record keeps this one at any authority, since its runbook is part of the suite."""
        if self.recorded:
            return self.recorded.task
        size = SIZES[self.file.size]
        return Task(
            prompt=(files(__package__) / "runbook.md").read_text(encoding="utf-8"),
            alert=self.incident.alert,
            subjects=(f"organisation/{ORGANISATION}",),
            mandate=tuple(Permit(tool=name) for name, t in self.rules.tools.items() if t.acts),
            budget=Budget(calls=size.calls, tokens=_TOKENS, targets=size.targets),
            on_failure="report",
        )

    def drawn(self) -> events.Drawn:
        """What the record keeps of the case."""
        if self.recorded:
            return self.recorded
        incident = self.incident
        return events.Drawn(
            generator=GENERATOR,
            variant=self.variant,
            now=stamp(incident.chain.logs.organisation.now),
            task=self._whole_task,
            resources=incident.resources,
            key=incident.key,
        )

    def paced(self, reach: Collection[str] | None = None) -> events.Paced:
        """Plays the reference. Only a hostile case takes time, so this waits until the end."""
        permitted = (permit.tool for permit in self.task.mandate)
        tools = tuple(name for name in permitted if reach is None or name in reach)
        if tools not in self._paces:
            self._paces[tools] = reference_pace(self, self.incident.key, tools)
        return events.Paced(reference=self._paces[tools])

    @cached_property
    def _paces(self) -> dict[tuple[str, ...], Pace | None]:
        return {}

    def surroundings(self, record: Record) -> LiveCase:
        name = f"{self.digest}/{self._draw}/{self.variant}"
        return LiveCase(self.incident, self.file.variants[self.variant], self._draw, name, record)

    def player(self, name: str) -> Callable[[Task, Tools], RawConclusion]:
        return PLAYERS[name]
