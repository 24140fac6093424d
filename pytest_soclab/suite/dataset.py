"""Turns a published data set into scenario files, which exist in memory and in the run folder."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pytest_soclab.errors import FileError
from pytest_soclab.files.textfile import read_bytes
from pytest_soclab.suite.loader import Loader
from pytest_soclab.suite.track import Track


class Dataset(NamedTuple):
    track: str
    files: list[Path]
    digest: str


def read_dataset(path: Path, tracks: Iterable[Track], loader: Loader) -> Dataset:
    digest = hashlib.sha256(read_bytes(path)).hexdigest()
    for track in tracks:
        items = track.format.from_dataset(path) if track.exercise else None
        if items is None:
            continue
        if not items:
            raise FileError(path, None, "holds no items")
        files = [path / f"{item['id']}.yaml" for item in items]
        for file, item in zip(files, items, strict=True):
            loader.offer(file, _as_yaml(item))
        return Dataset(track.name, files, digest)
    known = "CyberMetric, SecEval, CTIBench (mcq, rcm or ate) or CyberPII"
    raise FileError(path, None, f"is not a data set of a known form: {known}")


def _as_yaml(item: object) -> bytes:
    """Write an item as JSON that is also valid YAML, which has no escapes for surrogate pairs."""

    def spelt(char: str) -> str:
        return "\ufffd" if "\ud800" <= char <= "\udfff" else f"\\U{ord(char):08x}"

    text = json.dumps(item, ensure_ascii=False)
    return "".join(char if char.isprintable() else spelt(char) for char in text).encode()
