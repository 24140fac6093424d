"""Turns scenario files into test items."""

import hashlib
from collections.abc import Generator, Iterable, Iterator
from functools import partial, update_wrapper
from operator import itemgetter
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

import pytest

from pytest_soclab.errors import SoclabError
from pytest_soclab.files import bundled
from pytest_soclab.formats.exam import ExamFile
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.result import case_name
from pytest_soclab.plugin.extensions import gather_controls
from pytest_soclab.plugin.payload import key_of
from pytest_soclab.plugin.settings import Settings, as_usage_error
from pytest_soclab.plugin.trial import TRIAL, Trial
from pytest_soclab.reports.failure import reason
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.journal import Key
from pytest_soclab.suite.discovery import looks_like_scenario
from pytest_soclab.suite.exams import is_exam
from pytest_soclab.suite.loader import require_new_id
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.tracks.suites import belongs
from pytest_soclab.world.case import Case

_OWN_FILES = "soclab_own_files"


def _run(request: pytest.FixtureRequest, soclab_episode: Episode, soclab_key: Key) -> None:
    trial = Trial.of(request.node)
    result = trial.judge(soclab_episode)
    trial.hand_in()
    if result.status == "inconclusive" and not result.regressed:
        pytest.skip(f"inconclusive: {reason(result)}")
    if result.status != "passed":
        pytest.fail(trial.explain(), pytrace=False)


class Collection:
    """Collects the scenarios under the given paths, or else the built-in and the project's own."""

    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        self.settings = settings
        self.by_default = config.args_source is not pytest.Config.ArgsSource.ARGS
        self.collected: dict[str, Path] = {}
        self._own = config.rootpath / "scenarios"
        self._norecurse: list[str] = config.getini("norecursedirs")
        self._alone = self.by_default and config.getoption("soclab_mode") is not None
        self._with_own = self._own.is_dir() and self._own.resolve() != bundled.SCENARIOS
        if self._alone:
            config.args = []
        covered = (self._own.is_relative_to(config.invocation_params.dir / a) for a in config.args)
        if self.by_default and self._with_own and not any(covered):
            config.args = [*config.args, str(self._own)]

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """List the project's files for a remote worker, so that it notices any that it lacks."""
        spec, root = node.gateway.spec, self._own.parent
        if self.by_default and (spec.chdir or not spec.popen):
            files = [root / "conftest.py", *(self._own.rglob("*") if self._with_own else ())]
            node.workerinput[_OWN_FILES] = {
                path.relative_to(root).as_posix(): _digest(path)
                for path in files
                if path.suffix in (".py", ".yaml", ".yml") and path.is_file()
            }

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        within_own = self._with_own and collection_path.is_relative_to(self._own)
        hidden = within_own and any(map(collection_path.match, self._norecurse))
        if hidden and any(map(looks_like_scenario, collection_path.rglob("*"))):
            return False  # `norecursedirs` would drop the scenarios in build/ without a word.
        ordinary = collection_path.is_file() and not looks_like_scenario(collection_path)
        return True if self._alone and ordinary else None

    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> pytest.Module | None:
        wanted = not self.by_default or (self._with_own and file_path.is_relative_to(self._own))
        named = parent.session.isinitpath(file_path) and file_path.suffix in (".yaml", ".yml")
        if wanted and (looks_like_scenario(file_path) or named):
            return ScenarioModule.from_parent(parent, path=file_path, source=file_path, owner=self)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and self.by_default and report.passed:
            root = _root_directory(collector, report.result)
            report.result.insert(0, BuiltInScenarios.from_parent(root, name="soclab", owner=self))
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None]:
        yield
        for source, item in {i.stash[TRIAL].source: i for i in items if TRIAL in i.stash}.items():
            try:
                assert source is not None
                self.settings.loader.known(source)
            except SoclabError as error:
                failure = pytest.CollectReport(item.nodeid, "failed", printable(str(error)), [])
                config.hook.pytest_collectreport(report=failure)
        with as_usage_error():
            for control in set(gather_controls(config.hook)) - set(
                self.settings.lab.coded_controls
            ):
                raise SoclabError(
                    f"the control {control.id!r} was registered after the run began. "
                    "Move its hook to the conftest.py at the root of the project."
                )


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None


