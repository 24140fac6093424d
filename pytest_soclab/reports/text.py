"""Keeps text from a scenario or an agent from being anything but text."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

_MARKUP = re.compile(
    r"[\\`*\[\]<>&|~#@$]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.", re.IGNORECASE
)


def printable(text: str, limit: int | None = None) -> str:
    """One line in which control codes, invisible marks and illegal characters are spelt out."""
    if limit and len(text) > limit:
        text = f"{text[: limit - 3]}..."
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def brief(value: Any, limit: int = 60) -> str:
    plain = isinstance(value, str) and value and " " not in value
    return printable(value if plain else json.dumps(value, ensure_ascii=False), limit)


def markdown(text: str, limit: int | None = None) -> str:
    """Text that Markdown shows as it is: no markup, HTML, link or mention.

    Mail addresses, mentions and references are linked after entities are read, so a comment
    parts each from its sign.
    """
    return _MARKUP.sub(
        lambda found: f"&#{ord(found[0])};" + "<!-- -->" * (found[0] in "#@"),
        printable(text, limit),
    )


def markdown_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ([markdown(str(cell)) for cell in row] for row in [headers, *rows])
    first, *rest = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([first, "|---" * len(headers) + "|", *rest])
