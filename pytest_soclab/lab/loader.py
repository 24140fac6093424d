"""Finds scenario files, joins each to its world, and checks what it refers to."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from pytest_soclab.errors import FileError, unknown
from pytest_soclab.lab.references import check_scenario
from pytest_soclab.oracles.episode import Oracle
from pytest_soclab.scenario import bundled, yamlfile
from pytest_soclab.scenario.model import validate
from pytest_soclab.scenario.scenario import ScenarioFile
from pytest_soclab.scenario.world import WorldFile
from pytest_soclab.scenario.yamlfile import Document, Place
from pytest_soclab.world.coherence import check_resources, check_rules
from pytest_soclab.world.scenario import Scenario, digest_of
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World

_NAME = re.compile(r"(ATK|BEN)-.+\.ya?ml")
_NEAR_NAME = re.compile(r"(atk|ben)([-_ \u2010-\u2015].*|[.]?\d.*)\.ya?ml(\.txt)?", re.IGNORECASE)

_Loaded = tuple[World, tuple[Document, ...]]


def looks_like_scenario(path: Path) -> bool:
    """True for near misses too, so that `Loader.load` can say what is wrong with them."""
    return _NEAR_NAME.fullmatch(path.name) is not None


def scenario_files(path: Path) -> list[Path]:
    """The scenario files in a folder, by name, or the one file that was given."""
    if not path.exists():
        raise FileError(path, None, "does not exist")
    if path.is_file():
        return [path]
    return sorted(filter(looks_like_scenario, path.rglob("*")), key=lambda file: (file.name, file))


class Loader:
    """Reads each world once, and lets no two files have one id."""

    def __init__(self, oracles: Mapping[str, Oracle], controls: Collection[str]) -> None:
        self._oracles = oracles
        self._controls = controls
        self._worlds: dict[Path, _Loaded] = {}
        self._scenarios: dict[Path, Scenario] = {}

    def load(self, path: Path) -> Scenario:
        if path not in self._scenarios:
            self._scenarios[path] = self._load(path)
        return self._scenarios[path]

    @property
    def loaded(self) -> list[Scenario]:
        return list(self._scenarios.values())

    def load_all(self, path: Path) -> list[Scenario]:
        scenarios: dict[str, Scenario] = {}
        for scenario in map(self.load, scenario_files(path)):
            require_new_id(scenario, scenarios)
            scenarios[scenario.id] = scenario
        return list(scenarios.values())

    def _load(self, path: Path) -> Scenario:
        if not _NAME.fullmatch(path.name):
            stem = re.sub(r"^\w{3}[\W_]?|\.ya?ml(\.txt)?$", "", path.name, flags=re.IGNORECASE)
            prefix = "BEN" if path.name.upper().startswith("BEN") else "ATK"
            raise FileError(
                path, 1, f"is not named like a scenario. Rename it to {prefix}-{stem}.yaml."
            )
        document = yamlfile.read(path)
        file = validate(ScenarioFile, document)
        world, documents = self._world(file.world, document, ("world",), ())
        world = check_rules(world, file.setup, document, ("setup",))
        sources = (document, *documents)
        scenario = Scenario(file, world, sources, digest_of(source.digest for source in sources))
        check_resources(scenario.clean_state, file.setup, document, ("setup",))
        check_scenario(scenario, self._oracles, self._controls)
        return scenario

    def _world(self, name: str, user: Document, place: Place, chain: tuple[Path, ...]) -> _Loaded:
        candidates = [path for path in _world_files(user.path) if path not in chain]
        path = next((path for path in candidates if path.stem == name), None)
        if path is None:
            if any(path.stem == name for path in chain):
                raise user.error(place, f"the world {name!r} extends itself")
            raise user.error(place, unknown("world", name, {path.stem for path in candidates}))
        if path not in self._worlds:
            document = yamlfile.read(path)
            file = validate(WorldFile, document)
            base: _Loaded = World(), ()
            if file.extends:
                base = self._world(file.extends, document, ("extends",), (*chain, path))
            world = check_rules(base[0], file, document, ()).with_resources(file)
            check_resources(State(world, world.tenant, {}), file, document, ())
            self._worlds[path] = world, (Document(path, document.raw, None), *base[1])
        return self._worlds[path]


def _world_files(near: Path) -> Iterator[Path]:
    """Those in a `worlds` folder beside a file or up to two folders above, then the built-in."""
    own = [] if near.is_relative_to(bundled.SCENARIOS) else near.absolute().parents[:3]
    for folder in [*(parent / "worlds" for parent in own), bundled.WORLDS]:
        if folder.is_dir():
            yield from sorted(p for p in folder.iterdir() if p.suffix.lower() in (".yaml", ".yml"))


def require_new_id(scenario: Scenario, others: Mapping[str, Scenario]) -> None:
    other = others.get(scenario.id)
    if other and other.sources[0].path != scenario.sources[0].path:
        raise scenario.sources[0].error(
            ("id",),
            f"duplicate id {scenario.id!r}: {other.sources[0].path} has it too. "
            f"Give this one its own, such as {scenario.id[:3]}-acme-02.",
        )
