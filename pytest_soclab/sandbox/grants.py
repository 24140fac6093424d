"""Turns the paths that a command is granted into Landlock rules, within what the sandbox allows."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol, Self

from pytest_soclab.errors import SoclabError
from pytest_soclab.sandbox import system
from pytest_soclab.sandbox.landlock import EXECUTE, LIST, READ, WRITE

_UNTOUCHED = 10**18
"""The modification time of a placeholder, which any write replaces."""


class _Rooted(Protocol):
    root: Path


@dataclass(frozen=True)
class Grants:
    """Absolute real paths. A file means that file, and a directory its whole subtree."""

    read: frozenset[Path] = frozenset()
    write: frozenset[Path] = frozenset()
    execute: frozenset[Path] = frozenset()

    def __post_init__(self) -> None:
        for axis in ("read", "write", "execute"):
            paths = frozenset(map(Path, getattr(self, axis)))
            for path in paths:
                if not path.is_absolute():
                    raise SoclabError(f"{axis} grant {str(path)!r}: the path must be absolute")
            object.__setattr__(self, axis, paths)

    @classmethod
    def everything(cls, workspace: _Rooted) -> Self:
        """The most that any command gets: the workspace, and the system's programs."""
        own = frozenset({workspace.root})
        return cls(read=own | system.grantable(), write=own, execute=own | system.grantable())


def in_workspace(paths: Iterable[Path], root: Path) -> set[Path]:
    """The part of these grants that lies in the workspace. A path through a link is dropped."""
    found = set()
    for path in paths:
        if root.is_relative_to(path):
            found.add(root)
        elif path.is_relative_to(root):
            with suppress(OSError, ValueError):  # No file can have such a name.
                if os.path.realpath(path) == str(path):
                    found.add(path)
    return found


@lru_cache(maxsize=64)
def _in_system(paths: frozenset[Path], areas: frozenset[Path]) -> frozenset[Path]:
    found = set(paths & areas)
    for path in paths - areas:
        with suppress(OSError, ValueError):
            if not areas.isdisjoint(path.parents):
                if os.path.realpath(path) == str(path):
                    found.add(path)
            else:
                prefix = str(path).rstrip("/") + "/"
                found.update(area for area in areas if str(area).startswith(prefix))
    return frozenset(found)


def rules(grants: Grants, root: Path) -> dict[str, int]:
    """The Landlock rights of each path."""
    areas = system.grantable()
    result = {**system.baseline(), str(root): LIST}
    for paths, rights in (
        (in_workspace(grants.read - areas, root), READ),
        (in_workspace(grants.write, root), WRITE),
        (in_workspace(grants.execute - areas, root), EXECUTE),
        (_in_system(grants.read, areas), READ | LIST),
        (_in_system(grants.execute, areas), READ | EXECUTE),  # The kernel reads what it executes.
    ):
        for name in map(str, paths):
            result[name] = result.get(name, 0) | rights
    return result


@contextmanager
def placeholders(writable: set[Path], root: Path) -> Iterator[None]:
    """Create the writable files that are missing, since a Landlock rule needs an existing file.

    Those that the command did not touch are removed afterwards.
    """
    with ExitStack() as undo:
        for path in sorted(writable, reverse=True):  # A folder's files come before the folder.
            with suppress(OSError):
                if any(folder in writable and folder.is_dir() for folder in path.parents):
                    continue  # The command can create it, as a file or as a folder.
                for folder in reversed(path.parents):
                    if folder.is_relative_to(root) and not folder.exists():
                        folder.mkdir()
                        undo.callback(_remove_if_empty, folder)
                path.touch(exist_ok=False)
                os.utime(path, ns=(0, _UNTOUCHED))
                undo.callback(_remove_if_untouched, path)
        yield


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _remove_if_untouched(path: Path) -> None:
    with suppress(OSError):
        status = path.lstat()
        if (status.st_size, status.st_mtime_ns) == (0, _UNTOUCHED):
            path.unlink()
