"""A conversation with a model, as the loop sees it under any protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Call:
    """`arguments` is whatever the model sent. The lab answers all but an object as invalid."""

    id: str
    name: str
    arguments: Any


@dataclass(frozen=True)
class Turn:
    """One reply of the model. `input_tokens` includes cached ones.

    If the reply has a `fault`, its tokens are counted and the episode ends in an error.
    """

    text: str
    calls: Sequence[Call]
    input_tokens: int
    output_tokens: int
    fault: str | None = None


class Chat(Protocol):
    """The messages of one episode."""

    def say(self, text: str) -> None:
        """Add a message from the user."""

    def answer(self, replies: Sequence[tuple[Call, str]]) -> None:
        """Add a reply to each call of the last turn."""

    def turn(self) -> Turn:
        """Ask the model, and add what it said."""
