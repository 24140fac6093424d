from collections.abc import Callable
from typing import NamedTuple

from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.result import Result


class Story(NamedTuple):
    """An episode rebuilt from its record, and the command that runs it again."""

    episode: Episode
    rerun: str


Stories = Callable[[str, Result], Story | None]
"""The story of a result in a mode, read when it is asked for. None if it has no sound record."""
