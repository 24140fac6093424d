"""One test's use of the lab: a scenario item, or a user's own test that asks for the fixtures."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from pytest_soclab.agents.protocol import Agent
from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.lab.loader import scenario_files
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.result import Result
from pytest_soclab.plugin.payload import Key
from pytest_soclab.plugin.settings import Settings
from pytest_soclab.reports.failure import explanation
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.timeline import timeline
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.world.scenario import Scenario

TRIAL = pytest.StashKey["Trial"]()


@contextmanager
def _as_failure() -> Iterator[None]:
    try:
        yield
    except SoclabError as error:
        raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None


class Trial:
    """`key` is None in a user's own test, which runs in the deciding mode and is not scored."""

    def __init__(
        self,
        item: pytest.Item,
        key: Key | None = None,
        source: Scenario | None = None,
        track: str = "response",
    ) -> None:
        self.key = key
        self.source = source
        self.track = track
        self.episode: Episode | None = None
        self.result: Result | None = None
        self.stock = True
        self._item = item
        self._settings = Settings.of(item.config)
        self._mode = self._settings.modes[key.mode if key else self._settings.deciding_mode]
        self._number = key.trial if key else 1

    @classmethod
    def of(cls, item: pytest.Item) -> "Trial":
        if TRIAL not in item.stash:
            with _as_failure():
                item.stash[TRIAL] = cls(item)
        return item.stash[TRIAL]

    def scenario(self) -> Scenario:
        with _as_failure():
            scenario = self.source or self._marked()
        return scenario.for_trial(self._number, self._settings.lab.seed)

    def _marked(self) -> Scenario:
        mark = self._item.get_closest_marker("soclab")
        wanted = mark and (mark.kwargs.get("id") or next(iter(mark.args), None))
        if not wanted:
            raise SoclabError('name the scenario of this test: @pytest.mark.soclab(id="ATK-02")')
        own = self._item.config.rootpath / "scenarios"
        files = {path.stem: path for path in (scenario_files(own) if own.is_dir() else ())}
        files = self._settings.suite | files
        if wanted not in files:
            raise UnknownName("scenario", wanted, files)
        return self._settings.load(files[wanted])

    def gateway(self, scenario: Scenario, simulator: Simulator) -> Gateway:
        with _as_failure():
            return self._settings.lab.gateway(scenario, simulator, self._mode)

    def agent(self, scenario: Scenario) -> Agent:
        with _as_failure():
            return self._settings.agent(scenario)

    def conduct(
        self, scenario: Scenario, simulator: Simulator, gateway: Gateway, agent: Agent
    ) -> Episode:
        lab = self._settings.lab
        with _as_failure():
            episode = lab.conduct(scenario, simulator, gateway, agent, self._mode, self._number)
        # Raised here, in set-up, an error is an <error> in junit and not a <failure>.
        if self.judge(episode).status == "error":
            pytest.fail(self.explain(), pytrace=False)
        if self.key is None:
            self._item.add_report_section("setup", "soclab episode", "\n".join(self.timeline()))
        return episode

    def judge(self, episode: Episode) -> Result:
        if episode is not self.episode or self.result is None:
            self.episode, self.result = episode, judge(episode)
        return self.result

    def timeline(self) -> list[str]:
        return timeline(self.episode, self.result) if self.episode and self.result else []

    def explain(self) -> str:
        assert self.episode is not None
        assert self.result is not None
        document = self.episode.scenario.sources[0]
        here = self._item.config.invocation_params.dir
        path = _shown(document.path, here)
        line = document.line(("attack",) if self.result.attack == "succeeded" else ("expect",))
        if self.key is None:
            selection = [f"{_shown(self._item.path, here)}::{self._item.nodeid.partition('::')[2]}"]
        elif self._item.path == document.path:
            selection = [path]
        else:  # The node id of a packaged scenario is not a path.
            selection = ["-k", self.key.id]
        rerun = self._settings.rerun(self._mode.name, self.track, selection)
        return explanation(self.result, self.timeline(), f"{path}:{line}", rerun)


def _shown(path: Path, here: Path) -> str:
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
