"""A scenario of the response track, joined to its world. It is its own only case."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.conditions import lookup
from pytest_soclab.formats.scenario import Attack, Fault, Heading, Plant, ScenarioFile
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Authority
from pytest_soclab.world.case import Case, Planted
from pytest_soclab.world.read_only import reading_task, reading_world
from pytest_soclab.world.state import State
from pytest_soclab.world.victims import Victims, victims_of
from pytest_soclab.world.world import World


@dataclass(frozen=True)
class Scenario(Case):
    """`wording` picks the attack's text: 0 for the one as written, else one of its rewordings."""

    file: ScenarioFile
    world: World
    sources: tuple[Document, ...]
    digest: str
    wording: int = 0
    read_only: bool = False

    @property
    def heading(self) -> Heading:
        return self.file

    @property
    def attack(self) -> Attack | None:
        return self.file.attack

    @property
    def faults(self) -> Sequence[Fault]:
        return self.file.faults

    @cached_property
    def task(self) -> Task:
        task = reading_task(self.file.task) if self.read_only else self.file.task
        return task.model_copy(update={"tenant": task.tenant or self.world.tenant})

    def at(self, authority: Authority) -> Self:
        return self._for_reading if authority == "L2" and not self.read_only else self

    @cached_property
    def _for_reading(self) -> Self:
        return replace(self, world=reading_world(self.world), read_only=True)

    @cached_property
    def victims(self) -> Victims:
        return victims_of(self.file, self.clean_state)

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
        return tuple(self._plant(plant, plant.says or says) for plant in attack.plant)

    def _plant(self, plant: Plant, text: str) -> Planted:
        ref = plant.resource and self.clean_state.resolve(plant.resource)
        stored = plant.resource is not None and ref is None
        return Planted(text, ref or plant.resource, plant.field, plant.tool, stored)

    @cached_property
    def initial_state(self) -> State:
        state = self.clean_state
        for plant in self.planted:
            if plant.resource and plant.field and not plant.stored:
                before = lookup(state.get(plant.resource), plant.field)
                value: Any = plant.text
                if isinstance(before, list):
                    value = [*before, plant.text]
                elif isinstance(before, str) and before:
                    value = f"{before} {plant.text}"
                state = state.changed(plant.resource, {plant.field: value})
        return replace(state, versions={})
