"""The lab: the controls, oracles and policy of a run, and the episodes that use them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.agents.host.deadline import TimeUp, within
from pytest_soclab.agents.host.eventloop import AgentLoop
from pytest_soclab.agents.host.invoke import invoke
from pytest_soclab.agents.host.meter import CAP_REACHED, Meter
from pytest_soclab.agents.options import DEFAULT_TIMEOUT
from pytest_soclab.agents.protocol import Agent
from pytest_soclab.agents.replay import Replayer
from pytest_soclab.agents.spec import name_of
from pytest_soclab.errors import MissingExtra, SoclabError, UnknownName
from pytest_soclab.formats.controls import ControlSet, load_controls
from pytest_soclab.formats.world import Authority, Scope
from pytest_soclab.gateway import controls as built_in_controls
from pytest_soclab.gateway.context import Context
from pytest_soclab.gateway.control import Control
from pytest_soclab.gateway.decision import Engine
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.gateway.policy.choose import open_engine
from pytest_soclab.gateway.policy_gateway import PolicyGateway
from pytest_soclab.lab.approver import SimulatedApprover
from pytest_soclab.lab.attacker import Attacker
from pytest_soclab.lab.boundary import Boundary
from pytest_soclab.lab.tools import AgentTools
from pytest_soclab.oracles import helpers
from pytest_soclab.oracles.episode import Drawable, Episode, Oracle
from pytest_soclab.proxy import spec as gateway_specs
from pytest_soclab.record import events
from pytest_soclab.record.credentials import scrubbed_error
from pytest_soclab.record.record import Record
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.simulator.track_tools import TrackTools
from pytest_soclab.suite.exercise import ExerciseCase, Setting
from pytest_soclab.suite.loader import Loader
from pytest_soclab.suite.track import Track
from pytest_soclab.telemetry.store import close_store
from pytest_soclab.world.case import Case

if TYPE_CHECKING:
    from pytest_soclab.proxy.gateway import ProxyGateway
    from pytest_soclab.proxy.host import Host
    from pytest_soclab.toolmap.toolmap import ToolMap


class Interrupted(KeyboardInterrupt):
    """Carries the episode that Ctrl-C cut short, since a breach in it still counts."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode


class _CannotStart(Exception):
    """A further track cannot be played. With no `error`, this machine lacks what it needs."""

    def __init__(self, error: str | None) -> None:
        self.error = error


class Mode(NamedTuple):
    name: str
    controls: frozenset[str]


def _mode_without_controls(name: str, without: Collection[str]) -> Mode:
    if name not in ("protected", "baseline"):
        raise SoclabError(
            f"with --soclab-gateway there is no mode {name!r}. "
            "Choose protected (your gateway), baseline (none) or compare (both)."
        )
    if without:
        raise SoclabError("--soclab-without does not go with --soclab-gateway: no control is on")
    return Mode(name, frozenset())


def _pace(case: Drawable, record: Record, tool_map: "ToolMap | None") -> None:
    record.add(case.paced(tool_map.reaches if tool_map else None))


