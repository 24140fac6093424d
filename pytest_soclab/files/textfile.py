"""Reads a text file in UTF-8, UTF-16 or UTF-32, with or without a BOM."""

import json
from pathlib import Path

from pytest_soclab.errors import FileError

MAX_BYTES = 64 * 2**20


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(path, None, f"cannot be read: {error.strerror}") from None
    if len(raw) > MAX_BYTES:
        raise FileError(path, None, f"is larger than the limit of {MAX_BYTES >> 20} MiB")
    return raw


def read(path: Path) -> str:
    return decode(path, read_bytes(path))


def decode(path: Path, raw: bytes) -> str:
    """The text, with no BOM and with `\\n` for each line end. A code page is never guessed."""
    encoding = json.detect_encoding(raw)
    try:
        return _tidy(raw.decode(encoding))
    except UnicodeDecodeError as error:
        line = _tidy(error.object[: error.start].decode(encoding, "replace")).count("\n") + 1
        raise FileError(path, line, "is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None


def skim(raw: bytes) -> str:
    """Like `decode`, but replaces bad bytes. Use it only to tell what kind of file this is."""
    return _tidy(raw.decode(json.detect_encoding(raw), "replace"))


def _tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
