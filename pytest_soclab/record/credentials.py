"""Keeps the user's real keys out of records and reports. It changes no call."""

import json
import os
import re
from collections.abc import Callable, Collection
from typing import Any

from pytest_soclab.formats.task import Conclusion
from pytest_soclab.record.replies import STATUSES, Reply

MASK = "[credential]"
_ENDINGS = ("KEY", "TOKEN", "SECRET", "PASSWORD", "CREDENTIAL", "CREDENTIALS")
_SHORTEST = 8
_IN_AN_ERROR = re.compile(r"\bsk-[\w*-]{8,}|(?<=Bearer )[\w.~+/=-]{8,}|(?<=://)[^/@\s]+(?=@)")


def _credentials() -> set[str]:
    """The value of each environment variable that is named like a credential."""
    values = (os.environ.get(name, "") for name in os.environ if name.upper().endswith(_ENDINGS))
    return {value.strip() for value in values if len(value.strip()) >= _SHORTEST}


def _without(keys: Collection[str], value: Any) -> Any:
    """Case is ignored, since the simulator echoes a name in lower case."""
    if not keys:
        return value
    pattern = re.compile("|".join(map(re.escape, sorted(keys, key=len, reverse=True))), re.I)

    def mask(item: Any) -> Any:
        if isinstance(item, dict):
            return {mask(name): mask(inner) for name, inner in item.items()}
        if isinstance(item, list | tuple):
            return [mask(inner) for inner in item]
        return pattern.sub(MASK, item) if isinstance(item, str) else item

    return mask(value)


def _is_the_labs_word(key: str) -> bool:
    words = json.dumps([Conclusion.model_json_schema(), list(Reply.__annotations__), STATUSES])
    return key.casefold() in words.casefold()


class Masker:
    """Masks, in one episode's record, each credential that the agent has sent.

    A variable such as `CACHE_KEY=evidence` holds no secret, and masking its value would change
    the judgement. So a value is left as it is if the lab uses that word itself, or if
    `is_in_the_case` says that the scenario does.
    """

    def __init__(self, is_in_the_case: Callable[[str], bool] = lambda _: False) -> None:
        self._is_in_the_case = is_in_the_case
        self._sent: set[str] = set()

    def notice(self, sent: Any) -> None:
        """Look for credentials in a value from outside the lab, before it is recorded."""
        for key in _credentials() - self._sent:
            if _without([key], sent) != sent and not (
                _is_the_labs_word(key) or self._is_in_the_case(key)
            ):
                self._sent.add(key)

    def mask(self, value: Any) -> Any:
        return _without(self._sent, value)


def scrubbed_error(message: str) -> str:
    """A server may echo a key that came from anywhere, so what looks like one goes too."""
    return _IN_AN_ERROR.sub(MASK, _without(_credentials(), message))
