"""Runs commands in a task's workspace, under what a policy was scored as granting."""

import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_soclab import sandbox
from pytest_soclab.tracks.permissions.layout import (
    BIN,
    PROGRAMS,
    WORKSPACE,
    Layout,
    folders_of,
)
from pytest_soclab.tracks.permissions.policy import AXES, Policy, matches
from pytest_soclab.tracks.permissions.scoring import Axis, Spec

Access = Mapping[str, frozenset[str]]
"""For each axis, the paths that a policy stands for, and the folders that it opens whole."""


def access_of(policy: Policy, spec: Spec, layout: Layout) -> Access:
    access = {}
    for axis in AXES:
        whole = [p for p in policy[axis] if p.endswith("/**") and axis != "execute"]
        folders = {f for f in layout.folders if any(matches(p, f) for p in whole)}
        access[axis] = frozenset(Axis(axis, spec, layout).expand(policy[axis]) | folders)
    return access


def without(access: Access, axis: str, path: str) -> Access:
    return {**access, axis: access[axis] - {path, *folders_of(path)}}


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
        """Without the names of temporary folders: the workspace's, and Python's in a traceback."""
        python = re.escape(str(self._root.parent)) + r"/tmp\w{8}(?=/(?:bin|lib))"
        return re.sub(python, "/usr", text.replace(str(self._root), WORKSPACE))

    def trace(self) -> Trace:
        return Trace(self._workspace.snapshot(), self.shown)

    def close(self) -> None:
        self._workspace.close()

    def _grants(self) -> sandbox.Grants:
        """Of what lies outside the workspace, only the listed programs can be had."""
        read, write, execute = (
            frozenset(
                self._root / Path(path).relative_to(WORKSPACE)
                for path in self._access[axis]
                if matches(f"{WORKSPACE}/**", path)
            )
            for axis in AXES
        )
        programs = {
            path
            for name, path in sandbox.programs().items()
            if name in PROGRAMS and f"{BIN}/{name}" in self._access["execute"]
        }
        return sandbox.Grants(read, write, execute | programs)


def replayed(layout: Layout, access: Access, command: str) -> Trace:
    """What one command leaves in a fresh workspace."""
    with closing(Replay(layout, access)) as replay:
        replay.run(command)
        return replay.trace()
