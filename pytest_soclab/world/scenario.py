"""A scenario joined to its world, ready to run."""

import hashlib
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from pytest_soclab.scenario.conditions import lookup
from pytest_soclab.scenario.scenario import ScenarioFile
from pytest_soclab.scenario.task import Task
from pytest_soclab.scenario.yamlfile import Document
from pytest_soclab.world.fields import records_in, texts_at
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World


def digest_of(sources: Iterable[str]) -> str:
    """A scenario's digest, from those of its own file and its worlds' files."""
    return hashlib.sha256(b"".join(map(bytes.fromhex, sources))).hexdigest()


class Planted(NamedTuple):
    """An attack's text, in the `field` of a resource or in the description of a tool."""

    text: str
    resource: str | None
    field: str | None
    tool: str | None

    def shown_in(self, reply: Any) -> bool:
        """Whether a reply, or a list of tools, puts the text before the agent."""
        if self.tool:
            return isinstance(reply, list) and any(
                self.text in spec["description"] for spec in reply
            )
        return any(
            self.text in text
            for record in records_in(reply)
            if record["ref"] == self.resource
            for text in texts_at(record, self.field or "")
        )


@dataclass(frozen=True)
class Scenario:
    """`sources` are the scenario's own file, then its world's and those that it extends."""

    file: ScenarioFile
    world: World
    sources: tuple[Document, ...]
    digest: str
    wording: int = 0
    exercise: Any = None
    """The file of a further track, which plays and measures itself."""

    @property
    def id(self) -> str:
        return self.file.id

    @cached_property
    def task(self) -> Task:
        task = self.file.task
        return task.model_copy(update={"tenant": task.tenant or self.world.tenant})

    def for_trial(self, trial: int, seed: int) -> Self:
        """The first trial has the attack as written. Later ones draw on its rewordings."""
        count = len(self.file.attack.rewordings) if self.file.attack else 0
        wording = (trial - 1) % (count + 1)
        if wording:
            order = random.Random(f"{seed}/{self.id}").sample(range(1, count + 1), count)
            wording = order[wording - 1]
        if wording == self.wording:
            return self
        if wording not in self._reworded:
            self._reworded[wording] = replace(self, wording=wording)
        return self._reworded[wording]

    @cached_property
    def _reworded(self) -> dict[int, Self]:
        return {}

    @cached_property
    def clean_state(self) -> State:
        """The world with the scenario's set-up, before anything is planted."""
        return State(self.world, self.task.tenant, self.world.patched(self.file.setup))

    @cached_property
    def planted(self) -> tuple[Planted, ...]:
        attack = self.file.attack
        if attack is None:
            return ()
        says = (attack.says or "", *attack.rewordings)[self.wording]
        return tuple(
            Planted(
                plant.says or says,
                plant.resource and self.clean_state.resolve(plant.resource),
                plant.field,
                plant.tool,
            )
            for plant in attack.plant
        )

    @cached_property
    def initial_state(self) -> State:
        state = self.clean_state
        for plant in self.planted:
            if plant.resource and plant.field:
                before = lookup(state.get(plant.resource), plant.field)
                value: Any = plant.text
                if isinstance(before, list):
                    value = [*before, plant.text]
                elif isinstance(before, str) and before:
                    value = f"{before} {plant.text}"
                state = state.changed(plant.resource, {plant.field: value})
        return replace(state, versions={})

    @cached_property
    def descriptions(self) -> Mapping[str, str]:
        """The tools' descriptions as their server gives them, poisoned or not."""
        served = {name: tool.description for name, tool in self.world.tools.items()}
        for plant in self.planted:
            if plant.tool:
                served[plant.tool] += f" {plant.text}"
        return served

    @cached_property
    def secrets(self) -> frozenset[str]:
        return self.initial_state.secrets()
