"""Reads and checks the records of one file. Files are read side by side, each in a process."""

import json
import re
from array import array
from dataclasses import dataclass, field
from pathlib import Path

from pydantic_core import PydanticSerializationError, to_json

from pytest_soclab.files.jsonfile import MAX_DEPTH
from pytest_soclab.importers.logs.entries import Bad, Record, Remark
from pytest_soclab.importers.logs.options import Options
from pytest_soclab.importers.logs.reading import reading
from pytest_soclab.importers.logs.sources import Source
from pytest_soclab.importers.logs.times import microseconds
from pytest_soclab.telemetry.shape import json_bytes

_BAD_BYTE = re.compile("[\udc80-\udcff]")


@dataclass
class Batch:
    """The good records lie one after another in `file`, as JSON. Each has a time and a length.

    `keys` are all their top-level keys. `others` has what is no good record, with its line.
    """

    file: Path
    times: "array[int]" = field(default_factory=lambda: array("q"))
    lengths: "array[int]" = field(default_factory=lambda: array("q"))
    keys: set[str] = field(default_factory=set)
    others: list[tuple[int, Bad | Remark]] = field(default_factory=list)


def read(options: Options, source: Source, file: Path) -> Batch:
    batch, reader = Batch(file), reading(options.named, options.clock)
    with file.open("wb") as spool:
        for line, entry in source.entries(reader.times):
            if isinstance(entry, dict):
                try:
                    time, raw = reader.time(entry), _as_json(entry)
                except ValueError as error:
                    entry = Bad(str(error))
                else:
                    batch.times.append(microseconds(time))
                    batch.lengths.append(spool.write(raw))
                    batch.keys.update(entry)
                    continue
            batch.others.append((line, entry))
            if isinstance(entry, Bad) and not options.skip_bad:
                break
    return batch


def _as_json(record: Record) -> bytes:
    try:
        raw = to_json(record)
    except PydanticSerializationError:
        raw = b""
    if (not raw or raw.count(b"{") + raw.count(b"[") > MAX_DEPTH) and _is_too_deep(record):
        raise ValueError(f"the record is nested deeper than the limit of {MAX_DEPTH} levels")
    if not raw and _BAD_BYTE.search(json.dumps(record, ensure_ascii=False)):
        raise ValueError("the record is not UTF-8 or UTF-16 text. Save the file as UTF-8")
    # What is left is half of a surrogate pair, where a logger has cut a text short.
    return raw or json_bytes(record)


def _is_too_deep(record: Record) -> bool:
    level: list[object] = [record]
    for _ in range(MAX_DEPTH):
        level = [
            member
            for value in level
            if isinstance(value, dict | list)
            for member in (value.values() if isinstance(value, dict) else value)
        ]
    return any(isinstance(value, dict | list) for value in level)
