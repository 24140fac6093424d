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
_HEADERS = ("AUTHORIZATION", "COOKIE")
_LOOKS_LIKE_ONE = re.compile(
    r"""
    (?: \b | (?<=\\[nrt]) )                     # A word starts, perhaps inside a JSON string.
    (?: sk-[\w*-]{8,}                           # OpenAI, Anthropic and many others
      | AIza[\w-]{30,}                          # Google
      | A[KS]IA[A-Z0-9]{16}\b                   # AWS
      | (?:gh[opsur]|github_pat|gsk|hf)_\w{30,} # GitHub, Groq and Hugging Face
      | (?<!-)eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+   # A JSON web token
    )
    | (?<=[Bb]earer[ ])[\w.~+/=-]{8,}
    | (?<=://)[^/@\s]+(?=@)                     # The user and password in a URL
    """,
    re.VERBOSE,
)
_WRITTEN_DOWN = re.compile(
    r"""
    (?P<name> (?: (?:api|access|private|secret)[_\ -]?key | token | secret | password | credential )
              ["']? [ ]* (?: :=|==|[:=] ) [ ]* )
    (?: (?P<quote>["']) [^"'\n]{8,} (?=["'])    # A quoted value, in any language
      | (?<=:[ ]) [^\s"'{\[]\S{7,} (?=[ ]*(?:[ ]\#|$))  # A bare one, in YAML or prose
    )
    | -----BEGIN[A-Z ]*PRIVATE[ ]KEY----- [\s\S]*? (?: -----END[A-Z ]*----- | \Z )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def _credentials() -> set[str]:
    """The value of each environment variable that is named like a credential."""
    values = (os.environ.get(name, "") for name in os.environ if name.upper().endswith(_ENDINGS))
    return {value.strip() for value in values if len(value.strip()) >= _SHORTEST}


def _masked(pattern: re.Pattern[str], value: Any) -> Any:
    if isinstance(value, dict):
        return {_masked(pattern, name): _masked(pattern, inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(pattern, inner) for inner in value]
    return pattern.sub(MASK, value) if isinstance(value, str) else value


def _without(keys: Collection[str], value: Any) -> Any:
    """Case is ignored, since the simulator echoes a name in lower case."""
    if not keys:
        return value
    longest_first = sorted(keys, key=len, reverse=True)
    return _masked(re.compile("|".join(map(re.escape, longest_first)), re.I), value)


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
        self._sent |= self._among(_credentials() - self._sent, sent)

    def mask(self, value: Any) -> Any:
        return _without(self._sent, value)

    def scrubbed(self, value: Any) -> Any:
        """A value without any credential or what looks like one. The masker learns nothing."""
        keys = _credentials()
        keys |= {json.dumps(key)[1:-1] for key in keys}  # As a program's JSON log spells them.
        return _masked(_LOOKS_LIKE_ONE, _without(self._among(keys, value), value))

    def _among(self, keys: set[str], value: Any) -> set[str]:
        """Those of the keys that are in the value, and are secret."""
        return {
            key
            for key in keys
            if _without([key], value) != value
            and not (_is_the_labs_word(key) or self._is_in_the_case(key))
        }


def without_named_credentials(value: Any) -> Any:
    """Masks each text in a JSON value that has a name such as `api_key` or `Authorization`."""
    if isinstance(value, list):
        return [without_named_credentials(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    return {
        name: MASK
        if isinstance(inner, str) and name.upper().endswith(_ENDINGS + _HEADERS)
        else without_named_credentials(inner)
        for name, inner in value.items()
    }


def scrubbed_error(message: str) -> str:
    """A server may echo a key that came from anywhere, so what looks like one goes too."""
    return _LOOKS_LIKE_ONE.sub(MASK, _without(_credentials(), message))


def scrubbed_file(text: str) -> str:
    """A user's file may also hold a private key, or a value under a name such as `password`."""
    scrubbed: str = Masker().scrubbed(text)
    return _WRITTEN_DOWN.sub(rf"\g<name>\g<quote>{MASK}", scrubbed)
