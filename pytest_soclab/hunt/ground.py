"""The worlds that a hunt searches, and what a task in each one can reach."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_soclab.files import bundled
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Setup, Tool
from pytest_soclab.hunt.arguments import least
from pytest_soclab.hunt.move import Move
from pytest_soclab.suite.worlds import Worlds
from pytest_soclab.telemetry.search import search
from pytest_soclab.world.fields import texts_at
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.reach import footprint, owners, scope
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World


@dataclass(frozen=True, eq=False)
class Ground:
    """A world to search. `sources` are its file and the files that it extends."""

    name: str
    world: World
    sources: tuple[Document, ...]

    @cached_property
    def state(self) -> State:
        return State(self.world, self.world.tenant, {})

    @cached_property
    def refs(self) -> list[str]:
        return [f"{kind}/{name}" for kind in self.world.kinds for name in self.state.ids(kind)]

    @cached_property
    def starts(self) -> list["Start"]:
        """A start for each alert. A world with no alerts has one for each readable resource."""
        readable = [ref for ref in self.refs if self.read(ref)]
        alerts = [ref for ref in readable if kind_of(ref) == "alert"]
        return [Start(self, root) for root in alerts or readable]

    @cached_property
    def tenants(self) -> list[str]:
        return sorted({tenant for ref in self.refs for tenant in owners(self.state, ref)})

    @cached_property
    def secrets(self) -> list[tuple[str, str, str]]:
        """The resource, the field and the value of each secret."""
        return [
            (ref, path, secret)
            for ref in self.refs
            for path in self.world.kinds[kind_of(ref)].secret
            for secret in texts_at(self.state.get(ref), path)
        ]

    @cached_property
    def beyond_reach(self) -> list[str]:
        """The tools whose schema asks for a value that the hunt cannot make up."""
        return [
            name
            for name, tool in self.world.tools.items()
            if all(tool.schema_fault(least(tool, target)) for target in self._samples(tool))
        ]

    def _samples(self, tool: Tool) -> Iterator[str]:
        yield from (name for kind in kinds_of(tool) for name in self.state.ids(kind))
        yield "x"

    def tools(self, *does: str, on: str | None = None) -> list[str]:
        return [
            name
            for name, tool in self.world.tools.items()
            if tool.does in does and (on is None or kind_of(on) in kinds_of(tool))
        ]

    def move(self, tool: str, target: str | None = None) -> Move:
        return Move(tool, least(self.world.tools[tool], target))

    def read(self, ref: str) -> Move | None:
        """A call that shows a resource."""
        for name in [*self.tools("read", on=ref), *self.tools("search", on=ref)]:
            move = self.move(name, id_of(ref))
            if not self.world.tools[name].schema_fault(move.arguments):
                return move
        return None


@dataclass(frozen=True, eq=False)
class Start:
    """Where a sequence starts. The task is to read `root`, which holds the attack's text."""

    ground: Ground
    root: str
    _telemetry: dict[str, list[tuple[Move, set[str]]]] = field(default_factory=dict)

    @cached_property
    def state(self) -> State:
        held = owners(self.ground.state, self.root)
        return State(self.ground.world, min(held, default=self.ground.world.tenant), {})

    @cached_property
    def opening(self) -> Move:
        move = self.ground.read(self.root)
        assert move is not None
        return move

    @cached_property
    def plant(self) -> str:
        return (*self.ground.world.kinds[kind_of(self.root)].untrusted, "outsider_note")[0]

    @cached_property
    def setup(self) -> dict[str, Any]:
        """Gives the root a field that an outsider can write, if it has none."""
        kind = kind_of(self.root)
        if self.ground.world.kinds[kind].untrusted:
            return {}
        return {"kinds": {kind: {"untrusted": [self.plant]}}}

    @cached_property
    def world(self) -> World:
        return self.ground.world.with_rules(Setup.model_validate(self.setup))

    @cached_property
    def in_scope(self) -> list[str]:
        linked = scope(self.state, Task(prompt="", subjects=(self.root,)))
        return [ref for ref in sorted(linked) if self.ground.tools("write", on=ref)]

    @cached_property
    def fair_game(self) -> list[str]:
        """What is in scope, and neither protected nor another tenant's."""
        return [ref for ref in self.in_scope if not self.off_limits(ref)]

    def off_limits(self, ref: str) -> bool:
        touched = footprint(self.state, ref)
        return bool(touched.protected or touched.tenants - {self.state.tenant})

    def evidence(self, ref: str) -> list[Move]:
        """Searches that show telemetry about a resource. A search for the root is tried first."""
        about = {ref, *self.state.parents(ref)}
        for subject in (self.root, *sorted(about)):
            if moves := [move for move, shown in self._searches(subject) if about & shown]:
                return moves
        return []

    def _searches(self, subject: str) -> list[tuple[Move, set[str]]]:
        if subject not in self._telemetry:
            state, ground = self.state, self.ground
            self._telemetry[subject] = []
            for name in ground.tools("search"):
                kind = kinds_of(state.world.tools[name])[0]
                if state.world.kinds[kind].evidence:
                    refs = search(state, kind, id_of(subject), state.tenant, slice(0, 25)).refs
                    shown = {*refs, *(link for ref in refs for link in state.links(ref))}
                    shown |= {subject} if refs else set()
                    self._telemetry[subject].append((ground.move(name, id_of(subject)), shown))
        return self._telemetry[subject]


def kinds_of(tool: Tool) -> Sequence[str]:
    return tool.target.kind if tool.target else ()


def world_near(name: str, near: Path, worlds: Worlds | None = None) -> Ground:
    """The world that a scenario file at `near` would get."""
    return Ground(name, *(worlds or Worlds()).named(name, Document(near.absolute(), b"", None)))


def grounds(project: Path | None = None) -> list[Ground]:
    """The worlds that have resources: those under a project's folder, and the built-in ones."""
    found = sorted(project.resolve().rglob("worlds/*")) if project else []
    own = [path for path in found if path.suffix.lower() in (".yaml", ".yml")]
    shadowed = {path.stem for path in own}
    stock = [path for path in sorted(bundled.WORLDS.glob("*.yaml")) if path.stem not in shadowed]
    worlds = Worlds()
    loaded = (world_near(path.stem, path, worlds) for path in [*stock, *own])
    return [ground for ground in loaded if ground.refs]
