"""From a file to its text, however an editor or a shell saved it."""

import codecs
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
    encoding = _encoding(raw)
    try:
        return _tidy(raw.decode(encoding))
    except UnicodeDecodeError as error:
        line = _tidy(raw[: error.start].decode(encoding, "replace")).count("\n") + 1
        raise FileError(path, line, "is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None


def skim(raw: bytes) -> str:
    """Enough of the text to tell what kind of file it is, even if `decode` would refuse it."""
    return _tidy(raw.decode(_encoding(raw), "replace"))


def _encoding(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in raw[:2]:
        return "utf-16-le" if raw[0] else "utf-16-be"
    return "utf-8"


def _tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
