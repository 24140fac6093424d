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
    lines: list[str]
    header_line: int
    header: list[str]
    needed: Collection[str]
    separator: str
    padded: bool
    """Whether a space follows each separator."""

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row that is not blank, with its first line."""
        start = self.header_line
        while start < len(self.lines):
            cells, length = self._row_at(start)
            if "".join(cells).strip():
                row = dict(zip(self.header, cells, strict=False))
                if fault := self._fault(cells, row):
                    shown = self.separator.join(cells)[:30]
                    cause = f"the row {fault}. Mend it, or remove it if it is no item: {shown!r}"
                    raise FileError(self.path, start + 1, cause)
                yield start + 1, row
            start += length

    def _row_at(self, start: int) -> tuple[list[str], int]:
        """The cells of the row that starts at this index, and the number of lines that it takes."""
        rest = (self.lines[index] for index in range(start, len(self.lines)))
        reader = csv.reader(
            rest, delimiter=self.separator, skipinitialspace=self.padded, strict=True
        )
        try:
            return next(reader), reader.line_num
        except csv.Error as error:
            # Plain TSV has no quoting, so a cell may start with a quote that is just text.
            cells = self.lines[start].removesuffix("\n").split("\t")
            if self.separator == "\t" and len(cells) >= len(self.header):
                return cells, 1
            cause = f"the row cannot be read: not valid CSV ({error}). Check its quotes."
            raise FileError(self.path, start + 1, cause) from None

    def _fault(self, cells: list[str], row: dict[str, str]) -> str | None:
        """Why the row is not an item, such as a footer or a total that a spreadsheet has padded."""
        width = len(self.header)
        if len(cells) < width or "".join(cells[width:]).strip():
            return f"has {len(cells)} field{'s' * (len(cells) > 1)}, and the header has {width}"
        if set(map(_folded, self.needed)) <= set(map(_folded, cells)):
            return "repeats the header"
        blank = [name for name in self.needed if not row[name].strip()]
        if blank and len(self.needed) - len(blank) < 2:
            return f"has a blank {blank[0]!r}"
        if not any(char.isalpha() for name in self.needed for char in row[name]):
            return f"has no letter under {' or '.join(map(repr, self.needed))}"
        return None


def find(
    path: Path, text: str, needed: Collection[str], optional: Collection[str] = ()
) -> Table | None:
    """The table whose header has the `needed` columns. Known columns are named as given here."""
    known = {_folded(name): name for name in (*needed, *optional)}
    lines = io.StringIO(text).readlines()
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator))
            header = [known.get(_folded(cell), cell) for cell in cells]
            if set(needed) <= set(header):
                for name in (name for name in known.values() if header.count(name) > 1):
                    raise FileError(path, number, f"has two columns named {name!r}. Remove one.")
                while not _folded(header[-1]):
                    header.pop()
                padded = all(cell.startswith(" ") for cell in cells[1 : len(header)])
                return Table(path, lines, number, header, needed, separator, padded)
    return None


def _folded(name: str) -> str:
    return " ".join(name.lstrip("\ufeff").replace('"', "").replace("_", " ").split()).casefold()
