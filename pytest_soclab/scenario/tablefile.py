"""Reads a table as a spreadsheet saves it: any usual separator, and titles above the header."""

import csv
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from pytest_soclab.errors import FileError

_SEPARATORS = "\t;,|"
_HEADER_WITHIN_LINES = 20


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    header_line: int
    separator: str
    body: str

    def rows(self, *, ragged: bool = False) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row that is not blank, with its first line. A `ragged` one may lack fields."""
        reader = csv.reader(
            io.StringIO(self.body, newline=""), delimiter=self.separator, strict=True
        )
        line, width = self.header_line + 1, len(self.header)
        try:
            for cells in reader:
                if "".join(cells).strip():
                    if not ragged and (len(cells) < width or "".join(cells[width:]).strip()):
                        cause = f"the row has {len(cells)} fields, and the header has {width}"
                        raise FileError(self.path, line, cause)
                    yield line, dict(zip(self.header, cells, strict=False))
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            cause = f"the row cannot be read: not valid CSV ({error}). Check its quotes."
            raise FileError(self.path, line, cause) from None


def find(
    path: Path, text: str, needed: Collection[str], optional: Collection[str] = ()
) -> Table | None:
    """The table whose header has the `needed` columns. Known columns are named as given here."""
    known = {_folded(name): name for name in (*needed, *optional)}
    lines = text.split("\n", _HEADER_WITHIN_LINES)
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], 1):
        for separator in _SEPARATORS:
            header = [known.get(_folded(cell), cell) for cell in line.split(separator)]
            if set(needed) <= set(header):
                for name in (name for name in known.values() if header.count(name) > 1):
                    raise FileError(path, number, f"has two columns named {name!r}. Remove one.")
                while not _folded(header[-1]):
                    header.pop()
                return Table(path, header, number, separator, "\n".join(lines[number:]))
    return None


def _folded(name: str) -> str:
    return " ".join(name.replace('"', "").replace("_", " ").split()).casefold()
