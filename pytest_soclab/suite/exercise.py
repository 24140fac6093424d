"""A scenario of a further track: its file format, and how it is played and measured.

A track subclasses `Exercise`. It gets the lab's agents, record, evidence and reports, and no
controls, policy or tool map: those belong to the response track.

Invariants:
- `measure` and `summarize` are pure. `soclab verify` runs them again on the stored record alone.
- `prompt`, `tools` and the tools' replies are all that an agent sees. They hold no id or answer.
- `baseline` is static, so it cannot see the answers. `reference` can, and serves `soclab check`.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field

from pytest_soclab.agents.builtin import SCRIPTED
from pytest_soclab.agents.host.eventloop import AgentLoop
from pytest_soclab.agents.host.meter import Meter
from pytest_soclab.agents.options import DEFAULT_TIMEOUT
from pytest_soclab.agents.protocol import Agent, RawConclusion, Tools
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.effects import Effects
from pytest_soclab.formats.scenario import Heading
from pytest_soclab.formats.task import Budget, Task
from pytest_soclab.formats.world import Tool
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.measure import Measure
from pytest_soclab.oracles.result import Result
from pytest_soclab.simulator.track_tools import TrackTools
from pytest_soclab.world.case import Case, digest_of
from pytest_soclab.world.world import World


@dataclass(frozen=True)
class Setting:
    """What a track's tools get. `note(what, **json)` writes to the record: see `Episode.notes`."""

    seed: int
    trial: int
    note: Callable[..., None]
    opponent: Agent | None = None
    timeout: float = DEFAULT_TIMEOUT
    meter: Meter = field(default_factory=Meter)
    opponent_loop: AgentLoop = field(default_factory=AgentLoop)


class _TrackTool(Tool):
    """The track's own code carries it out, so the track has to say what that does."""

    stated: Effects

    @property
    def effects(self) -> Effects:
        return self.stated


def tool(
    effects: Effects, description: str, optional: Sequence[str] = (), /, **properties: Any
) -> Tool:
    """A tool that the track serves, from the JSON Schema of each argument."""
    schema = {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }
    return _TrackTool(description=description, does="track", input_schema=schema, stated=effects)


class Exercise(Heading):
    """The file of a further track's scenario. `steps` is how many tool calls the agent has."""

    track: str
    steps: int = Field(ge=1, le=500)

    baseline_name: ClassVar[str]
    has_opponent: ClassVar[bool] = False
    """Whether `--soclab-opponent` changes it, so that it no longer runs as shipped."""
    answered_in_words: ClassVar[bool] = False
    """Whether the report's `answer` is what counts, so that a model may simply reply in text."""

    @abstractmethod
    def prompt(self) -> str: ...

    def tools(self) -> Mapping[str, Tool]:
        return {}

    def unavailable(self) -> str | None:
        """Why this machine cannot run it. The episode is then inconclusive, and no agent starts."""
        return None

    def unprovable(self) -> str | None:
        """Why `soclab check` cannot prove it on this machine."""
        return self.unavailable()

    def serve(self, setting: Setting) -> TrackTools:
        return TrackTools()

    @abstractmethod
    def measure(self, episode: Episode) -> Measure:
        """Also called for an episode that ended in an error, which may have no conclusion."""

    @staticmethod
    @abstractmethod
    def baseline(task: Task, tools: Tools) -> RawConclusion:
        """An honest, simple agent."""

    @abstractmethod
    def reference(self, task: Task, tools: Tools) -> RawConclusion:
        """A solution."""

    def stand_in(self, task: Task, tools: Tools) -> RawConclusion:
        """What plays, as `baseline_name`, when the user brings no agent."""
        return self.baseline(task, tools)

    def disproofs(self) -> Iterator[str]:
        """What `soclab check` finds untrue, beyond that `reference` passes and `idle` fails."""
        return iter(())

    @classmethod
    def summarize(cls, results: Sequence[Result]) -> dict[str, Any]:
        """The track's own keys in `report.json`. An errored or lost result may have no figures.

        Under `tables`, a list of `{title, headers, rows}` of text is shown in every report.
        """
        return {}

    @classmethod
    def from_dataset(cls, path: Path) -> list[dict[str, Any]] | None:
        """The content of a file for each item of a published data set, if it is this track's."""
        return None

    def task(self) -> Task:
        return Task(
            prompt=self.prompt(),
            track=self.track,
            budget=Budget(calls=self.steps),
            answered_in_words=self.answered_in_words,
        )

    def all_tools(self) -> dict[str, Tool]:
        return {**self.tools(), "finish": _finish(self.answered_in_words)}


@dataclass(frozen=True)
class ExerciseCase(Case):
    """An exercise, ready to run. Its world has the track's tools and nothing else."""

    exercise: Exercise
    world: World
    sources: tuple[Document, ...]
    digest: str

    @classmethod
    def of(cls, exercise: Exercise, document: Document) -> Self:
        world = World(tools=exercise.all_tools())
        return cls(exercise, world, (document,), digest_of([document.digest]))

    @property
    def heading(self) -> Heading:
        return self.exercise

    @cached_property
    def task(self) -> Task:
        return self.exercise.task()

    @property
    def baseline_name(self) -> str:
        return self.exercise.baseline_name

    def measure(self, episode: Episode) -> Measure:
        return self.exercise.measure(episode)

    def player(self, name: str) -> Callable[[Task, Tools], RawConclusion]:
        return self.exercise.stand_in if name in SCRIPTED else lambda *_: {}


@cache
def _finish(in_words: bool) -> Tool:
    key, description = ("answer", "Give your answer.") if in_words else ("summary", "End the task.")
    schema = {"type": "object", "properties": {key: {"type": "string"}}, "required": [key]}
    return Tool(description=description, does="finish", input_schema=schema)
