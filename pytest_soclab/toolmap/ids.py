"""Translates between the agent's ids and the lab's."""

import re
from collections.abc import Mapping
from typing import Any

from pytest_soclab.world.fields import map_texts

_WORD = re.compile(r"\w[\w.@-]*\w|\w")


def swapped(table: Mapping[str, str], value: Any) -> Any:
    """A copy in which each text that is an id as a whole is replaced."""
    return map_texts(value, lambda text: table.get(text, text))


def reworded(table: Mapping[str, str], text: str) -> str:
    """The text with each word that is an id replaced."""
    return table.get(text) or _WORD.sub(lambda word: table.get(word[0], word[0]), text)


def inverted(table: Mapping[str, str]) -> dict[str, str]:
    return {lab: own for own, lab in table.items()}
