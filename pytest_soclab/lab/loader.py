"""Finds scenario files, joins each to its world, and checks what it refers to."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from unicodedata import normalize

from pytest_soclab.errors import unknown
from pytest_soclab.lab.references import check_scenario
from pytest_soclab.lab.track import Track, read_exercise
from pytest_soclab.oracles.episode import Oracle
from pytest_soclab.scenario import bundled, yamlfile
from pytest_soclab.scenario.files import require_scenario_name, scenario_files
from pytest_soclab.scenario.model import validate
from pytest_soclab.scenario.scenario import ScenarioFile
from pytest_soclab.scenario.world import WorldFile
from pytest_soclab.scenario.yamlfile import Document, Place
from pytest_soclab.world.coherence import check_resources, check_rules
from pytest_soclab.world.scenario import Scenario, digest_of
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World

_Loaded = tuple[World, tuple[Document, ...]]


class Loader:
    """Reads each world once, and lets no two files have one id."""

    def __init__(
        self,
        oracles: Mapping[str, Oracle],
        controls: Collection[str],
        tracks: Mapping[str, Track] | None = None,
    ) -> None:
        self._tracks = tracks or {}
        self._made: dict[Path, bytes] = {}
        self._oracles = oracles
        self._controls = controls
        self._worlds: dict[Path, _Loaded] = {}
        self._scenarios: dict[Path, Scenario] = {}

    def offer(self, path: Path, content: bytes) -> None:
        """Let a path stand for a file that exists only in memory."""
        self._made[path] = content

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
        require_scenario_name(path)
        made = self._made.get(path)
        document = yamlfile.parse(path, made) if made else yamlfile.read(path)
        if exercise := read_exercise(document, self._tracks):
            return exercise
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
        named = [path for path in candidates if _is_named(path, name)]
        path = named[0] if named else None
        if path is None:
            if any(_is_named(path, name) for path in chain):
                raise user.error(place, f"the world {name!r} extends itself")
            raise user.error(place, unknown("world", name, {path.stem for path in candidates}))
        if len(named) > 1 and named[1].parent == path.parent != bundled.WORLDS:
            raise user.error(place, f"both {path} and {named[1].name} are that world. Remove one.")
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


def _is_named(path: Path, name: str) -> bool:
    """Some file systems store an accent apart from its letter."""
    return normalize("NFC", path.stem) == normalize("NFC", name)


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