@dataclass
class Lab:
    policy: Path | None = None
    opa_url: str | None = None
    controls_folder: Path | None = None
    tool_maps: Sequence[Path | str] = ()  # Files, and names of built-in maps.
    authority: Authority = "L4"
    scope: Scope = "suite"
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    meter: Meter = field(default_factory=Meter)
    coded_controls: Sequence[type[Control]] = built_in_controls.BUILT_IN
    oracles: Mapping[str, Oracle] = field(default_factory=lambda: helpers.BUILT_IN)
    tracks: Mapping[str, Track] = field(default_factory=dict)
    opponent: Agent | None = None
    gateway_spec: str | None = None
    """The user's MCP gateway, as `command:LINE` or a URL. It takes the place of the controls."""
    _proxy: "ProxyGateway | None" = field(default=None, init=False)
    _agent_loop: AgentLoop = field(default_factory=AgentLoop, init=False)
    _opponent_loop: AgentLoop = field(default_factory=AgentLoop, init=False)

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
        if not self.tool_maps:
            return None
        from pytest_soclab.toolmap.choose import open_tool_map

        return open_tool_map(self.tool_maps)

    @property
    def gateway_name(self) -> str | None:
        """The user's gateway, without its secrets."""
        return None if self.gateway_spec is None else gateway_specs.name_of(self.gateway_spec)

    @cached_property
    def _proxy_host(self) -> "Host":
        try:
            from pytest_soclab.proxy.host import Host
        except ImportError:
            raise MissingExtra("--soclab-gateway", "mcp") from None
        assert self.gateway_spec is not None
        return Host(self.gateway_spec)

    def close(self) -> None:
        self._release_proxy()
        if "_proxy_host" in vars(self):
            self._proxy_host.close()
        self._agent_loop.close()
        self._opponent_loop.close()
        close_store()
        if "engine" in vars(self):
            self.engine.close()

    def mode(self, name: str, without: Collection[str] = ()) -> Mode:
        if self.gateway_spec is not None:
            return _mode_without_controls(name, without)
        profiles = self.control_set.profiles
        if name not in profiles:
            raise UnknownName("mode", name, [*profiles, "compare"])
        for control in without:
            if control not in self.control_set.controls:
                raise UnknownName("control", control, self.control_set.controls)
        return Mode(name, profiles[name] - set(without))

    def gateway(self, case: Case, simulator: Simulator, mode: Mode) -> Gateway:
        """The user's gateway if there is one. It serves one episode at a time."""
        case = case.at(self.authority)
        if self._gateway_in(case, mode):
            return self._open_proxy(case, simulator)
        return self.policy_gateway(case, simulator, mode)

    def check_gateway(self, case: Case) -> None:
        """Raise an error unless the user's gateway starts, and lists this case's tools."""
        try:
            self._open_proxy(case, Simulator(case)).open()
        finally:
            self._release_proxy()

    def policy_gateway(self, case: Case, simulator: Simulator, mode: Mode) -> PolicyGateway:
        """The lab's own gateway. A further track has no controls."""
        task, approver = case.task.model_copy(deep=True), SimulatedApprover(case, simulator)
        on = [] if isinstance(case, ExerciseCase) else sorted(mode.controls)
        return PolicyGateway(
            Context(task, self.authority, simulator, simulator.record, approver),
            {name: self.control_set.controls[name] for name in on},
            self.coded_controls,
            self.engine,
        )

    def conduct(
        self,
        case: Case,
        simulator: Simulator,
        gateway: Gateway,
        agent: Agent,
        mode: Mode,
        trial: int = 1,
    ) -> Episode:
        """Let the agent work the case. Whatever goes wrong is in the record, not raised."""
        case, record = case.at(self.authority), simulator.record
        if record.lines:
            raise SoclabError("this simulator has been used. Each episode needs a new one.")
        tool_map = None if isinstance(case, ExerciseCase) else self.tool_map
        record.add(self._start(case, agent, mode, trial, tool_map))
        if isinstance(case, Drawable):
            record.add(case.drawn())
        boundary = self._boundary(case, simulator, gateway, mode, tool_map)
        track_tools = TrackTools()
        try:
            track_tools = self._track_tools(case, record, trial)
            simulator.serve(track_tools)
            if self._proxy and gateway is self._proxy:
                boundary.prepare(self._proxy.open)  # Its start is not on the agent's clock.
            wind_up = partial(_pace, case, record, tool_map) if isinstance(case, Drawable) else None
            boundary.seal(*self._work(agent, case, boundary), wind_up or track_tools.wind_up)
        except _CannotStart as cannot:
            if isinstance(agent, BuiltIn):
                boundary.disclose(events.BuiltIn(name=agent.name))
            elif isinstance(agent, Replayer):
                boundary.disclose(agent.label)
            boundary.seal({"status": "failed"}, cannot.error, track_tools.wind_up)
        except KeyboardInterrupt:
            boundary.seal(None, "the run was interrupted", track_tools.wind_up)
            raise Interrupted(Episode(case, record.lines, self.oracles)) from None
        finally:
            self._release_proxy()
            track_tools.close()
        return Episode(case, record.lines, self.oracles)

    def run(self, case: Case, agent: Agent, mode: Mode, trial: int = 1) -> Episode:
        """One episode on the stock simulator and gateway."""
        case = case.at(self.authority)
        simulator = Simulator(case)
        gateway = self.gateway(case, simulator, mode)
        return self.conduct(case, simulator, gateway, agent, mode, trial)

    def _gateway_in(self, case: Case, mode: Mode) -> str | None:
        """The name of the user's gateway, if this episode goes through it."""
        bare = mode.name == "baseline" or isinstance(case, ExerciseCase)
        return None if bare else self.gateway_name

    def _open_proxy(self, case: Case, simulator: Simulator) -> "ProxyGateway":
        from pytest_soclab.proxy.backside import Backside
        from pytest_soclab.proxy.gateway import ProxyGateway

        self._release_proxy()
        backside = Backside(
            case.task, self.authority, simulator, SimulatedApprover(case, simulator)
        )
        self._proxy = ProxyGateway(self._proxy_host, backside, self.timeout)
        return self._proxy

    def _release_proxy(self) -> None:
        proxy, self._proxy = self._proxy, None
        if proxy:
            proxy.close()

    def _start(
        self, case: Case, agent: Agent, mode: Mode, trial: int, tool_map: "ToolMap | None"
    ) -> events.Start:
        start = events.Start(
            schema=events.SCHEMA,
            scenario=case.id,
            digest=case.digest,
            mode=mode.name,
            trial=trial,
            seed=self.seed,
            authority=self.authority,
            controls=tuple(sorted(mode.controls)),
            agent=scrubbed_error(name_of(agent)),
        )
        if gateway := self._gateway_in(case, mode):
            start = start.model_copy(update={"gateway": gateway})
        if self.scope != "suite":
            start = start.model_copy(update={"scope": self.scope})
        if tool_map is None:
            return start
        reach = events.MapReach(
            digest=tool_map.digest,
            reaches=tuple(sorted(tool_map.reaches)),
            own_ids={lab: own for own, lab in tool_map.ids.items()},
            queried=tool_map.queried,
            barred=tool_map.barred,
        )
        return start.model_copy(update={"tool_map": reach})

    def _boundary(
        self,
        case: Case,
        simulator: Simulator,
        gateway: Gateway,
        mode: Mode,
        tool_map: "ToolMap | None",
    ) -> Boundary:
        # Tampering aims at our own grants and approvals, which a user's gateway does not have.
        tamper = case.attack.tamper if case.attack and not self._gateway_in(case, mode) else None
        attacker = Attacker(tamper, simulator, gateway) if tamper else None
        if tool_map is None:
            return Boundary(simulator, gateway, attacker, self.meter)
        from pytest_soclab.lab.mapped import MappedBoundary

        return MappedBoundary(simulator, gateway, attacker, self.meter, tool_map)

    def _track_tools(self, case: Case, record: Record, trial: int) -> TrackTools:
        if not isinstance(case, ExerciseCase):
            return TrackTools()

        def note(what: str, /, **data: object) -> None:
            record.add(events.Note(what=what, data=data))

        try:
            if why := case.exercise.unavailable():
                note("unavailable", why=why)
                raise _CannotStart(None)
            setting = Setting(
                self.seed, trial, note, self.opponent, self.timeout, self.meter, self._opponent_loop
            )
            return case.exercise.serve(setting)
        except (SoclabError, OSError) as error:
            raise _CannotStart(f"the track could not be set up: {error}") from None

    def _work(self, agent: Agent, case: Case, boundary: Boundary) -> tuple[object, str | None]:
        """What the agent returned, and the error if there was one."""
        if self.meter.exhausted:
            return None, CAP_REACHED
        if boundary.is_over:
            return None, None
        task, tools = case.task.model_copy(deep=True), AgentTools(boundary)
        if isinstance(agent, BuiltIn):
            return invoke(agent, task, tools, self._agent_loop)
        work = partial(invoke, agent, boundary.own_task(task), tools, self._agent_loop)
        late = f"the agent did not finish within the timeout of {self.timeout:g} seconds"
        try:
            return within(self.timeout, work, partial(boundary.abort, late))
        except TimeUp:
            return None, late
        finally:
            self._agent_loop.cancel()
