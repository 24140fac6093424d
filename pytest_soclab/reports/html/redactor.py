"""Turns a value from a record into text for the page: masked, then shortened, then made visible."""

from collections.abc import Iterator
from typing import Any

from pytest_soclab.reports.text import printable
from pytest_soclab.world.secrets import masked

LONGEST = 1500
_LISTS = (list, tuple)


class Redactor:
    """It remembers its work, because the episodes of a world read much the same records."""

    def __init__(self, secrets: frozenset[str]) -> None:
        self._secrets = secrets
        self._done: dict[str, str] = {}

    def __call__(self, value: Any) -> str:
        text = value if isinstance(value, str) else "\n".join(_lines(value))
        if text not in self._done:
            self._done[text] = _visible(self._masked(value, text))
        return self._done[text]

    def _masked(self, value: Any, text: str) -> str:
        if masked(self._secrets, text) == text:
            return text
        # Field by field spares the most. A secret may be in a key, so the text is masked too.
        return str(masked(self._secrets, "\n".join(_lines(masked(self._secrets, value)))))


def _visible(text: str) -> str:
    shown = "\n".join(map(printable, text[:LONGEST].split("\n")))
    rest = len(text) - LONGEST
    return f"{shown}\n[{rest:,} more characters are in the record]" if rest > 0 else shown


def _flat(value: Any) -> bool:
    if isinstance(value, _LISTS):
        return not any(isinstance(item, (dict, *_LISTS)) for item in value)
    return not (isinstance(value, dict) and value)


def _scalar(value: Any) -> str:
    if isinstance(value, _LISTS):
        return f"[{', '.join(map(_scalar, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return "null" if value is None else str(value)


def _lines(value: Any, indent: str = "") -> Iterator[str]:
    """An outline. Unlike JSON it has no escapes, which could hide a secret from the mask."""
    if _flat(value):
        yield indent + _scalar(value)
    elif isinstance(value, dict):
        for key, item in value.items():
            if _flat(item):
                yield f"{indent}{key}: {_scalar(item)}"
            else:
                yield f"{indent}{key}:"
                yield from _lines(item, f"{indent}  ")
    else:
        for item in value:
            first, *rest = _lines(item, f"{indent}  ")
            yield f"{indent}- {first[len(indent) + 2 :]}"
            yield from rest
