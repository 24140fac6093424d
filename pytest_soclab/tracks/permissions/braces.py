"""Expands `{a,b}` and `{01..12}` in the names of filler files."""

import re
from collections.abc import Iterator

_BRACES = re.compile(r"\{(?:(\d{1,3})\.\.(\d{1,3})|([^{}]*,[^{}]*))\}")


def expand_braces(text: str) -> Iterator[str]:
    found = _BRACES.search(text)
    if not found:
        yield text
        return
    first, last, listed = found.groups()
    if listed:
        choices = listed.split(",")
    else:
        choices = [str(n).zfill(len(first)) for n in range(int(first), int(last) + 1)]
    for choice in choices:
        yield from expand_braces(text[: found.start()] + choice + text[found.end() :])
