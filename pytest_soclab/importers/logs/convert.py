"""Imports logs in two passes: one checks the records, one writes them in order of time."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from pytest_soclab.errors import FileError, SoclabError, unknown
from pytest_soclab.files import bundled
from pytest_soclab.importers.logs import sources, worldfile
from pytest_soclab.importers.logs.draft import Draft
from pytest_soclab.importers.logs.entries import Bad, Record, Remark
from pytest_soclab.importers.logs.paths import leaves
from pytest_soclab.importers.logs.pseudonyms import Pseudonyms
from pytest_soclab.importers.logs.reading import Named, Reading
from pytest_soclab.importers.logs.timeline import Timeline
from pytest_soclab.importers.logs.times import Clock, iso
from pytest_soclab.importers.output import write_all
from pytest_soclab.telemetry.write import write_table

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


@dataclass(frozen=True)
class Options:
    world: str
    tenant: str | None = None
    named: Named = field(default_factory=Named)
    clock: Clock = field(default_factory=Clock)
    skip_bad: bool = False
    pseudonymise: bool = False


@dataclass
class Imported:
    """`shapes` counts the records of each shape, and `drafted` the resources of each kind."""

    files: int = 0
    skipped: int = 0
    first: str = ""
    last: str = ""
    id_field: str = ""
    time_field: str = ""
    shapes: dict[str, int] = field(default_factory=dict)
    drafted: dict[str, int] = field(default_factory=dict)
    written: list[Path] = field(default_factory=list)


def convert(
    paths: Sequence[Path], folder: Path, options: Options, note: Callable[[str], None]
) -> Imported:
    """Write the world and its table into `folder`: both, or after an error neither."""
    _require_new(folder, options.world)
    found, notes = sources.find(paths)
    for text in notes:
        note(text)
    with tempfile.TemporaryDirectory() as scratch, Path(scratch, "records").open("w+b") as spool:
        job = _Import(options, Timeline(spool), note)
        for source in found:
            job.read(source)
        table = Path(scratch, "events.parquet")
        job.write(table)
        world, data = folder / f"{options.world}.yaml", folder / options.world
        write_all(data, {table.name: table, str(world.absolute()): job.world(table)})
    job.result.written = [world, data / table.name]
    return job.result


def _require_new(folder: Path, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise SoclabError(f"{name!r} cannot name a world. Use letters, digits, '-' and '_'.")
    if (bundled.WORLDS / f"{name}.yaml").exists():
        raise SoclabError(f"the world {name!r} exists, and is left as it is. Choose another name.")
    for path in (folder / f"{name}{end}" for end in (".yaml", ".yml", "/events.parquet")):
        if path.exists():
            raise FileError(path, None, "exists, and is left as it is. Choose another name.")


class _Import:
    def __init__(self, options: Options, timeline: Timeline, note: Callable[[str], None]) -> None:
        self.result = Imported()
        self._options = options
        self._timeline = timeline
        self._note = note
        self._reading = Reading(options.named, options.clock)
        self._pseudonyms = Pseudonyms() if options.pseudonymise else None
        self._draft = Draft()
        self._keys: set[str] = set()

    def read(self, source: sources.Source) -> None:
        before = len(self._timeline) + self.result.skipped
        for line, entry in source.entries(self._reading.times):
            if isinstance(entry, Remark):
                self._note(f"{source.path}:{line}: {entry.text}")
            elif isinstance(entry, Bad):
                self._refuse(source.path, line, entry.cause)
            else:
                try:
                    self._keep(entry)
                except ValueError as error:
                    self._refuse(source.path, line, str(error))
        if len(self._timeline) + self.result.skipped == before:
            self._note(f"{source.path}: has no records")
        self.result.files += 1

    def _keep(self, record: Record) -> None:
        shape = self._reading.shape(record)
        values = shape.picker.pick(record)
        self._timeline.add(iso(self._reading.time(record, shape, values)), record)
        self._keys.update(record)
        if self._pseudonyms is not None:
            self._pseudonyms.learn(record, shape, values)

    def _refuse(self, path: Path, line: int, cause: str) -> None:
        if not self._options.skip_bad:
            advice = "Nothing was written. --skip-bad leaves out such records, and lists them."
            raise FileError(path, line, f"{cause}.\n{advice}")
        self.result.skipped += 1
        self._note(f"{path}:{line}: left out: {cause}")

    def write(self, table: Path) -> None:
        if not self._timeline:
            raise SoclabError("there is no record to import, so nothing was written")
        self.result.id_field = _unused("record_id", self._keys)
        self.result.time_field = _unused("record_time", self._keys)
        write_table(self._rows(), table, time=self.result.time_field)
        for option, paths in vars(self._options.named).items():
            for path in (path for path in paths if not self._draft.has(path)):
                known = {path for _, record, _ in self._timeline for path, _ in leaves(record)}
                raise SoclabError(f"--{option}: {unknown('field', path, known)}")

    def _rows(self) -> Iterator[Record]:
        result, taken = self.result, dict[str, int]()
        for time, record, raw in self._timeline:
            if self._pseudonyms is not None:
                # The id must not come from the real names, or a guess at them could be checked.
                record = self._pseudonyms.replace(record)
                raw = to_json(record)
            record_id = _new_id(raw, taken)
            shape = self._reading.shape(record)
            self._draft.add(record_id, time, shape, shape.picker.pick(record))
            result.first, result.last = result.first or time, time
            yield {result.id_field: record_id, result.time_field: time, **record}

    def world(self, table: Path) -> bytes:
        name, draft, result = self._options.world, self._draft, self.result
        tenant = self._options.tenant or name
        resources = draft.resources(tenant)
        for text in draft.notes:
            self._note(text)
        result.shapes = {shape.name: number for shape, number in draft.shapes.most_common()}
        result.drafted = {kind: len(members) for kind, members in resources.items()}
        with table.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        events = {
            "file": f"{name}/{table.name}",
            "sha256": digest,
            "id": result.id_field,
            "time": result.time_field,
            **draft.meanings(),
        }
        head: dict[str, Any] = {
            "schema": 1,
            "description": f"Logs from {result.first[:19]}Z to {result.last[:19]}Z.",
            "extends": "siem",
            "tenant": tenant,
            "telemetry": {"now": result.last, "tables": {"events": events}},
        }
        return worldfile.render(head, resources)


def _unused(name: str, keys: set[str]) -> str:
    """SQL does not tell upper case from lower."""
    taken = {key.lower() for key in keys}
    return next(n for i in count(1) if (n := f"{name}_{i}" if i > 1 else name) not in taken)


def _new_id(raw: bytes, taken: dict[str, int]) -> str:
    """An id that follows from the record alone, and for a duplicate from which copy it is."""
    record_id = first = f"E-{hashlib.sha256(raw).hexdigest()[:10]}"
    while record_id in taken:
        taken[first] += 1
        record_id = f"E-{hashlib.sha256(b'%d%b' % (taken[first], raw)).hexdigest()[:10]}"
    taken[record_id] = 0
    return record_id
