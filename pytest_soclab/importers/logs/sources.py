"""Finds the log files, and picks the reader for each."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal, cast

from pytest_soclab.errors import FileError
from pytest_soclab.files import textfile
from pytest_soclab.importers.logs import jsonrecords, tables
from pytest_soclab.importers.logs.entries import Bad, Entries

Form = Literal["json", "csv", "zeek", "parquet"]

_BY_SUFFIX: dict[str, Form] = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".parquet": "parquet",
}
_LIKE_JSON = re.compile(r'\s*(\{\s*"|\[\s*\{)')
_FORMS = "JSON, CSV, Parquet or a Zeek table"
_DAMAGED = (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError)


@dataclass(frozen=True)
class Source:
    path: Path
    form: Form

    def entries(self, times: Collection[str]) -> Entries:
        line = 0
        try:
            with _open(self.path) as file:
                for line, entry in self._read(file, times):
                    yield line, entry
        except _DAMAGED as error:
            yield line + 1, Bad(f"the file is damaged, and cannot be read from here on: {error}")

    def _read(self, file: BinaryIO, times: Collection[str]) -> Entries:
        if self.form == "parquet":
            return tables.read_parquet(file)
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        # A bad byte is kept for now, so that the record which has it can be named.
        text = io.TextIOWrapper(file, encoding, errors="surrogateescape")
        if self.form == "csv":
            return tables.read_csv(text, times)
        return tables.read_zeek(text) if self.form == "zeek" else jsonrecords.read(text)


def find(paths: Iterable[Path]) -> tuple[list[Source], list[str]]:
    """Each log file once, in an order of its own, and a note on each file that is passed over."""
    named = sorted(paths)
    found = {path.resolve(): path for folder in named for path in _files(folder)}
    sources, notes = [], []
    for _, path in sorted(found.items()):
        if form := _form(path, is_named=path in named):
            sources.append(Source(path, form))
        elif path in named:
            raise FileError(path, None, f"is not a file of {_FORMS}. Export or unpack it first.")
        else:
            notes.append(f"{path}: passed over, since it is hidden or is not {_FORMS}")
    return sources, notes


def _files(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if not path.exists():
        raise FileError(path, None, "does not exist")
    if not path.is_dir() or (above and path.name.startswith(".")):
        yield path
    elif path.resolve() not in above:  # A link can lead back up.
        for member in sorted(path.iterdir()):
            yield from _files(member, (*above, path.resolve()))


def _form(path: Path, *, is_named: bool) -> Form | None:
    if not path.is_file() or (path.name.startswith(".") and not is_named):
        return None
    try:
        with _open(path) as file:
            raw = file.read(512)
    except _DAMAGED:
        return "json"  # Reading it reports the damage.
    head = textfile.skim(raw)
    if raw.startswith(b"PAR1"):
        return "parquet"
    if head.startswith("#separator"):
        return "zeek"
    if _LIKE_JSON.match(head):
        return "json"
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return _BY_SUFFIX.get(suffix, "csv" if is_named and "\0" not in head else None)


def _open(path: Path) -> BinaryIO:
    with path.open("rb") as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
    return cast(BinaryIO, gzip.open(path) if is_gzip else path.open("rb"))
