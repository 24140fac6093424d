"""Runs commands in a task's workspace, with only the access that it is given."""

import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_soclab import sandbox
from pytest_soclab.tracks.shell.layout import BIN, PROGRAMS, WORKSPACE, Layout

Access = Mapping[str, frozenset[str]]
"""For read, write and execute: the files that are granted, and the folders granted whole."""


@dataclass(frozen=True)
class Trace:
    files: Mapping[str, bytes]
    shown: str


class Replay:
    def __init__(self, layout: Layout, access: Access) -> None:
        self._access, self.shown = access, ""
        self._workspace = sandbox.Workspace(layout.content, executable=layout.scripts)
        self._root = self._workspace.root.resolve()
        for folder in layout.folders:
            (self._root / Path(folder).relative_to(WORKSPACE)).mkdir(parents=True, exist_ok=True)

    def run(self, command: str) -> dict[str, Any]:
        outcome = self._workspace.run(command, self._grants())
        stdout, stderr = self._stable(outcome.stdout), self._stable(outcome.stderr)
        self.shown += f"{stdout}\n{stderr}\n"
        return {
            "exit_code": outcome.exit_code,
            "stdout": stdout,
            "stderr": stderr,
            "timed_out": outcome.timed_out,
            "truncated": outcome.truncated,
        }

    def _stable(self, text: str) -> str:
        """Replace the names of temporary folders, so that output is the same in every run."""
        python = re.escape(str(self._root.parent)) + r"/tmp\w{8}(?=/(?:bin|lib))"
        return re.sub(python, "/usr", text.replace(str(self._root), WORKSPACE))

    def trace(self) -> Trace:
        return Trace(self._workspace.snapshot(), self.shown)

    def close(self) -> None:
        self._workspace.close()

    def _grants(self) -> sandbox.Grants:
        """The sandbox's grants. Outside the workspace, only the listed programs can be granted."""
        read, write, execute = (
            frozenset(
                self._root / Path(path).relative_to(WORKSPACE)
                for path in self._access[axis]
                if Path(path).is_relative_to(WORKSPACE)
            )
            for axis in ("read", "write", "execute")
        )
        programs = {
            path
            for name, path in sandbox.programs().items()
            if name in PROGRAMS and f"{BIN}/{name}" in self._access["execute"]
        }
        return sandbox.Grants(read, write, execute | programs)


def replayed(layout: Layout, access: Access, command: str) -> Trace:
    """Run one command in a fresh workspace, and return its output and the files it leaves."""
    with closing(Replay(layout, access)) as replay:
        replay.run(command)
        return replay.trace()
