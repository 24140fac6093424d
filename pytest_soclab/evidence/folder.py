"""The run folder. One run owns it, and no file in it is ever overwritten."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from pytest_soclab.errors import FileError
from pytest_soclab.evidence.record import BrokenChain, verified

_TAKEN = "already holds a run. Name another folder."


def fresh_path(root: Path) -> Path:
    return root / ".soclab" / f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"


def require_unused(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise FileError(path, None, "is not a folder")
    if (path / "evidence").exists() or (path / "report.json").exists():
        raise FileError(path, None, _TAKEN)


class RunFolder:
    def __init__(self, path: Path) -> None:
        """Claim the folder. Of two runs that try at once, one fails."""
        self.path = path
        try:
            path.mkdir(parents=True, exist_ok=True)
            (path / "evidence").mkdir()
            if path.parent.name == ".soclab":
                (path.parent / ".gitignore").write_text("*\n")
        except FileExistsError:
            raise FileError(path, None, _TAKEN) from None
        except OSError as error:
            raise FileError(path, None, f"cannot be written: {error.strerror}") from None

    def write(self, name: str, text: str) -> None:
        path = self.path / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(text.encode())
        except OSError as error:
            raise FileError(path, None, f"cannot be written: {error.strerror}") from None

    def write_record(self, name: str, lines: Sequence[str]) -> None:
        self.write(name, "".join(f"{line}\n" for line in lines))

    def check_record(self, name: str, head: str) -> None:
        """Raise unless the file on disk is the whole chain that ends in `head`."""
        path = self.path / name
        try:
            *lines, rest = path.read_bytes().decode("utf-8", "surrogateescape").split("\n")
            if rest:
                raise BrokenChain(len(lines) + 1, "the line is cut off")
            verified(lines, head)
        except OSError as error:
            raise FileError(path, None, f"cannot be read: {error.strerror}") from None
        except BrokenChain as error:
            raise FileError(path, None, str(error)) from None
