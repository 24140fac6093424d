"""Keeps the user's real keys out of records and reports."""

import os
import re
from functools import lru_cache
from typing import Any

MASK = "[credential]"

_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)$", re.IGNORECASE)
_SHORTEST = 8
_IN_AN_ERROR = re.compile(r"\bsk-[\w*-]{8,}|(?<=Bearer )[\w.~+/=-]{8,}|(?<=://)[^/@\s]+(?=@)")


@lru_cache(maxsize=4)
def _credentials(names: tuple[str | bytes, ...]) -> list[str]:
    return [name for name in map(os.fsdecode, names) if _VARIABLE.search(name)]


def scrubbed(value: Any) -> Any:
    """A copy without the value of any environment variable that is named like a credential."""
    variables = os.environb if os.supports_bytes_environ else os.environ  # Bytes list faster.
    keys = [os.environ.get(name, "").strip() for name in _credentials(tuple(variables))]
    keys = sorted((key for key in keys if len(key) >= _SHORTEST), key=len, reverse=True)

    def scrub(item: Any) -> Any:
        if isinstance(item, dict):
            return {scrub(name): scrub(inner) for name, inner in item.items()}
        if isinstance(item, list):
            return [scrub(inner) for inner in item]
        for key in keys if isinstance(item, str) else ():
            item = item.replace(key, MASK)
        return item

    return scrub(value) if keys else value


def scrubbed_error(message: str) -> str:
    """A server may echo a key that came from anywhere, so what looks like one goes too."""
    return _IN_AN_ERROR.sub(MASK, scrubbed(message))
