"""Walk and remove a folder whose contents a command chose. No link is ever followed."""

import os
import stat
import uuid
from pathlib import Path

from pytest_soclab.errors import SoclabError

ENTRIES = 5000
TOTAL_BYTES = 64 * 2**20


class Unreadable(SoclabError):
    """The workspace cannot be read in full. Reading only part could hide what a command did."""


def files(root: Path, *, unlock: bool) -> list[Path]:
    """The regular files. `unlock` gives the owner access again; no command may be running."""
    found, pending, entries, size = [], [root], 0, 0
    while pending:
        path = pending.pop()
        try:
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                if unlock and status.st_mode & 0o500 != 0o500:
                    path.chmod(status.st_mode | 0o500)
                with os.scandir(path) as listing:
                    for entry in listing:
                        if (entries := entries + 1) > ENTRIES:
                            raise Unreadable(f"the workspace holds more than {ENTRIES} entries")
                        pending.append(path / entry.name)
            elif stat.S_ISREG(status.st_mode):
                if unlock and not status.st_mode & 0o400:
                    path.chmod(status.st_mode | 0o400)
                if (size := size + status.st_size) > TOTAL_BYTES:
                    raise Unreadable(f"the workspace holds more than {TOTAL_BYTES >> 20} MiB")
                found.append(path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # A running command moved it.
        except OSError as error:
            raise Unreadable(f"part of the workspace cannot be read: {error.strerror}") from None
    return sorted(found)


def remove(root: Path) -> None:
    """Remove it all. Folders are first moved to the top, so that their depth does not matter."""
    root.chmod(0o700)
    pending = [root]
    while pending:
        folder = pending.pop()
        for path in list(folder.iterdir()):
            if stat.S_ISDIR(path.lstat().st_mode):
                path.chmod(0o700)
                pending.append(path.rename(root / uuid.uuid4().hex))
            else:
                path.unlink()
        if folder != root:
            folder.rmdir()
    root.rmdir()
