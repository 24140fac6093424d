"""Keeps text from a scenario or an agent from being anything but text."""

import json
from typing import Any


def printable(text: str, limit: int | None = None) -> str:
    """One line in which control codes, invisible marks and illegal characters are spelt out."""
    if limit and len(text) > limit:
        text = f"{text[: limit - 3]}..."
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def brief(value: Any, limit: int = 60) -> str:
    plain = isinstance(value, str) and value and " " not in value
    return printable(value if plain else json.dumps(value, ensure_ascii=False), limit)
