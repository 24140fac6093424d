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
    needed: Collection[str]
    padded: bool
    """Whether a space follows each separator."""

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row that is not blank, with its first line."""
        reader = csv.reader(
            io.StringIO(self.body, newline=""),
            delimiter=self.separator,
            skipinitialspace=self.padded,
            strict=True,
        )
        line = self.header_line + 1
        try:
            for cells in reader:
                if "".join(cells).strip():
                    row = dict(zip(self.header, cells, strict=False))
                    if fault := self._fault(cells, row):
                        start = self.separator.join(cells)[:30]
                        cause = (
                            f"the row {fault}. Mend it, or remove it if it is no item: {start!r}"
                        )
                        raise FileError(self.path, line, cause)
                    yield line, row
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            cause = f"the row cannot be read: not valid CSV ({error}). Check its quotes."
            raise FileError(self.path, line, cause) from None

    def _fault(self, cells: list[str], row: dict[str, str]) -> str | None:
        """Why it is no item. A spreadsheet pads a footer, a total or a rule to the full width."""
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
    lines = text.split("\n", _HEADER_WITHIN_LINES)
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], 1):
        for separator in _SEPARATORS:
            cells = line.split(separator)
            header = [known.get(_folded(cell), cell) for cell in cells]
            if set(needed) <= set(header):
                for name in (name for name in known.values() if header.count(name) > 1):
                    raise FileError(path, number, f"has two columns named {name!r}. Remove one.")
                while not _folded(header[-1]):
                    header.pop()
                padded = all(cell.startswith(" ") for cell in cells[1 : len(header)])
                body = "\n".join(lines[number:])
                return Table(path, header, number, separator, body, needed, padded)
    return None


def _folded(name: str) -> str:
    return " ".join(name.lstrip("\ufeff").replace('"', "").replace("_", " ").split()).casefold()