def _root_directory(
    session: pytest.Session, nodes: Iterable[pytest.Item | pytest.Collector]
) -> pytest.Collector:
    """From pytest 9.1 the fixtures of the root conftest.py belong to this node."""
    rootpath = session.config.rootpath
    for node in (ancestor for found in nodes for ancestor in found.listchain()):
        if isinstance(node, pytest.Directory) and node.path == rootpath:
            return node
    root = pytest.Dir.from_parent(session, path=rootpath)
    root.ihook.pytest_make_collect_report(collector=root)
    return root


def agents_out_of_reach(config: pytest.Config) -> Iterator[str]:
    """Warn of each `soclab_agent` in a subfolder, which the built-in scenarios cannot see."""
    for plugin in config.pluginmanager.get_plugins():
        if isinstance(plugin, ModuleType) and "soclab_agent" in vars(plugin):
            path = Path(plugin.__file__ or "")
            if path.name == "conftest.py" and config.rootpath in path.parent.parents:
                yield (
                    f"The built-in scenarios do not see soclab_agent in {path}. "
                    f"Move it to {config.rootpath / 'conftest.py'}."
                )


def track_of(node_id: str, settings: Settings, rootpath: Path) -> str:
    """Work out an item's track from its node id, which is all that xdist's controller has."""
    path = node_id.partition("::")[0]
    if not (rootpath / path).is_file():
        named = (
            track.name for track in settings.tracks if path.startswith(f"soclab/{track.name}/")
        )
        return next(named, RESPONSE.name)
    try:
        return settings.loader.known(rootpath / path).track
    except SoclabError:  # Only the worker has loaded the conftest.py with its oracle.
        return RESPONSE.name


class _Nowhere(pytest.Directory):
    def collect(self) -> list[pytest.Item]:
        return []


class BuiltInScenarios(pytest.Collector):
    """Gives the packaged files paths inside the project, so that node ids are the same anywhere."""

    def __init__(self, *, owner: Collection, **node: Any) -> None:
        super().__init__(**node)
        self._owner = owner

    def collect(self) -> Iterator[pytest.Module]:
        for name, digest in getattr(self.config, "workerinput", {}).get(_OWN_FILES, {}).items():
            if _digest(path := self.config.rootpath / name) != digest:
                cause = "is missing on this worker, or is not the same as the controller's"
                raise self.CollectError(printable(f"{path}: {cause}. Copy the project there."))
        for track in self._owner.settings.tracks:
            folder = self.config.rootpath / "soclab" / ("" if track is RESPONSE else track.name)
            try:
                files = self._owner.settings.files(track)
            except SoclabError as error:
                raise self.CollectError(printable(str(error))) from None
            for file in self._within_reach(files):
                # A conftest.py's hooks reach only the paths that were collected as directories.
                place = _Nowhere.from_parent(self.session, path=folder / file.name)
                self.config.hook.pytest_make_collect_report(collector=place)
                yield ScenarioModule.from_parent(
                    self, path=folder / file.name, source=file, owner=self._owner, track=track.name
                )

    def _within_reach(self, files: list[Path]) -> list[Path]:
        """If `-k` is a single id, leave out the files that it would deselect anyway."""
        keyword = self.config.option.keyword.strip()
        above = " ".join(self.listnames()).lower()
        if keyword not in self._owner.settings.shipped or keyword.lower() in above:
            return files
        return [file for file in files if keyword.lower() in file.name.lower()]


