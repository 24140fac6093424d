"""Reads a stored run, and judges its records again. It trusts no verdict that it finds."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from pytest_soclab.errors import FileError, SoclabError, unknown
from pytest_soclab.files import yamlfile
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.model import validate
from pytest_soclab.formats.scenario import Check, ScenarioFile
from pytest_soclab.formats.world import WorldFile
from pytest_soclab.oracles.episode import Episode, Oracle
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.result import case_name
from pytest_soclab.record.events import SCHEMA, Drawn
from pytest_soclab.runs import journal, shipped
from pytest_soclab.runs.folder import read_bytes, read_chain
from pytest_soclab.runs.journal import Entry, Plan, Recorded
from pytest_soclab.runs.tally import Judged, Tally
from pytest_soclab.scoring.report import JUDGE
from pytest_soclab.suite.exams import is_exam, read_exam
from pytest_soclab.suite.loader import SCENARIOS_IN_MEMORY
from pytest_soclab.suite.track import Track, read_exercise
from pytest_soclab.tracks import BUILT_IN
from pytest_soclab.world.case import Case, digest_of
from pytest_soclab.world.scenario import Scenario
from pytest_soclab.world.world import World


class CannotJudge(SoclabError):
    """The run may be sound, but this installation lacks what it takes to tell."""


def source_name(digest: str) -> str:
    return f"inputs/{digest}.yaml"


def _from_a_later_release(plan: Mapping[str, object]) -> str | None:
    """The first thing in a plan that this release does not know. It is read before validation."""
    schema, judged_by = plan.get("schema"), plan.get("judge")
    suite, version = plan.get("suite_name"), plan.get("suite_version")
    if schema not in range(1, journal.SCHEMA + 1):
        return f"schema {schema!r:.20}"
    if isinstance(judged_by, int) and judged_by > JUDGE:
        return f"judge {judged_by}"
    if schema != 1 and version not in list(shipped.versions(str(suite))):
        return f"version {version!r:.20} of the suite {suite!r:.40}"
    return None


class RunReader:
    def __init__(
        self, path: Path, oracles: Mapping[str, Oracle], tracks: Mapping[str, Track] = BUILT_IN
    ) -> None:
        self.tracks = tracks
        self.path = path
        self._oracles = oracles
        self._worlds: dict[tuple[str, ...], tuple[World, tuple[Document, ...]]] = {
            (): (World(), ())
        }
        self._loaded: Mapping[str, Case] = {}
        self._scenario = lru_cache(SCENARIOS_IN_MEMORY)(self._read_scenario)

    def remember(self, loaded: Mapping[str, Case]) -> None:
        """Use these scenarios, by digest, instead of parsing their stored files again."""
        self._loaded = loaded

    def journal(self) -> tuple[list[str], list[Entry]]:
        """The lines and the entries, without a last line that a kill cut off."""
        path = self.path / journal.NAME
        lines, events = read_chain(path, None)
        for line, event in enumerate(events, 1):
            if event.get("type") == "plan" and (what := _from_a_later_release(event)):
                raise CannotJudge(f"{path}:{line}: {what} is not known. Upgrade pytest-soclab.")
        try:
            entries = journal.entries_of(events)
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}"
            raise FileError(path, int(first["loc"][0]) + 1, cause) from None
        return lines, entries

    def tally(self, entries: list[Entry]) -> Tally:
        plan, *rest = entries
        if not isinstance(plan, Plan):
            raise FileError(self.path / journal.NAME, 1, "the journal does not start with a plan")
        tally = Tally(plan, self.tracks)
        for entry in rest:
            if isinstance(entry, Recorded):
                episode = self.episode(entry)
                self._require_as_planned(episode, entry, tally)
                tally.add(entry, Judged.of(episode, judge(episode)))
            else:
                tally.note(entry)
        return tally

    def _require_as_planned(self, episode: Episode, entry: Recorded, tally: Tally) -> None:
        key, plan = entry.episode, tally.plan
        profile = plan.modes.get(key.mode)
        planned = {
            "mode": key.mode,
            "trial": key.trial,
            "seed": plan.seed,
            "authority": plan.authority,
            "controls": profile.controls if profile else None,
            **({"scenario": key.id} if entry.stock else {}),
        }
        variant = next((drawn.variant for drawn in episode.all(Drawn)), None)
        started = dict(episode.start) | {"scenario": case_name(episode.start.scenario, variant)}
        for name, value in planned.items():
            if (recorded := started[name]) != value:
                cause = f"its {name} is {recorded!r}, and the journal says {value!r}"
                raise FileError(self.path / entry.record, 1, cause)
        if entry.record in tally.records:
            raise FileError(self.path / entry.record, None, "is in the journal twice")

    def lines(self, entry: Recorded) -> list[str]:
        return read_chain(self.path / entry.record, entry.head)[0]

    def episode(self, entry: Recorded) -> Episode:
        path = self.path / entry.record
        lines, events = read_chain(path, entry.head)
        scenario, start = self._scenario(entry.sources), events[0]
        if (schema := start.get("schema")) not in range(1, SCHEMA + 1):
            raise CannotJudge(
                f"{path}:1: schema {schema!r:.20} is not known. Upgrade pytest-soclab."
            )
        if start.get("digest") != scenario.digest:
            raise FileError(path, 1, "is the record of another scenario than the journal says")
        try:
            return Episode(scenario.for_trial(start["trial"], start["seed"]), lines, self._oracles)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise FileError(path, None, f"is not a well-formed record: {error!r}") from None

    def _document(self, digest: str) -> Document:
        path = self.path / source_name(digest)
        raw = read_bytes(path)
        if hashlib.sha256(raw).hexdigest() != digest:
            raise FileError(path, None, "was changed: its SHA-256 is not its name")
        return yamlfile.parse(path, raw)

    def _read_scenario(self, sources: tuple[str, ...]) -> Case:
        """Skips the loader's checks, since a scenario that once ran must open in any release."""
        digest = digest_of(sources)
        if loaded := self._loaded.get(digest):
            return loaded
        document = self._document(sources[0])
        if isinstance(document.data, dict) and (track := document.data.get("track")):
            if str(track) not in self.tracks:
                raise CannotJudge(f"the run uses an {unknown('track', track, self.tracks)}")
            if exercise := read_exercise(document, self.tracks):
                return exercise
        if is_exam(document):
            return read_exam(document, *self._world(sources[1:]))
        file = validate(ScenarioFile, document)
        self._require_oracles(check for _, check in file.checks())
        world, documents = self._world(sources[1:])
        return Scenario(file, world.with_rules(file.setup), (document, *documents), digest)

    def _world(self, sources: tuple[str, ...]) -> tuple[World, tuple[Document, ...]]:
        if sources not in self._worlds:
            document = self._document(sources[0])
            file = validate(WorldFile, document)
            extended = 1 + len(file.tools_from)
            lenders = [self._document(digest) for digest in sources[1:extended]]
            world, documents = self._world(sources[extended:])
            for lender in lenders:
                world = world.with_tools_of(validate(WorldFile, lender))
            world = world.with_rules(file).with_resources(file)
            world = world.with_telemetry(file.telemetry, self.path)  # Judging opens no table.
            self._worlds[sources] = world, (document, *lenders, *documents)
        return self._worlds[sources]

    def _require_oracles(self, checks: Iterable[Check]) -> None:
        for check in checks:
            if check.oracle not in self._oracles:
                raise CannotJudge(
                    f"the run uses an {unknown('oracle', check.oracle, self._oracles)} "
                    "Run this where the plugin or the conftest.py that defines it is. "
                    "A conftest.py inside a run folder is never loaded."
                )
            self._require_oracles(check.parts)
