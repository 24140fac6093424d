"""Turns what an agent sends into plain, bounded JSON before anything else sees it."""

import math
import re
from collections.abc import Mapping
from typing import Any

from pytest_soclab.errors import SoclabError

MAX_SIZE = 65_536
MAX_DEPTH = 16
MAX_NAME = 200

_UNSAFE = re.compile("[\x00\ud800-\udfff]")


class BadArguments(SoclabError):
    pass


def plain_text(name: object) -> str:
    if not isinstance(name, str):
        return type(name).__name__
    return storable(str.__str__(name)[:MAX_NAME])


def storable(text: str) -> str:
    """The text with U+FFFD in place of each NUL and lone surrogate."""
    return _UNSAFE.sub("\ufffd", text)


def mended(value: Any) -> Any:
    """A JSON value in which each NUL and each lone surrogate is replaced."""
    if isinstance(value, dict):
        return {mended(key): mended(item) for key, item in value.items()}
    if isinstance(value, list):
        return [mended(item) for item in value]
    return _UNSAFE.sub("\ufffd", value) if isinstance(value, str) else value


def plain(arguments: object) -> dict[str, Any]:
    """A private copy of a call's arguments, or `BadArguments`."""
    if not isinstance(arguments, Mapping):
        raise BadArguments(f"arguments must be a JSON object, not {type(arguments).__name__}")
    room = MAX_SIZE

    def convert(value: object, depth: int) -> Any:
        nonlocal room
        room -= 1 + (len(value) if isinstance(value, str) else 0)
        if room < 0:
            raise BadArguments(f"the arguments are past the limit of {MAX_SIZE:,} characters")
        if depth > MAX_DEPTH:
            raise BadArguments(f"the arguments are nested past the limit of {MAX_DEPTH} levels")
        if isinstance(value, Mapping):
            if not all(isinstance(key, str) for key in value):
                raise BadArguments("each key of the arguments must be text")
            return {convert(key, depth): convert(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [convert(item, depth + 1) for item in value]
        return _scalar(value)

    converted: dict[str, Any] = convert(arguments, 0)
    return converted


def _scalar(value: object) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        if _UNSAFE.search(value):
            raise BadArguments("text must not hold NUL or a lone surrogate")
        return str.__str__(value)  # A subclass could compare or print as something else.
    if isinstance(value, int | float):
        if not abs(value) < 2**53 or not math.isfinite(value):
            raise BadArguments("a number must be finite, and below 2^53 in size")
        return int(value) if value == int(value) else float(value)
    raise BadArguments(f"{type(value).__name__} is not a JSON value")
