"""One test's use of the lab: a scenario item, or a user's own test that asks for the fixtures."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_soclab.agents.protocol import Agent
from pytest_soclab.agents.spec import name_of
from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.lab.lab import Interrupted
from pytest_soclab.oracles.episode import Drawable, Episode
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.result import Result, case_name
from pytest_soclab.plugin.courier import COURIER, Courier
from pytest_soclab.plugin.payload import Payload, attempt_of
from pytest_soclab.plugin.settings import Settings
from pytest_soclab.record.credentials import scrubbed_error
from pytest_soclab.reports.failure import explanation
from pytest_soclab.reports.rerun import rerun_command, selection
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.timeline import timeline
from pytest_soclab.runs.journal import Key
from pytest_soclab.runs.tally import Judged
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.suite.discovery import scenario_files
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.tracks.suites import SUITES
from pytest_soclab.world.case import Case

if TYPE_CHECKING:
    from pytest_soclab.runs.source import Source

TRIAL = pytest.StashKey["Trial"]()
OVERRIDDEN = pytest.StashKey[set[str]]()
"""On a node, the names of our fixtures that the user replaced for the items under it."""

_DEFINE_THE_TEST = {"soclab_scenario", "soclab_simulator", "soclab_episode"}


@contextmanager
def _as_failure() -> Iterator[None]:
    try:
        yield
    except SoclabError as error:
        raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None


def _twin(scenario: Case, variant: str) -> Case:
    from pytest_soclab.exam.case import ExamCase  # A run of `basic` does without this import.

    if not isinstance(scenario, ExamCase):
        raise SoclabError(f"{scenario.id} is no exam scenario, so it has no variant {variant!r}")
    if variant not in scenario.file.variants:
        raise UnknownName("variant", variant, scenario.file.variants)
    return scenario.twin(variant)


class Trial:
    """`key` is None in a user's own test, which runs in the deciding mode and is not scored."""

    def __init__(
        self,
        item: pytest.Item,
        key: Key | None = None,
        source: Path | None = None,
        track: str = "response",
        variant: str | None = None,
    ) -> None:
        self.key = key
        self.source = source
        self.track = track
        self._variant = variant
        self.episode: Episode | None = None
        self.result: Result | None = None
        self.resumed = False
        self.conducted = False
        self._item = item
        self._replay: Agent | None = None
        self._unsent: list[tuple[Episode, Result]] = []
        self._settings = Settings.of(item.config)
        self._mode = self._settings.modes[key.mode if key else self._settings.deciding_mode]
        self._number = key.trial if key else 1

    @classmethod
    def of(cls, item: pytest.Item) -> "Trial":
        if TRIAL not in item.stash:
            with _as_failure():
                item.stash[TRIAL] = cls(item)
        return item.stash[TRIAL]

    def scenario(self) -> Case:
        with _as_failure():
            if self.key:
                self._courier.require_same_process()
            scenario = self._settings.loader.load(self.source or self._marked())
            if self._variant:
                scenario = _twin(scenario, self._variant)
        lab = self._settings.lab
        return scenario.for_trial(self._number, lab.seed).at(lab.authority)

    def _marked(self) -> Path:
        mark = self._item.get_closest_marker("soclab")
        wanted = mark and (mark.kwargs.get("id") or next(iter(mark.args), None))
        if not wanted:
            raise SoclabError('name the scenario of this test: @pytest.mark.soclab(id="ATK-02")')
        self._variant = mark and mark.kwargs.get("variant")
        own = self._item.config.rootpath / "scenarios"
        files = {path.stem: path for path in (scenario_files(own) if own.is_dir() else ())}
        files = {path.stem: path for suite in SUITES.values() for path in suite.files()} | files
        if wanted not in files:
            raise UnknownName("scenario", wanted, files)
        return files[wanted]

    def gateway(self, scenario: Case, simulator: Simulator) -> Gateway:
        with _as_failure():
            return self._settings.lab.gateway(scenario, simulator, self._mode)

    def agent(self, scenario: Case) -> Agent:
        with _as_failure():
            if self._settings.source:
                return self._replayer(self._settings.source, scenario)
            return self._settings.agent(scenario)

    def _replayer(self, source: "Source", scenario: Case) -> Agent:
        if self._replay is None:
            variant = scenario.drawn().variant if isinstance(scenario, Drawable) else None
            key = self.key or Key(case_name(scenario.id, variant), self._mode.name, self._number)
            if not (attempts := source.attempts(key)):
                raise SoclabError(f"{source.name} has no episode {key}")
            entry = attempts[attempt_of(self._item.nodeid) - 1]
            self._replay = source.replayer(entry, scenario, self._settings.lab.tool_map)
        return self._replay

    def conduct(
        self, scenario: Case, simulator: Simulator, gateway: Gateway, agent: Agent
    ) -> Episode:
        lab = self._settings.lab
        with _as_failure():
            lab.opponent = self._settings.opponent
            if self.key and self._settings.source:
                # A project's own `soclab_agent` would run its model, or wrap the calls twice.
                agent = self._replayer(self._settings.source, scenario)
            stored = self._stored(scenario, agent)
            self._begin_attempt()
            try:
                episode = stored or lab.conduct(
                    scenario, simulator, gateway, agent, self._mode, self._number
                )
            except Interrupted as interruption:
                episode = interruption.episode
                self._item.session.shouldstop = "KeyboardInterrupt"
        self.conducted = True
        # Raised here, in set-up, an error is an <error> in junit and not a <failure>.
        if self.judge(episode).status == "error":
            self.hand_in()
            pytest.fail(self.explain(), pytrace=False)
        if self.key is None:
            self._item.add_report_section("setup", "soclab episode", "\n".join(self.timeline()))
        return episode

    @property
    def _courier(self) -> Courier:
        return self._item.config.stash[COURIER]

    def _begin_attempt(self) -> None:
        """A plugin may run an item's set-up many times, and each is an attempt that counts."""
        self.hand_in()
        if self.conducted and self._item.session.shouldstop:
            raise SoclabError("the run is stopping, so the scenario is not tried again")
        self.conducted = False
        self.episode = self.result = None
        if self.key:
            self._courier.announce(self.key)

    def hand_in(self) -> None:
        """Send each episode that was judged and not yet sent to the run's recorder."""
        while self.key and self._unsent:
            self._courier.send(self._payload(self.key, *self._unsent.pop(0)))

    def _payload(self, key: Key, episode: Episode, result: Result) -> Payload:
        nodes = self._item.listchain()
        overridden = {name for node in nodes for name in node.stash.get(OVERRIDDEN, set())}
        as_shipped = self._settings.is_built_in(episode.case) and result.name == key.id
        verbose = self._item.config.get_verbosity() > 0
        return Payload(
            key=key,
            judged=Judged.of(episode, result),
            lines=() if self.resumed else episode.lines,
            sources={} if self.resumed else self._courier.enclose(episode.case.sources),
            stock=as_shipped and not overridden & _DEFINE_THE_TEST,
            own_gateway="soclab_gateway" in overridden,
            path=self.own_path,
            resumed=self.resumed,
            timeline=timeline(episode, result) if verbose else (),
        )

    def _stored(self, scenario: Case, agent: Agent) -> Episode | None:
        """The stored episode, if this is a resumed run that has finished it already."""
        lines = self._settings.finished.get(str(self.key))
        if lines is None:
            return None
        start = json.loads(lines[0])
        if (start["digest"], start["agent"]) != (scenario.digest, scrubbed_error(name_of(agent))):
            raise SoclabError("the scenario or the agent has changed since the run began")
        self.resumed = True
        return Episode(scenario, lines, self._settings.oracles)

    @property
    def own_path(self) -> str | None:
        """The path of a user's own scenario. None for a packaged one, which has no real path."""
        return self._settings.shown(self._item.path) if self.source == self._item.path else None

    def judge(self, episode: Episode) -> Result:
        if episode is not self.episode or self.result is None:
            self.episode, self.result = episode, judge(episode)
            if self.key:
                self._unsent.append((episode, self.result))
        return self.result

    def timeline(self) -> list[str]:
        return timeline(self.episode, self.result) if self.episode and self.result else []

    def explain(self) -> str:
        assert self.episode is not None
        assert self.result is not None
        document = self.episode.case.sources[0]
        written = ("attack",) if self.result.attack == "succeeded" else ("expect",)
        line = document.line(("variants", self.result.variant) if self.result.variant else written)
        place = f"{self._settings.shown(document.path)}:{line}"
        if self.key is None:
            test = self._item.nodeid.partition("::")[2]
            words = [f"{self._settings.shown(self._item.path)}::{test}"]
        else:
            words = selection(self.key.id, self._variant, self.own_path)
        track = self.result.track if isinstance(self.episode.case, ExerciseCase) else self.track
        rerun = rerun_command(self._settings.options, self._mode.name, track, words)
        return explanation(self.result, self.timeline(), place, rerun)
