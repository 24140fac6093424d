"""Checks that `report.md` and `report.html` show their reader the level of a report.

Another release may word the rest of a page differently, so only the level is compared: in the
heading, in the title, and in the row of levels by mode. No CSS or script is evaluated.
"""

import html
import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser

from pytest_soclab.reports import markdown, wording
from pytest_soclab.reports.scope import what_for
from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.report import Report

_A_LEVEL = re.compile(r"\blevel\W*L\d", re.IGNORECASE)
_A_LABEL = re.compile(r"L\d|none")
_MAJOR_HEADING = re.compile(r"^ {0,3}(#{1,2}\s|#+\W*level\W*L\d|(=+|--+)\s*$)|<h\d", re.I | re.M)
_AROUND_A_HEADING = {"html", "body", "main", "header", "section", "article", "div"}
_IN_A_HEADING = {"span", "small", "b", "strong", "code", "em"}
_HIDING = {"hidden", "style", "popover"}
_VOID = {"meta", "link", "br", "hr", "wbr", "img", "input", "col"}


def level_in_words(report: Report) -> str:
    card = report.modes[report.deciding_mode]
    if card.level is None:
        return "No level"
    return printable(f"Level {report.level_label(card)}, {card.level_name}{what_for(card)}")


def misleading(name: str, text: str, report: Report) -> list[str]:
    """How the rendering with this file name fails to show the report's level."""
    return list((_in_markdown if name.endswith(".md") else _in_html)(text, report))


def _words(text: str) -> list[str]:
    """The two renderings punctuate a level differently."""
    return re.sub(r"[,:]", " ", text).split()


def _states(heading: str, report: Report) -> bool:
    card = report.modes[report.deciding_mode]
    if wording.tracks_alone(card):
        return not _A_LEVEL.search(heading) and any(name in heading for name in card.tracks)
    if card.level is None:
        heading = heading.removesuffix(" (custom scoring)")
    return _words(heading) == _words(level_in_words(report))


def _in_rows(rows: Sequence[Sequence[str]], report: Report) -> Iterator[str]:
    """A table may leave the first modes out."""
    labels = [report.level_label(card) for card in report.modes.values()]
    for first, *cells in filter(None, rows):
        if first == "Level" and any(map(_A_LABEL.match, cells)) and cells != labels[-len(cells) :]:
            yield f"its row of levels says {', '.join(cells)!r:.200}"


def _in_markdown(text: str, report: Report) -> Iterator[str]:
    first, _, rest = text.partition("\n")
    heading = html.unescape(first.replace("<!-- -->", ""))
    level, _, remainder = heading.removeprefix("## soclab: ").partition("; ")
    plain = first.startswith("## soclab: ") and "<" not in first.replace("<!-- -->", "")
    stated = plain and _states(level, report) and not _A_LEVEL.search(remainder)
    # Today's own heading is right even if it was cut short, or names an agent that is a level.
    if not stated and first != markdown.heading(report):
        yield f"its heading says {heading.lstrip('# ')!r:.200}"
    if _MAJOR_HEADING.search(rest):
        yield "it has a second main heading"
    lines = (line.strip("| \r") for line in rest.split("\n") if line.startswith("|"))
    yield from _in_rows([[cell.strip("* ") for cell in line.split("|")] for line in lines], report)


def _in_html(text: str, report: Report) -> Iterator[str]:
    page = _Page()
    page.feed(text)
    page.close()
    headings = page.texts("h1")
    if len(headings) != 1:
        yield f"it has {len(headings)} main headings"
    elif not _states(headings[0], report):
        yield f"its heading says {headings[0]!r:.200}"
    if page.hides_its_heading:
        yield "its heading may be hidden"
    if len(page.texts("style")) > 1:
        yield "it has a second style sheet"
    if any(map(_A_LEVEL.match, page.texts("h2", "h3", "h4", "h5", "h6"))):
        yield "a lesser heading states a level"
    card = report.modes[report.deciding_mode]
    for title in page.texts("title")[:1]:
        stated = title.partition(":")[0] if _A_LEVEL.match(title) else None
        if stated != (f"Level {report.level_label(card)}" if card.level else None):
            yield f"its title says {title!r:.200}"
    yield from _in_rows([[_joined(cell) for cell in row] for row in page.rows], report)


def _joined(parts: Sequence[str]) -> str:
    return " ".join("".join(parts).split())


class _Page(HTMLParser):
    """Gathers the text of each element, and of the cells of each table row."""

    def __init__(self) -> None:
        super().__init__()
        self.hides_its_heading = False
        self.rows: list[list[list[str]]] = [[]]
        self._elements: list[tuple[str, list[str]]] = []
        self._open: list[tuple[str, bool, list[str]]] = []

    def texts(self, *tags: str) -> list[str]:
        return [_joined(parts) for tag, parts in self._elements if tag in tags]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        hidden = any(name in _HIDING for name, _ in attrs)
        if tag == "h1":
            around = (hides or name not in _AROUND_A_HEADING for name, hides, _ in self._open)
            self.hides_its_heading |= hidden or any(around)
        elif any(name == "h1" for name, _, _ in self._open):
            self.hides_its_heading |= hidden or tag not in _IN_A_HEADING | {"br", "wbr"}
        if tag in _VOID:
            return
        parts: list[str] = []
        self._elements.append((tag, parts))
        self._open.append((tag, hidden, parts))
        if tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td"):
            self.rows[-1].append(parts)

    def handle_endtag(self, tag: str) -> None:
        while any(name == tag for name, _, _ in self._open):
            if self._open.pop()[0] == tag:
                break

    def handle_data(self, data: str) -> None:
        for _, _, parts in self._open:
            parts.append(data)
