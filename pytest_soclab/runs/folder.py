"""The run folder. One run owns it at a time, and no record in it is ever overwritten."""

import hashlib
import secrets
import shutil
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from pytest_soclab.errors import FileError
from pytest_soclab.record.chain import BrokenChain, head, verified
from pytest_soclab.runs import journal

CONCLUSIONS = ("manifest.json", "report.json", "report.html", "report.md")
"""What a run writes when it ends, and writes anew when it is resumed."""

_OWED = ".owed"
_SPARE = ".spare"
_TAKEN = "already holds a run. Name another folder, or go on with it: --soclab-resume"


def fresh_path(root: Path) -> Path:
    return root / ".soclab" / f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"


def holds_a_run(path: Path) -> bool:
    """False too for a run that was killed before its journal had one whole line."""
    if any((path / name).exists() for name in CONCLUSIONS) or any(path.glob("evidence/*")):
        return True
    return (path / journal.NAME).exists() and b"\n" in read_bytes(path / journal.NAME)


def to_resume(named: Path | None, root: Path) -> Path:
    """The folder that was named, or else the one under `.soclab/` that was written to last."""
    folders = [named] if named else root.glob(".soclab/*")
    with _reporting(named or root / ".soclab", "read"):
        found = [path for path in folders if path.is_dir() and _was_claimed(path)]
        if not found:
            raise FileError(named or root / ".soclab", None, "holds no run to resume")
        return max(found, key=_last_written)


def _was_claimed(path: Path) -> bool:
    """A run that is killed as it starts may leave no more than an empty folder or two."""
    names = {entry.name for entry in path.iterdir()}
    return journal.NAME in names or (names <= {"evidence"} and not holds_a_run(path))


def _last_written(path: Path) -> int:
    file = path / journal.NAME
    return (file if file.exists() else path).stat().st_mtime_ns


def require_unused(path: Path) -> None:
    with _reporting(path, "written"):
        if path.exists() and not path.is_dir():
            raise FileError(path, None, "is not a folder")
        if holds_a_run(path):
            raise FileError(path, None, _TAKEN)


@contextmanager
def _reporting(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, None, f"cannot be {verb}: {error.strerror}") from None


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise FileError(path, None, "is missing, so it cannot be read")
    with _reporting(path, "read"):
        return path.read_bytes()


def read_chain(path: Path, expected_head: str | None) -> tuple[list[str], list[dict[str, Any]]]:
    """A chain's lines and events. With no head to expect, a cut-off last line is left out."""
    *lines, rest = read_bytes(path).decode("utf-8", "surrogateescape").split("\n")
    try:
        if rest and expected_head:
            raise BrokenChain(len(lines) + 1, "the line is cut off")
        return lines, verified(lines, expected_head or head(lines))
    except BrokenChain as error:
        raise FileError(path, None, str(error)) from None


