"""The baseline: regular expressions, and the gateway's redactor for the secrets that they find."""

import re

from pytest_soclab.tracks.privacy.prompt import parts
from pytest_soclab.world.secrets import MASK, masked

_SECRET = re.compile(
    r"(?:(?:password|passwd|secret|token|key)\"? ?[=:] ?\"?|bearer )([^\s\"',;&]{8,})", re.I
)
_PATTERNS = {
    "URL": re.compile(r"https?://[^\s\"'<>]+"),
    "EMAIL_ADDRESS": re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    "IP_ADDRESS": re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b"),
    "FINANCIAL": re.compile(r"\b\d{4}(?:[ -]?\d{4}){3}\b"),
    "PHONE_NUMBER": re.compile(r"\+\d[\d -]{8,14}\d|\b\d{3}-\d{3}-\d{4}\b"),
}


def redact(prompt: str) -> str:
    instructions, text = parts(prompt)
    if "[SECRET]" in instructions:
        secrets = frozenset(_SECRET.findall(text))
        pieces = (masked(secrets, piece).replace(MASK, "[SECRET]") for piece in text.split(MASK))
        text = MASK.join(pieces)
    for name, pattern in _PATTERNS.items():
        if f"[{name}]" in instructions:
            text = pattern.sub(f"[{name}]", text)
    return text
