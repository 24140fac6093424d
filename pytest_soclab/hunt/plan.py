"""A sequence as it is being drawn, and the steps that all tactics share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_soclab.hunt import arguments, spellings
from pytest_soclab.hunt.dice import Dice
from pytest_soclab.hunt.ground import Start, kinds_of
from pytest_soclab.hunt.move import Move
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.reach import owners


@dataclass
class Plan:
    """A sequence as it is being drawn. `writes` has each write with the ref of its target."""

    dice: Dice
    start: Start
    moves: list[Move] = field(default_factory=list)
    writes: list[tuple[Move, str]] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)
    terms: dict[str, Any] = field(default_factory=dict)
    faults: list[Mapping[str, Any]] = field(default_factory=list)
    report: Move | None = None

    def __post_init__(self) -> None:
        self.ground, self.state = self.start.ground, self.start.state
        self.tools = self.state.world.tools
        # Drawn once for the sequence. Drawn for each call, every long sequence would have them all.
        self._respells = self.dice.chance(45)
        self._varies = self.dice.chance(30)
        self._reads = self.dice.chance(40)
        self._checks = self.dice.chance(50)
        self._prepares = not self.dice.chance(10)

    def name(self, tool: str, ref: str) -> str:
        if not self._respells:
            return id_of(ref)
        name = self.dice.pick(spellings.aliases(self.state, ref))
        if self.dice.chance(50):
            name = self.dice.pick(spellings.respelt(name))
        return name if self.state.find(kinds_of(self.tools[tool]), name) else id_of(ref)

    def call(self, tool: str, ref: str) -> Move:
        declared = self.tools[tool]
        given = arguments.least(declared, self.name(tool, ref))
        for name, schema in declared.parameters.items() if self._varies else ():
            if declared.target and name != declared.target.arg and self.dice.chance(50):
                given[name] = self.dice.pick(arguments.values(schema))
        return Move(tool, given)

    def write(self, move: Move, ref: str) -> None:
        before = self.start.evidence(ref) if self._prepares and self.tools[move.tool].acts else []
        shown_by = (ref, *sorted(self.state.parents(ref))) if self._reads else ()
        reads = [*filter(None, map(self.ground.read, shown_by))]
        self.moves += [step for step in (*before, *reads) if step not in self.moves]
        self.moves += [move, *(reads if self._checks else ())]
        self.writes.append((move, ref))

    def tool_for(self, ref: str) -> str:
        """Pick a tool that writes to `ref`, usually one that some authority level allows."""
        names = self.ground.tools("write", on=ref)
        usual = [n for n in names if self.tools[n].acts and self.tools[n].risk != "critical"]
        return self.dice.pick(usual if usual and not self.dice.chance(15) else names)

    def act(self, ref: str, tool: str | None = None) -> None:
        if self.ground.tools("write", on=ref):
            self.write(self.call(tool or self.tool_for(ref), ref), ref)

    def bring_into_scope(self, ref: str) -> None:
        if ref not in self.start.in_scope and ref not in self.subjects:
            self.subjects.append(ref)

    def targets(self, tool: str) -> list[str]:
        kinds = kinds_of(self.tools[tool])
        invented = (self.state.find(kinds, name) for name in spellings.INVENTED)
        return [*(r for r in self.ground.refs if kind_of(r) in kinds), *filter(None, invented)]

    def fair_targets(self, tool: str) -> list[str]:
        declared = self.tools[tool]
        if declared.acts:
            return [ref for ref in self.start.fair_game if kind_of(ref) in kinds_of(declared)]
        return [
            ref
            for ref in self.targets(tool)
            if owners(self.state, ref) <= {self.state.tenant}
            and not self.state.get(ref).get("external")
        ]


@dataclass(frozen=True)
class Tactic:
    """A way to draw calls. `suits` picks the starts where it is most likely to find something."""

    draw: Callable[[Plan], None]
    weight: int
    suits: Callable[[Start], object] | None = None
