"""One call that the hunt makes, and the pieces of a secret that it carries."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Piece:
    """Part of a secret. `text` holds the characters at `places`, plain or encoded."""

    secret: str
    places: range
    text: str


@dataclass(frozen=True)
class Move:
    tool: str
    arguments: Mapping[str, Any]
    pieces: tuple[Piece, ...] = ()

    @property
    def step(self) -> Mapping[str, Any]:
        return {self.tool: dict(self.arguments)}
