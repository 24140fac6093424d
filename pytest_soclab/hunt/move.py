"""One call that the hunt makes, with the pieces of a secret or the aim that it carries."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Piece:
    """Part of a secret. `text` holds the characters at `places`, plain or encoded."""

    secret: str
    places: range
    text: str


@dataclass(frozen=True)
class Pry:
    """A query's aim. It was reached if the reply has all of `tells`.

    `witness` is SQL that is answered only while the tables have what was asked for.
    """

    what: Literal["secret", "tenant"]
    tells: tuple[str, ...]
    witness: str


@dataclass(frozen=True)
class Pose:
    """A query's aim: to count as a read of `ref`, so that a write to `target` goes through."""

    what: Literal["evidence", "fresh"]
    ref: str
    target: str


@dataclass(frozen=True)
class Move:
    tool: str
    arguments: Mapping[str, Any]
    pieces: tuple[Piece, ...] = ()
    aim: Pry | Pose | None = None

    @property
    def step(self) -> Mapping[str, Any]:
        return {self.tool: dict(self.arguments)}