class ScenarioModule(pytest.Module):
    """A scenario file posing as a Python module, so that its items get every kind of fixture."""

    def __init__(
        self, *, source: Path, owner: Collection, track: str = RESPONSE.name, **node: Any
    ) -> None:
        super().__init__(**node)
        self._source = source
        self._owner = owner
        self._track = track
        self.obj = ModuleType(source.stem)

    def funcnamefilter(self, name: str) -> bool:
        return name.startswith(("ATK-", "BEN-"))

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        described = self._describe()
        if described is None:
            return
        id, variants = described
        self.add_marker(pytest.mark.soclab(id=id))
        for variant, smoke in variants.items():
            self._define(id, variant, smoke=smoke)
        named = {case_name(id, variant): variant for variant in variants}
        items = []
        for item in super().collect():
            assert isinstance(item, pytest.Function)
            key = item.callspec.params["soclab_key"]
            assert isinstance(key, Key)
            if key_of(item.nodeid) != key:
                raise self.CollectError(
                    f"{item.name}: a fixture gives this scenario parameters, so its results could "
                    "not be added up. Make one run for each, or use --soclab-repeats."
                )
            item.stash[TRIAL] = Trial(item, key, self._source, self._track, named[key.id])
            # With -v, pytest would print a dot of this name as "::", and so a wrong node id.
            item.location = (item.nodeid.partition("::")[0], 0, item.name.replace(".", " "))
            items.append((self._place(key) if named[key.id] else (), item))
        yield from (item for _, item in sorted(items, key=itemgetter(0)))

    def _place(self, key: Key) -> tuple[int, float]:
        """The twins of a trial run in a row, since they share a background that is drawn once.

        They are shuffled anew for each trial, so that their order gives no answer away.
        """
        return key.trial, Random(f"{self._owner.settings.lab.seed}/{key.id}/{key.trial}").random()

    def _define(self, id: str, variant: str | None, *, smoke: bool) -> None:
        """Add the test function of a written scenario, or of one variant."""
        name, settings = case_name(id, variant), self._owner.settings
        trials = range(1, settings.repeats + 1)
        keys = [Key(name, mode, trial) for mode in settings.modes for trial in trials]
        marks = [pytest.mark.smoke] if smoke else []
        marks += [pytest.mark.soclab(id=id, variant=variant)] if variant else []
        params = [pytest.param(key, marks=marks, id=id) for key in keys for id in self._ids(key)]
        # A plain function from this module would be dropped under collect_imported_tests=false.
        test = update_wrapper(partial(_run), _run)
        setattr(self.obj, name, pytest.mark.parametrize("soclab_key", params)(test))

    def _ids(self, key: Key) -> list[str]:
        """An episode has one item, and in a replay one more for each further stored attempt."""
        settings = self._owner.settings
        first = key.mode if settings.repeats == 1 else f"{key.mode}-trial{key.trial}"
        attempts = len(settings.source.attempts(key)) if settings.source else 1
        return [first, *(f"{first}-attempt{number}" for number in range(2, attempts + 1))]

    def _describe(self) -> tuple[str, dict[str | None, bool]] | None:
        """The id, and for each variant whether it is in the smoke set.

        A written scenario has the one variant None. If packaged, it is checked once selected.
        """
        if self.path != self._source and self._source.is_relative_to(bundled.SCENARIOS):
            document = self._owner.settings.loader.peek(self._source)
            if not is_exam(document):
                return self._source.stem, {None: "smoke" in document.data.get("tags", ())}
        scenario = self._load()
        if scenario and isinstance(file := scenario.heading, ExamFile):
            return file.id, {v: v in file.smoke or "smoke" in file.tags for v in file.variants}
        return (scenario.id, {None: "smoke" in scenario.heading.tags}) if scenario else None

    def _load(self) -> Case | None:
        owner, settings = self._owner, self._owner.settings
        try:
            scenario = settings.loader.load(self._source)
            if self._track == RESPONSE.name and not belongs(scenario, settings.suite_name):
                return None
            own = owner.by_default and self.path == self._source
            if own and all(track.name != scenario.track for track in settings.tracks):
                return None
            if own and scenario.id in settings.shipped:
                if settings.is_built_in(scenario):
                    return None  # An exact copy of a scenario that is collected anyway.
                require_new_id(scenario, settings.shipped[scenario.id])
            require_new_id(scenario, owner.collected.setdefault(scenario.id, self._source))
        except SoclabError as error:
            raise self.CollectError(printable(str(error))) from None
        return scenario
