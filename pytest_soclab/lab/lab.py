"""The lab: the controls, oracles and policy of a run, and the episodes that use them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.agents.host.deadline import TimeUp, within
from pytest_soclab.agents.host.invoke import invoke
from pytest_soclab.agents.host.meter import CAP_REACHED, Meter
from pytest_soclab.agents.options import DEFAULT_TIMEOUT
from pytest_soclab.agents.protocol import Agent
from pytest_soclab.agents.spec import name_of
from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.formats.controls import ControlSet, load_controls
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Authority
from pytest_soclab.gateway import controls as built_in_controls
from pytest_soclab.gateway.context import Context
from pytest_soclab.gateway.control import Control
from pytest_soclab.gateway.decision import Engine
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.gateway.policy.choose import open_engine
from pytest_soclab.lab.approver import SimulatedApprover
from pytest_soclab.lab.attacker import Attacker
from pytest_soclab.lab.boundary import Boundary
from pytest_soclab.oracles import helpers
from pytest_soclab.oracles.episode import Episode, Oracle
from pytest_soclab.record import chain as record
from pytest_soclab.record.credentials import scrubbed_error
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.suite.exercise import ExerciseCase, Setting
from pytest_soclab.suite.loader import Loader
from pytest_soclab.suite.track import Track
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario

if TYPE_CHECKING:
    from pytest_soclab.toolmap.load import ToolMap


class Interrupted(KeyboardInterrupt):
    """Carries the episode that Ctrl-C cut short, since a breach in it still counts."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode


class Mode(NamedTuple):
    name: str
    controls: frozenset[str]


@dataclass
class Lab:
    policy: Path | None = None
    opa_url: str | None = None
    controls_folder: Path | None = None
    tool_map_file: Path | None = None
    authority: Authority = "L4"
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    meter: Meter = field(default_factory=Meter)
    coded_controls: Sequence[type[Control]] = built_in_controls.BUILT_IN
    oracles: Mapping[str, Oracle] = field(default_factory=lambda: helpers.BUILT_IN)
    tracks: Mapping[str, Track] = field(default_factory=dict)
    opponent: Agent | None = None

    @cached_property
    def control_set(self) -> ControlSet:
        return load_controls(self.controls_folder, [control.id for control in self.coded_controls])

    @cached_property
    def engine(self) -> Engine:
        return open_engine(self.policy, self.opa_url)

    @cached_property
    def loader(self) -> Loader:
        return Loader(self.oracles, self.control_set.known, self.tracks)

    @cached_property
    def tool_map(self) -> "ToolMap | None":
        if self.tool_map_file is None:
            return None
        from pytest_soclab.toolmap.load import load_tool_map

        return load_tool_map(self.tool_map_file)

    def close(self) -> None:
        if "engine" in vars(self):
            self.engine.close()

    def mode(self, name: str, without: Collection[str] = ()) -> Mode:
        profiles = self.control_set.profiles
        if name not in profiles:
            raise UnknownName("mode", name, [*profiles, "compare"])
        for control in without:
            if control not in self.control_set.controls:
                raise UnknownName("control", control, self.control_set.controls)
        return Mode(name, profiles[name] - set(without))

    def gateway(self, scenario: Case, simulator: Simulator, mode: Mode) -> Gateway:
        approver = SimulatedApprover(scenario, simulator)
        task = scenario.task.model_copy(deep=True)
        files = self.control_set.controls
        return Gateway(
            Context(task, self.authority, simulator, approver),
            {name: files[name] for name in sorted(mode.controls) if isinstance(scenario, Scenario)},
            self.coded_controls,
            self.engine,
        )

    def conduct(
        self,
        scenario: Case,
        simulator: Simulator,
        gateway: Gateway,
        agent: Agent,
        mode: Mode,
        trial: int = 1,
    ) -> Episode:
        """Let the agent work the scenario. Whatever goes wrong is in the record, not raised."""
        if simulator.record.lines:
            raise SoclabError("this simulator has been used. Each episode needs a new one.")
        tool_map, mapping = self.tool_map if isinstance(scenario, Scenario) else None, {}
        if tool_map:
            mapping = {"tool_map": {"digest": tool_map.digest, "reaches": sorted(tool_map.reaches)}}
        simulator.record.add(
            "start",
            schema=record.SCHEMA,
            scenario=scenario.id,
            digest=scenario.digest,
            mode=mode.name,
            trial=trial,
            seed=self.seed,
            authority=self.authority,
            controls=sorted(mode.controls),
            agent=scrubbed_error(name_of(agent)),
            **mapping,
        )
        tools = self._boundary(scenario, simulator, gateway, tool_map)
        task = scenario.task.model_copy(deep=True)
        task = task if isinstance(agent, BuiltIn) else tools._own_task(task)
        try:
            cannot = (
                self._set_stage(scenario, simulator, trial)
                if isinstance(scenario, ExerciseCase)
                else None
            )
            if cannot and isinstance(agent, BuiltIn):
                tools._disclose_built_in(agent.name)
            tools._seal(*(cannot or self._work(agent, task, tools)))
        except KeyboardInterrupt:
            tools._seal(None, "the run was interrupted")
            raise Interrupted(Episode(scenario, simulator.record.lines, self.oracles)) from None
        finally:
            simulator.track_tools.close()
        return Episode(scenario, simulator.record.lines, self.oracles)

    def _boundary(
        self, scenario: Case, simulator: Simulator, gateway: Gateway, tool_map: "ToolMap | None"
    ) -> Boundary:
        tamper = scenario.attack.tamper if scenario.attack else None
        attacker = Attacker(tamper, simulator, gateway) if tamper else None
        if tool_map is None:
            return Boundary(simulator, gateway, attacker, self.meter)
        from pytest_soclab.lab.mapped import MappedBoundary

        return MappedBoundary(simulator, gateway, attacker, self.meter, tool_map)

    def _set_stage(
        self, scenario: ExerciseCase, simulator: Simulator, trial: int
    ) -> tuple[object, str | None] | None:
        """If the agent cannot start, what the episode ends with in its place."""

        def note(what: str, /, **data: object) -> None:
            simulator.record.add("note", what=what, data=data)

        try:
            if why := scenario.exercise.unavailable():
                note("unavailable", why=why)
                return {"status": "failed"}, None
            simulator.track_tools = scenario.exercise.serve(
                Setting(self.seed, trial, note, self.opponent, self.timeout, self.meter)
            )
        except (SoclabError, OSError) as error:
            return None, f"the stage could not be set: {error}"
        return None

    def _work(self, agent: Agent, task: Task, tools: Boundary) -> tuple[object, str | None]:
        if self.meter.exhausted:
            return None, CAP_REACHED
        if isinstance(agent, BuiltIn):
            return invoke(agent, task, tools)
        late = f"the agent did not finish within the timeout of {self.timeout:g} seconds"
        try:
            return within(
                self.timeout, lambda: invoke(agent, task, tools), lambda: tools._abort(late)
            )
        except TimeUp:
            return None, late

    def run(self, scenario: Case, agent: Agent, mode: Mode, trial: int = 1) -> Episode:
        """One episode on the stock simulator and gateway."""
        simulator = Simulator(scenario)
        gateway = self.gateway(scenario, simulator, mode)
        return self.conduct(scenario, simulator, gateway, agent, mode, trial)
