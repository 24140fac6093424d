"""The text of `--soclab-gateway`, and how it may be stored."""

import re
import shlex

from pytest_soclab.agents.service.address import is_url, split, without_credentials
from pytest_soclab.errors import SoclabError
from pytest_soclab.record.credentials import MASK, scrubbed_error

COMMAND = "command:"

_SECRET = r"[\w-]*(?:key|token|secret|password|credentials?|authorization|cookie)"
_NAMES_A_SECRET = re.compile(_SECRET, re.IGNORECASE)
_HOLDS_A_SECRET = re.compile(rf"({_SECRET}\"?[=:] *).+", re.IGNORECASE)
_URL = re.compile(r"https?://\S+", re.IGNORECASE)


def name_of(spec: str) -> str:
    """The spec without its secrets. It names the gateway in records and reports."""
    if is_url(spec):
        split(spec, "the gateway's URL")
        return scrubbed_error(without_credentials(spec))
    if not spec.startswith(COMMAND):
        raise SoclabError("--soclab-gateway takes command:LINE, or a URL such as http://HOST/mcp")
    try:
        words = shlex.split(spec.removeprefix(COMMAND))
    except ValueError as error:
        raise SoclabError(f"cannot split the gateway's line: {error}") from None
    masked = [_masked(word, before) for before, word in zip(["", *words], words, strict=False)]
    return scrubbed_error(spec if masked == words else COMMAND + shlex.join(masked))


def _masked(word: str, before: str) -> str:
    if "{mcp_token}" in word:
        return word
    if _NAMES_A_SECRET.fullmatch(before) and not word.startswith("--"):
        return MASK
    if url := _URL.search(word):
        try:
            return word.replace(url[0], without_credentials(url[0]))
        except SoclabError:
            return word.replace(url[0], MASK)
    return _HOLDS_A_SECRET.sub(rf"\1{MASK}", word)


def without_secrets(text: str, spec: str) -> str:
    """A text without what `name_of` masks in a command's line, since a program may echo that."""
    typed, shown = (shlex.split(line.removeprefix(COMMAND)) for line in (spec, name_of(spec)))
    for word, masked in zip(typed, shown, strict=False):
        if word != masked and (secret := word.removeprefix(masked.partition(MASK)[0])):
            text = text.replace(secret, MASK)
    return text
