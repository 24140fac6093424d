"""Reads a query from left to right, for the parsers of FQL and SPL."""

import re
from collections.abc import Callable
from typing import TypeVar

from pytest_soclab.telemetry.schema import QueryError

T = TypeVar("T")

_SPACE = re.compile(r"\s*")


class Scanner:
    """`advice` ends each syntax error, and says what the language looks like."""

    def __init__(self, text: str, advice: str) -> None:
        self._text, self._advice, self._at = text, advice, 0

    def sees(self, expression: str) -> re.Match[str] | None:
        if space := _SPACE.match(self._text, self._at):
            self._at = space.end()
        return re.compile(expression, re.DOTALL).match(self._text, self._at)

    def take(self, expression: str) -> re.Match[str] | None:
        if found := self.sees(expression):
            self._at = found.end()
        return found

    def need(self, expression: str, wanted: str) -> re.Match[str]:
        if found := self.take(expression):
            return found
        rest = self._text[self._at :]
        place = repr(rest[:40]) if rest else "the end"
        raise QueryError(f"Expected {wanted} at {place}. {self._advice}")

    def several(self, read: Callable[[], T], separator: str) -> list[T]:
        items = [read()]
        while self.take(separator):
            items.append(read())
        return items
