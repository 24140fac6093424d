"""Puts records in order of time, and gives each its id. They need not fit in memory."""

import hashlib
import shutil
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, count
from pathlib import Path

from pydantic_core import from_json

from pytest_soclab.importers.logs.batch import Batch
from pytest_soclab.importers.logs.entries import Record
from pytest_soclab.importers.logs.times import iso


class Timeline:
    """Records of the same time stay in the order in which they were added."""

    def __init__(self, file: Path) -> None:
        self.keys: set[str] = set()
        self._file = file
        self._times = array("q")
        self._lengths = array("q")

    def __len__(self) -> int:
        return len(self._times)

    def add(self, batch: Batch) -> None:
        with batch.file.open("rb") as source, self._file.open("ab") as target:
            shutil.copyfileobj(source, target)
        batch.file.unlink()
        self._times += batch.times
        self._lengths += batch.lengths
        self.keys |= batch.keys

    def span(self) -> tuple[str, str]:
        return iso(min(self._times)), iso(max(self._times))

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        """Each record's time, and the record as JSON."""
        starts = array("q", accumulate(self._lengths, initial=0))
        with self._file.open("rb", buffering=0) as file:
            for index in sorted(range(len(self)), key=self._times.__getitem__):
                file.seek(starts[index])
                yield iso(self._times[index]), file.read(self._lengths[index])


@dataclass(frozen=True)
class Rows:
    """The records as JSON Lines, each with its id and its time as its first fields."""

    file: Path
    id_field: str
    time_field: str

    @classmethod
    def write(cls, file: Path, records: Iterable[tuple[str, bytes]], keys: set[str]) -> "Rows":
        id_field, time_field = _unused("record_id", keys), _unused("record_time", keys)
        taken: dict[str, int] = {}
        with file.open("wb") as lines:
            for time, raw in records:
                added = f'{{"{id_field}":"{_new_id(raw, taken)}","{time_field}":"{time}",'
                lines.write(added.encode() + raw.removeprefix(b"{") + b"\n")
        return cls(file, id_field, time_field)

    def __iter__(self) -> Iterator[Record]:
        with self.file.open("rb") as lines:
            yield from map(from_json, lines)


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
