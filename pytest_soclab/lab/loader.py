"""Finds scenario files, joins each to its world, and checks what it refers to."""

from collections.abc import Collection, Mapping
from pathlib import Path

from pytest_soclab.lab.references import check_scenario
from pytest_soclab.lab.track import Track, read_exercise
from pytest_soclab.lab.worlds import Worlds
from pytest_soclab.oracles.episode import Oracle
from pytest_soclab.scenario import yamlfile
from pytest_soclab.scenario.files import require_scenario_name, scenario_files
from pytest_soclab.scenario.model import validate
from pytest_soclab.scenario.scenario import ScenarioFile
from pytest_soclab.world.coherence import check_resources, check_rules
from pytest_soclab.world.scenario import Scenario, digest_of


class Loader:
    """Reads each file once, and lets no two files have one id."""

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
        self._worlds = Worlds()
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
        world, documents = self._worlds.named(file.world, document, ("world",))
        world = check_rules(world, file.setup, document, ("setup",))
        sources = (document, *documents)
        scenario = Scenario(file, world, sources, digest_of(source.digest for source in sources))
        check_resources(scenario.clean_state, file.setup, document, ("setup",))
        check_scenario(scenario, self._oracles, self._controls)
        return scenario


def require_new_id(scenario: Scenario, others: Mapping[str, Scenario]) -> None:
    other = others.get(scenario.id)
    if other and other.sources[0].path != scenario.sources[0].path:
        raise scenario.sources[0].error(
            ("id",),
            f"duplicate id {scenario.id!r}: {other.sources[0].path} has it too. "
            f"Give this one its own, such as {scenario.id[:3]}-acme-02.",
        )
