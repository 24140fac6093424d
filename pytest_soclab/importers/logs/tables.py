"""Reads records from CSV, from Zeek's own tables and from Parquet."""

import csv
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from pytest_soclab.files.yamlfile import plain
from pytest_soclab.importers.logs import jsonrecords
from pytest_soclab.importers.logs.entries import Bad, Entries, Remark

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 20
_LONGEST_CELL = 2**24
_EXPONENT = re.compile(r"-?[0-9](\.[0-9]+)?[eE][-+][0-9]{1,2}")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_LIKE_A_NUMBER = re.compile(r"(?!(\d+\.){3})\s*[-+]?\d[\d.,'\s\uff0e]{0,40}")
_ZEEK_NUMBERS = {"count": int, "int": int, "port": int} | dict.fromkeys(
    ("time", "interval", "double"), float
)


def read_csv(file: TextIO, times: Collection[str]) -> Entries:
    """An empty cell is a missing field. `times` are names by which the header can be told."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    top = list(islice(file, _HEADER_WITHIN_LINES))
    if not top:
        return
    start, separator, header = _header(top, times)
    for number, line in enumerate(top[: start - 1], 1):
        if line.strip(f"{_SEPARATORS} \n"):
            yield number, Remark(f"passed over, since it is above the header: {line.strip()!r:.60}")
    for name in (name for name, count in Counter(header).items() if name and count > 1):
        yield start, Bad(f"two columns are named {name!r:.60}, so no row can be read. Rename one")
        return
    padded = top[start - 1].count(f"{separator} ") >= len(header) - 1 > 0
    typed, doubtful = _columns(header, _rows(file, start, separator, padded), separator)
    for name, (number, cell) in doubtful.items():
        if name not in times:
            yield number, Remark(f"{name!r:.60} stays text, since {cell!r:.40} is no plain number")
    for number, cells in _rows(file, start, separator, padded):
        if isinstance(cells, Bad):
            yield number, cells
        elif len(cells) < len(header) or any(cells[len(header) :]):
            yield number, Bad(f"the row has {len(cells)} cells, and the header has {len(header)}")
        elif "" in (record := {n: c for n, c in zip(header, cells, strict=False) if c}):
            yield number, Bad(f"{record['']!r:.40} is in a column with no name. Give it one")
        else:
            yield number, record | {name: _value(record[name]) for name in typed & record.keys()}


def _header(top: list[str], times: Collection[str]) -> tuple[int, str, list[str]]:
    """The line, separator and names of the first widest row, among those that name a time."""
    choices = []
    for number, line in enumerate(top, 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell.strip().lstrip("\ufeff") for cell in cells]
            while names and not names[-1]:
                names.pop()
            choices.append((number, separator, names))
    timed = [choice for choice in choices if any(name in times for name in choice[2])]
    return max(timed or choices, key=lambda choice: len(choice[2]))


def _rows(
    file: TextIO, header_line: int, separator: str, padded: bool
) -> Iterator[tuple[int, list[str] | Bad]]:
    """Each row below the header that is not blank, with its first line."""
    file.seek(0)
    lines = islice(file, header_line, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    while True:
        number = header_line + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = header_line + reader.line_num
            yield number, Bad(f"not valid CSV, up to line {last}: {error}. Check its quotes")
        else:
            if "".join(cells).strip():
                yield number, cells


def _columns(
    header: list[str], rows: Iterator[tuple[int, list[str] | Bad]], separator: str
) -> tuple[set[str], dict[str, tuple[int, str]]]:
    """The columns with only numbers or booleans, and those that just look like numbers.

    Each of the latter has the first line and cell that cannot be converted without a guess or a
    loss, such as `1,207` or `007`.
    """
    left, doubtful = dict(enumerate(header)), dict[str, tuple[int, str]]()
    for number, cells in rows:
        if isinstance(cells, Bad) or len(cells) < len(header):
            continue
        for index, name in list(left.items()):
            cell = cells[index]
            # Where semicolons separate, a point may mark the thousands.
            is_ambiguous = separator == ";" and _THOUSANDS.fullmatch(cell)
            if cell and (is_ambiguous or isinstance(_value(cell), str | None)):
                doubtful.setdefault(name, (number, cell))
                if not _LIKE_A_NUMBER.fullmatch(cell):
                    del left[index], doubtful[name]
    return set(left.values()) - set(doubtful), doubtful


def _value(cell: str) -> Any:
    return float(cell) if _EXPONENT.fullmatch(cell) else plain(cell)


def read_zeek(file: TextIO) -> Entries:
    """The records come out as Zeek writes them in JSON, with the name of the log in `_path`."""
    heads: dict[str, list[str]] = {}
    for number, line in enumerate(file, 1):
        cells = line.removesuffix("\n").split("\t")
        if line.startswith("#"):
            heads[cells[0]] = cells[1:]
        elif line.strip():
            try:
                columns = zip(heads["#fields"], heads["#types"], cells, strict=True)
                record = {name: _zeek(cell, kind) for name, kind, cell in columns if cell != "-"}
            except (KeyError, ValueError):
                yield number, Bad("the row does not fit the #fields and #types above it")
            else:
                yield (
                    number,
                    {"_path": heads["#path"][0]} | record if heads.get("#path") else record,
                )


def _zeek(cell: str, kind: str) -> Any:
    if kind.endswith("]"):
        items = [] if cell == "(empty)" else cell.split(",")
        return [None if item == "-" else _zeek(item, kind.partition("[")[2][:-1]) for item in items]
    if kind in _ZEEK_NUMBERS:
        return _ZEEK_NUMBERS[kind](cell)
    if kind == "bool":
        return {"T": True, "F": False}[cell]
    return "" if cell == "(empty)" else cell


def read_parquet(file: BinaryIO) -> Entries:
    import duckdb

    number = 0
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        # DuckDB cannot read gzip here, and takes `*` and `a=b` in a path for more than a name.
        with (copy := Path(folder, "logs.parquet")).open("wb") as target:
            shutil.copyfileobj(file, target)
        try:
            database.execute("SET TimeZone = 'UTC'; SET threads = 1")
            query = "SELECT to_json(_log_row) FROM read_parquet(?) AS _log_row"
            result = database.execute(query, [str(copy)])
            while rows := result.fetchmany(2048):
                for (text,) in rows:
                    number += 1
                    yield number, jsonrecords.parse(text)
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0].replace(str(copy), "")
            yield number + 1, Bad(f"{cause}. The file cannot be read past this row")
