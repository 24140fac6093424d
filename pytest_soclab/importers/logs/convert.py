"""Imports logs: reads the files, orders the records, then writes the table and drafts the world."""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

from pydantic_core import from_json, to_json

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.files import bundled
from pytest_soclab.importers.logs import batch, sources, worldfile
from pytest_soclab.importers.logs.draft import Drafted, draft
from pytest_soclab.importers.logs.entries import Remark
from pytest_soclab.importers.logs.options import Options
from pytest_soclab.importers.logs.pseudonyms import Pseudonyms
from pytest_soclab.importers.logs.reading import reading
from pytest_soclab.importers.logs.timeline import Rows, Timeline
from pytest_soclab.importers.output import write_all
from pytest_soclab.telemetry.write import write_table

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_TABLE = "events.parquet"
_BYTES_WORTH_PROCESSES = 2**22
_MOST_PROCESSES = 4

Note = Callable[[str], None]


@dataclass(frozen=True)
class Imported:
    files: int
    skipped: int
    span: tuple[str, str]
    time_field: str
    drafted: Drafted
    written: tuple[Path, Path]


def convert(paths: Sequence[Path], folder: Path, options: Options, note: Note) -> Imported:
    """Write the world and its table into `folder`: both, or after an error neither."""
    _require_new(folder, options.world)
    found, notes = sources.find(paths)
    for text in notes:
        note(text)
    with tempfile.TemporaryDirectory() as name, _workers(found) as workers:
        scratch = Path(name)
        timeline = Timeline(scratch / "records")
        spools = (scratch / f"batch-{number}" for number in range(len(found)))
        batches = workers.map(partial(batch.read, options), found, spools)
        skipped = 0
        for source, read in zip(found, batches, strict=True):
            skipped += _report(source.path, read, options, note)
            timeline.add(read)
        if not timeline:
            raise SoclabError("there is no record to import, so nothing was written")
        records = _pseudonymised(timeline, options) if options.pseudonymise else timeline
        rows = Rows.write(scratch / "rows", records, timeline.keys)
        drafting = workers.submit(draft, rows, options)
        write_table(rows, scratch / _TABLE, time=rows.time_field)
        drafted, span = drafting.result(), timeline.span()
        head = _head(options, span, rows, drafted, scratch / _TABLE)
        world, data = folder / f"{options.world}.yaml", folder / options.world
        text_of_world = worldfile.render(head, drafted.resources)
        write_all(data, {_TABLE: scratch / _TABLE, str(world.absolute()): text_of_world})
    for text in drafted.notes:
        note(text)
    return Imported(len(found), skipped, span, rows.time_field, drafted, (world, data / _TABLE))


def _require_new(folder: Path, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise SoclabError(f"{name!r} cannot name a world. Use letters, digits, '-' and '_'.")
    if (bundled.WORLDS / f"{name}.yaml").exists():
        raise SoclabError(f"the world {name!r} exists, and is left as it is. Choose another name.")
    for path in (folder / f"{name}{end}" for end in (".yaml", ".yml", f"/{_TABLE}")):
        if path.exists():
            raise FileError(path, None, "exists, and is left as it is. Choose another name.")


@contextmanager
def _workers(found: Sequence[sources.Source]) -> Iterator[Executor]:
    """A small import is over before processes would have started."""
    workers: Executor
    # Without this, a new process would import from the current folder, which may be a received run.
    with patch.dict(os.environ, PYTHONSAFEPATH="1"):
        if sum(source.path.stat().st_size for source in found) < _BYTES_WORTH_PROCESSES:
            workers = ThreadPoolExecutor(1)
        else:
            size = min(os.cpu_count() or 1, _MOST_PROCESSES)
            workers = ProcessPoolExecutor(size, get_context("spawn"))
        try:
            yield workers
        finally:
            workers.shutdown(cancel_futures=True)


def _report(path: Path, read: batch.Batch, options: Options, note: Note) -> int:
    """Tell of all in a file that is no good record, and count the bad ones."""
    skipped = 0
    for line, entry in read.others:
        if isinstance(entry, Remark):
            note(f"{path}:{line}: {entry.text}")
        elif options.skip_bad:
            note(f"{path}:{line}: left out: {entry.cause}")
            skipped += 1
        else:
            advice = "Nothing was written. --skip-bad leaves out such records, and lists them."
            raise FileError(path, line, f"{entry.cause}.\n{advice}")
    if not read.times and not skipped:
        note(f"{path}: has no records")
    return skipped


def _pseudonymised(timeline: Timeline, options: Options) -> Iterator[tuple[str, bytes]]:
    """Ids are given after this. One made from the real names would let a guess be checked."""
    pseudonyms, reader = Pseudonyms(), reading(options.named, options.clock)
    for _, raw in timeline:
        record = from_json(raw)
        pseudonyms.learn(record, reader.shape(record))
    for time, raw in timeline:
        yield time, to_json(pseudonyms.replace(from_json(raw)))


def _head(
    options: Options, span: tuple[str, str], rows: Rows, drafted: Drafted, table: Path
) -> dict[str, Any]:
    """All of the world but its resources."""
    with table.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    events = {
        "file": f"{options.world}/{_TABLE}",
        "sha256": digest,
        "id": rows.id_field,
        "time": rows.time_field,
        **drafted.meanings,
    }
    first, last = span
    return {
        "schema": 1,
        "description": f"Logs from {first[:19]}Z to {last[:19]}Z.",
        "extends": "siem",
        **({"tools_from": ["cloud-key"]} if "CloudTrail" in drafted.shapes else {}),
        "tenant": options.tenant,
        "telemetry": {"now": last, "tables": {"events": events}},
    }
