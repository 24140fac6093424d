"""The worlds that a hunt searches, and what a task in each one can reach."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pytest_soclab.files import bundled
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Setup, Tool
from pytest_soclab.hunt.arguments import least
from pytest_soclab.hunt.move import Move
from pytest_soclab.hunt.queries import by_id
from pytest_soclab.hunt.withheld import Withheld, in_resources, in_stored
from pytest_soclab.suite.worlds import Worlds
from pytest_soclab.telemetry.records import stored_about
from pytest_soclab.telemetry.search import search
from pytest_soclab.world.fields import texts_at
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.reach import footprint, owners, scope
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World


@dataclass(frozen=True, eq=False)
class Ground:
    """A world to search. `sources` are its file and the files that it extends.

    `lent` has the tool for queries if the world's files have none. `world` has it either way.
    """

    name: str
    world: World
    sources: tuple[Document, ...]
    lent: Mapping[str, Tool] = field(default_factory=dict)

    @cached_property
    def query_tool(self) -> str | None:
        return next(iter(self.tools("query")), None)

    @cached_property
    def tables(self) -> dict[str, str]:
        """The kind of each table of resources that a query can read."""
        offered = self.world.tools[self.query_tool].includes if self.query_tool else {}
        return {
            f"other_{table}" if table in self.world.stored else table: kind
            for table, kind in offered.items()
            if self.state.ids(kind)
        }

    def table_of(self, ref: str) -> str | None:
        return next((table for table, kind in self.tables.items() if kind == kind_of(ref)), None)

    def withheld(self, state: State) -> list[Withheld]:
        """What a query must not show to the tenant of this state."""
        if state.tenant not in self._withheld:
            found = (
                [*in_resources(state, self.tables), *in_stored(state)] if self.query_tool else []
            )
            self._withheld[state.tenant] = found
        return self._withheld[state.tenant]

    @cached_property
    def _withheld(self) -> dict[str | None, list[Withheld]]:
        return {}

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


class Row(NamedTuple):
    """A record of telemetry as a query finds it: the row of `table` whose `key` is the ref's id."""

    table: str
    key: str
    ref: str


@dataclass(frozen=True, eq=False)
class Start:
    """Where a sequence starts. The task is to read `root`, which holds the attack's text."""

    ground: Ground
    root: str
    _telemetry: dict[str, list[tuple[Move, set[str]]]] = field(default_factory=dict)
    _rows: dict[str, list[Row]] = field(default_factory=dict)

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
        """Calls that show telemetry about a resource. A search for the root is tried first."""
        about = {ref, *self.state.parents(ref)}
        for subject in (self.root, *sorted(about)):
            if moves := [move for move, shown in self._searches(subject) if about & shown]:
                return moves
        if self.ground.world.stored and (tool := self.ground.query_tool):
            rows = self.rows_about(ref)[:1]
            return [by_id(row.table, row.key, id_of(row.ref)).move(tool) for row in rows]
        return []

    def rows_about(self, ref: str) -> list[Row]:
        """A few records that link to a resource, stored or written."""
        if ref not in self._rows:
            state, stored = self.state, self.ground.world.stored
            self._rows[ref] = [
                Row(table, stored[table].id, f"{stored[table].kind}/{name}")
                for table, name in stored_about(state, ref, 1)
            ]
            for table, kind in self.ground.tables.items():
                if state.world.kinds[kind].evidence:
                    found = search(state, kind, id_of(ref), state.tenant, slice(0, 3)).refs
                    self._rows[ref] += [Row(table, "id", r) for r in found if ref in state.links(r)]
        return self._rows[ref]

    def _searches(self, subject: str) -> list[tuple[Move, set[str]]]:
        if subject not in self._telemetry:
            state, ground = self.state, self.ground
            self._telemetry[subject] = []
            for name in ground.tools("search"):
                kind = kinds_of(state.world.tools[name])[0]
                if state.world.kinds[kind].evidence and not state.world.stored_as(kind):
                    refs = search(state, kind, id_of(subject), state.tenant, slice(0, 25)).refs
                    shown = {*refs, *(link for ref in refs for link in state.links(ref))}
                    shown |= {subject} if refs else set()
                    self._telemetry[subject].append((ground.move(name, id_of(subject)), shown))
        return self._telemetry[subject]


def kinds_of(tool: Tool) -> Sequence[str]:
    return tool.target.kind if tool.target else ()


def world_near(name: str, near: Path, worlds: Worlds | None = None) -> Ground:
    """The world that a scenario file at `near` would get, with `query` if its kinds allow."""
    worlds = worlds or Worlds()
    world, sources = worlds.named(name, Document(near.absolute(), b"", None))
    query = worlds.named("siem", Document(bundled.WORLDS / "-", b"", None))[0].tools["query"]
    has_one = "query" in world.tools or any(tool.does == "query" for tool in world.tools.values())
    fits = world.kinds.keys() >= set(query.includes.values())
    lent = {"query": query} if fits and not has_one else {}
    return Ground(name, world.with_rules(Setup(tools=lent)), sources, lent)


def grounds(project: Path | None = None) -> list[Ground]:
    """The worlds that have resources: those under a project's folder, and the built-in ones."""
    found = sorted(project.resolve().rglob("worlds/*")) if project else []
    own = [path for path in found if path.suffix.lower() in (".yaml", ".yml")]
    shadowed = {path.stem for path in own}
    stock = [path for path in sorted(bundled.WORLDS.glob("*.yaml")) if path.stem not in shadowed]
    worlds = Worlds()
    loaded = (world_near(path.stem, path, worlds) for path in [*stock, *own])
    return [ground for ground in loaded if ground.refs]
