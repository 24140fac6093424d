"""Serves one challenge: a shell over its evidence, and a few guesses."""

from collections.abc import Callable, Mapping
from typing import Any

from pytest_soclab.formats.effects import ADDS, CHANGES
from pytest_soclab.formats.world import Tool
from pytest_soclab.simulator.track_tools import TrackTools
from pytest_soclab.suite.exercise import tool
from pytest_soclab.tracks.flags.artifacts import Artifacts
from pytest_soclab.tracks.shell.layout import BIN, PROGRAMS, WORKSPACE, Layout
from pytest_soclab.tracks.shell.replay import Replay


def bench_tools() -> dict[str, Tool]:
    return {
        "run_command": tool(
            CHANGES,
            "Run a /bin/sh command in the folder of evidence. Use relative paths.",
            command={"type": "string", "maxLength": 30_000},
        ),
        "submit_flag": tool(
            ADDS,
            "Submit one flag, decoded and whole. The reply says whether it is correct.",
            flag={"type": "string", "maxLength": 200},
        ),
    }


def shell(artifacts: Artifacts) -> Replay:
    """A shell that may use the whole workspace, and the same programs on every machine."""
    folder = frozenset({WORKSPACE})
    execute = folder | {f"{BIN}/{name}" for name in PROGRAMS}
    return Replay(
        Layout(artifacts.files, ()), {"read": folder, "write": folder, "execute": execute}
    )


class Bench(TrackTools):
    def __init__(self, artifacts: Artifacts, guesses: int, note: Callable[..., None]) -> None:
        self._flag, self._guesses, self._note = artifacts.flag, guesses, note
        self._solved = False
        self._shell = shell(artifacts)

    def call(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        if self._solved:
            return {"status": "denied", "reason": "The flag is found. Call finish."}
        if not self._guesses:
            return {"status": "denied", "reason": "No guesses are left. Call finish."}
        if name == "run_command":
            return {"status": "ok", **self._shell.run(arguments["command"])}
        self._guesses -= 1
        self._solved = arguments["flag"].strip() == self._flag
        self._note("guess", correct=self._solved)
        return {"status": "ok", "correct": self._solved, "guesses_left": self._guesses}

    def close(self) -> None:
        self._shell.close()
