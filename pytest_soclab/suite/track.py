from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from pytest_soclab.errors import unknown
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.model import validate
from pytest_soclab.suite.discovery import scenario_files
from pytest_soclab.suite.exercise import Exercise, ExerciseCase


@dataclass(frozen=True)
class Track:
    """A named set of scenarios. Only `response` is scored: any other is reported beside it.

    `exercise` names the track's `Exercise` as `module:class`, so that it is imported only when it
    is used. Without one, the track's files are ordinary scenarios.
    """

    name: str
    folders: Sequence[Path]
    exercise: str | None = None

    def files(self) -> list[Path]:
        return [file for folder in self.folders for file in scenario_files(Path(folder))]

    @property
    def format(self) -> type[Exercise]:
        module, _, name = (self.exercise or "").partition(":")
        found: type[Exercise] = getattr(import_module(module), name)
        return found


def read_exercise(document: Document, tracks: Mapping[str, Track]) -> ExerciseCase | None:
    """The scenario, if the file names a track with a format of its own."""
    name = document.data.get("track") if isinstance(document.data, dict) else None
    if name is None:
        return None
    formats = {key: track for key, track in tracks.items() if track.exercise}
    if not isinstance(name, str) or name not in formats:
        raise document.error(("track",), unknown("track", name, formats))
    return ExerciseCase.of(validate(formats[name].format, document), document)
