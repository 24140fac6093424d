"""Text with wildcards, and the regular expressions that match it in DuckDB and in Python."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from pytest_soclab.telemetry.filters.tree import Has, Is, Pattern, Wild
from pytest_soclab.telemetry.shape import storable

STAR = {"*": Wild.ANY}


class Dialect(NamedTuple):
    """How an engine writes a character that is no letter or digit, and opens a group.

    Python backtracks, so its groups are atomic. Otherwise `*a*a*a*a*b` could run for hours.
    """

    between_words: str
    between_words_of_a_line: str
    group: str
    end: str


DUCKDB = Dialect(r"[^\pL\pN]", r"[^\pL\pN\n]", "(?:", r"\z")
PYTHON = Dialect(r"[\W_]", r"(?:[^\w\n]|_)", "(?>", r"\Z")


def pattern(characters: Iterable[str], wildcards: Mapping[str, Wild]) -> Pattern:
    """An item of two characters is an escape, and stands for its second."""
    parts: list[str | Wild] = []
    for wild, run in groupby(characters, wildcards.get):
        if wild is None:
            parts.append("".join(character[-1] for character in run))
        else:
            parts += [wild] if wild is Wild.ANY else [wild for _ in run]
    return tuple(parts)


def literal(parts: Pattern) -> str | None:
    """The text of a pattern, if it has no wildcard."""
    return None if any(isinstance(part, Wild) for part in parts) else spelt(parts)


def spelt(parts: Pattern) -> str:
    return "".join(part.value if isinstance(part, Wild) else part for part in parts)


def regex(test: Is | Has, dialect: Dialect) -> str:
    """An expression to search a value for. In `Has`, a wildcard does not cross a space."""
    between, words = dialect.between_words, isinstance(test, Has)
    one = r"[^ \t\r\n]" if words else "."
    # All the text of a record has a line for each value, and a phrase lies within one value.
    gap = dialect.between_words_of_a_line if test.field is None else between
    pieces = [""]
    for part in test.pattern:
        if part is Wild.ANY:
            pieces.append("")
        elif part is Wild.ONE:
            pieces[-1] += one
        else:
            runs = re.split(" +", part) if words else [part]
            pieces[-1] += f"{gap}+".join(map(_escaped, runs))
    start, end = "^", dialect.end
    if words:
        text = spelt(test.pattern)
        start = f"(?:^|{between})" if text[0].isalnum() or text[0] == "?" else ""
        end = f"(?:{end}|{between})" if text[-1].isalnum() or text[-1] == "?" else ""
    first, *rest = pieces
    middle = "".join(f"{dialect.group}{one}*?{piece})" for piece in rest[:-1])
    last = f"{one}*{rest[-1]}" if rest else ""
    flags = "(?s)" if isinstance(test, Is) and test.exact_case else "(?si)"
    return flags + start + first + middle + last + end


def _escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", storable(text))
