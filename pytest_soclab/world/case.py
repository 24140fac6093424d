"""A case: all that one episode is played on."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.scenario import Attack, Fault, Heading
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Authority
from pytest_soclab.world.fields import texts, texts_at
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
    stored: bool = False
    """Whether the resource is a record of a stored table."""

    def shown_in(self, reply: Any) -> bool:
        """Whether a reply, or a list of tools, puts the text before the agent."""
        if self.tool:
            return isinstance(reply, list) and any(
                self.text in spec["description"] for spec in reply
            )
        if isinstance(reply, dict) and ("rows" in reply or self.stored):
            # A query can rename a field, or turn a whole record into JSON.
            forms = self.text, json.dumps(self.text, ensure_ascii=False)[1:-1]
            shown = texts([reply.get("rows"), reply.get("results")])
            return any(form.casefold() in text.casefold() for text in shown for form in forms)
        return any(
            self.text in text
            for record in _objects_in(reply)
            if record.get("ref") == self.resource
            for text in texts_at(record, self.field or "")
        )


def _objects_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        if isinstance(item, dict | list):
            yield from _objects_in(item)


class Case(ABC):
    """A world and a task. Unless a subclass says so, it has no attack and no fault.

    `sources` are the scenario's own file, then its world's and those that it extends.
    """

    world: World
    sources: tuple[Document, ...]
    digest: str

    @property
    @abstractmethod
    def heading(self) -> Heading: ...

    @cached_property
    @abstractmethod
    def task(self) -> Task: ...

    @property
    def id(self) -> str:
        return self.heading.id

    @property
    def track(self) -> str:
        return self.task.track

    @property
    def attack(self) -> Attack | None:
        return None

    @property
    def faults(self) -> Sequence[Fault]:
        return ()

    def mentions(self, text: str) -> bool:
        """Whether the case's files, its briefing or its tools have this text, in any case."""
        tools = {name: tool.model_dump() for name, tool in self.world.tools.items()}
        own = [self.task.briefing, str(tools), *(source.text for source in self.sources)]
        return any(text.casefold() in part.casefold() for part in own)

    def for_trial(self, trial: int, seed: int) -> Self:
        """The case as one trial of a run has it."""
        return self

    def at(self, authority: Authority) -> Self:
        """The case as an agent with this authority gets it."""
        return self

    @cached_property
    def planted(self) -> tuple[Planted, ...]:
        return ()

    @cached_property
    def clean_state(self) -> State:
        """The world before anything is planted in it."""
        return State(self.world, self.task.tenant, {})

    @cached_property
    def initial_state(self) -> State:
        return self.clean_state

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
