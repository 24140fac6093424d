"""Finds scenario files, joins each to its world, and checks what it refers to."""

from collections.abc import Collection, Mapping, MutableMapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from pytest_soclab.files import yamlfile
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.model import validate
from pytest_soclab.formats.scenario import ScenarioFile
from pytest_soclab.oracles.episode import Oracle
from pytest_soclab.suite.coherence import check_resources, check_rules
from pytest_soclab.suite.discovery import require_scenario_name, scenario_files
from pytest_soclab.suite.exams import is_exam, read_exam
from pytest_soclab.suite.references import check_scenario
from pytest_soclab.suite.track import Track, read_exercise
from pytest_soclab.suite.worlds import Worlds
from pytest_soclab.world.case import Case, digest_of
from pytest_soclab.world.scenario import Scenario

SCENARIOS_IN_MEMORY = 512


class Known(NamedTuple):
    """What is kept of each file that has passed the checks."""

    track: str
    digest: str


class Loader:
    """Reads and checks each file once. To save memory, only recent scenarios stay parsed."""

    def __init__(
        self,
        oracles: Mapping[str, Oracle],
        controls: Collection[str],
        tracks: Mapping[str, Track] | None = None,
    ) -> None:
        self._tracks = tracks or {}
        self._oracles = oracles
        self._controls = controls
        self._worlds = Worlds()
        self._bytes: dict[Path, bytes] = {}
        self._known: dict[Path, Known] = {}
        self._peeked: dict[Path, Document] = {}
        self.load = lru_cache(SCENARIOS_IN_MEMORY)(self._load)
        self.loaded: MutableMapping[str, Case] = WeakValueDictionary()
        """Those that are still in memory, by digest."""

    def offer(self, path: Path, content: bytes) -> None:
        """Let a path stand for a file that exists only in memory."""
        self._bytes[path] = content

    def peek(self, path: Path) -> Document:
        """Parse a file without checking it. `load` will not parse it again."""
        self._peeked[path] = yamlfile.read(path)
        return self._peeked[path]

    def known(self, path: Path) -> Known:
        if path not in self._known:
            self.load(path)
        return self._known[path]

    def load_all(self, path: Path) -> list[Case]:
        scenarios: dict[str, Case] = {}
        for scenario in map(self.load, scenario_files(path)):
            require_new_id(scenario, scenarios.setdefault(scenario.id, scenario).sources[0].path)
        return list(scenarios.values())

    def _load(self, path: Path) -> Case:
        require_scenario_name(path)
        document = self._peeked.pop(path, None) or self._read(path)
        scenario = (
            read_exercise(document, self._tracks)
            or self._exam(document)
            or self._response(document)
        )
        self._bytes[path] = document.raw
        self._known[path] = Known(scenario.track, scenario.digest)
        self.loaded[scenario.digest] = scenario
        return scenario

    def _read(self, path: Path) -> Document:
        raw = self._bytes.get(path)
        return yamlfile.parse(path, raw) if raw else yamlfile.read(path)

    def _exam(self, document: Document) -> Case | None:
        return read_exam(document, *self._worlds.built_in("exam")) if is_exam(document) else None

    def _response(self, document: Document) -> Scenario:
        file = validate(ScenarioFile, document)
        world, documents = self._worlds.named(file.world, document, ("world",))
        world = check_rules(world, file.setup, document, ("setup",))
        sources = (document, *documents)
        scenario = Scenario(file, world, sources, digest_of(source.digest for source in sources))
        known = self._known.get(document.path)
        if known is None or known.digest != scenario.digest:
            check_resources(scenario.clean_state, file.setup, document, ("setup",))
            check_scenario(scenario, self._oracles, self._controls)
        return scenario


def require_new_id(scenario: Case, first: Path) -> None:
    """Raise unless the scenario's file is `first`, the first file that was seen with its id."""
    if first != scenario.sources[0].path:
        raise scenario.sources[0].error(
            ("id",),
            f"duplicate id {scenario.id!r}: {first} has it too. "
            f"Give this one its own, such as {scenario.id[:3]}-acme-02.",
        )