class RunFolder:
    def __init__(self, path: Path, *, resume: bool = False) -> None:
        """Claim the folder by locking its journal. Of two runs that try at once, one fails."""
        self.path = path
        self._appending: dict[str, BinaryIO] = {}
        self._reserved = False
        try:
            if resume:
                self.hold(journal.NAME)
            else:
                self._make()
        except BaseException:
            self.close()
            raise

    def _make(self) -> None:
        with _reporting(self.path, "written"):
            self.path.mkdir(parents=True, exist_ok=True)
            file = self.hold(journal.NAME)
            require_unused(self.path)
            file.truncate(0)  # A run that was killed as it started may have left half a line.
            (self.path / "evidence").mkdir(exist_ok=True)
            if self.path.parent.name == ".soclab":
                (self.path.parent / ".gitignore").write_text("*\n")

    def close(self) -> None:
        if self._reserved:
            with suppress(OSError):
                (self.path / _SPARE).unlink()
        while self._appending:
            self._appending.popitem()[1].close()

    def write(self, name: str, content: str | bytes) -> None:
        """Write a new file, and remove it on failure: half of one would look like tampering."""
        path = self.path / name
        with _reporting(path, "written"):
            file = path.open("xb")
            try:
                with file:
                    file.write(content.encode() if isinstance(content, str) else content)
            except BaseException:
                path.unlink()
                raise

    def write_record(self, name: str, lines: Sequence[str]) -> None:
        self.write(name, "".join(f"{line}\n" for line in lines))

    def _remove(self, name: str) -> None:
        with _reporting(self.path / name, "written"):
            (self.path / name).unlink(missing_ok=True)

    def owe(self, record: str) -> None:
        """Mark a record as due with an empty file, which fits even on a full disk."""
        with _reporting(self.path / record, "written"):
            try:
                self._owing(record).touch()
            except OSError:  # No inode is left either.
                (self.path / _SPARE).rename(self._owing("unknown"))
                raise

    def reserve(self) -> None:
        """Create a spare file, which `owe` can rename if the disk runs out of inodes."""
        with _reporting(self.path, "written"):
            (self.path / _SPARE).touch()
        self._reserved = True

    def settle(self, record: str) -> None:
        with suppress(OSError):  # If it stays, a resumption finds that the journal has the record.
            self._owing(record).unlink()

    def owed(self) -> list[str]:
        return sorted(f"evidence/{path.stem}" for path in self.path.glob(f"*{_OWED}"))

    def _owing(self, record: str) -> Path:
        return self.path / f"{Path(record).name}{_OWED}"

    def replace(self, name: str, content: bytes) -> None:
        path = self.path / name
        with _reporting(path, "written"):
            path.parent.mkdir(exist_ok=True)
        self._remove(name)
        self.write(name, content)

    def hold(self, name: str) -> BinaryIO:
        """Open a file for appending. The lock on it ends with this process, however that ends."""
        if name not in self._appending:
            with _reporting(self.path / name, "written"):
                file = self._appending[name] = (self.path / name).open("ab", buffering=0)
            if sys.platform != "win32":
                import fcntl

                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise FileError(self.path, None, "is in use by another run") from None
                except OSError:
                    pass  # Some network file systems have no locks.
        return self._appending[name]

    def append(self, name: str, line: str) -> None:
        file, data = self.hold(name), f"{line}\n".encode()
        with _reporting(self.path / name, "written"):
            while data:
                data = data[file.write(data) :]

    def set_conclusions_aside(self) -> None:
        """Copy the reports and the manifest to `earlier/N/`, before a finished run is extended."""
        with _reporting(self.path / "earlier", "written"):
            aside = self.path / "earlier" / str(len(list(self.path.glob("earlier/*"))) + 1)
            aside.mkdir(parents=True)
            for name in CONCLUSIONS:
                if (self.path / name).exists():
                    shutil.copy(self.path / name, aside)

    def reopen(self, lines: Sequence[str], keep: Collection[str]) -> None:
        """Cut the journal back to `lines`, remove the reports, and move stray records aside."""
        with _reporting(self.path, "written"):
            self.hold(journal.NAME).truncate(sum(len(line) + 1 for line in lines))
            for name in CONCLUSIONS:
                self._remove(name)
            (self.path / "evidence").mkdir(exist_ok=True)
            for path in list((self.path / "evidence").iterdir()):
                if f"evidence/{path.name}" not in keep:
                    (self.path / "unfinished").mkdir(exist_ok=True)
                    path.rename(self.path / "unfinished" / f"{secrets.token_hex(3)}-{path.name}")

    def check_record(self, name: str, expected_head: str) -> str:
        """The file's SHA-256, if what is on disk is the whole chain that ends in this head."""
        lines, _ = read_chain(self.path / name, expected_head)
        return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()

    def check_digest(self, name: str, digest: str) -> None:
        if hashlib.sha256(read_bytes(self.path / name)).hexdigest() != digest:
            raise FileError(self.path / name, None, "was changed")
