"""Finds slips of the keyboard where a format takes any key, so that none is simply unknown."""

from collections.abc import Collection, Iterable

_SHORTEST = 5
"""Shorter words, such as `ip` and `id`, are often one slip from another real word."""


def _one_slip(typed: str, word: str) -> bool:
    typed, word = typed.casefold(), word.casefold()
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    if at is None:
        return abs(len(typed) - len(word)) <= 1
    typed, word = typed[at:], word[at:]
    swapped = typed[1::-1] + typed[2:]
    return typed[1:] in (word, word[1:]) or word[1:] == typed or swapped == word


def misspelt(keys: Iterable[str], known: Collection[str]) -> tuple[str, str] | None:
    """The first key that is one slip from a known word without being one, and that word."""
    for key in keys:
        for word in () if key in known else sorted(known):
            if len(word) >= _SHORTEST and _one_slip(key, word):
                return key, word
    return None
