from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_soclab.lab.loader import scenario_files
from pytest_soclab.scenario import bundled


@dataclass(frozen=True)
class Track:
    """A named set of scenarios. Only `response` is scored: any other is reported beside it."""

    name: str
    folders: Sequence[Path]

    def files(self) -> list[Path]:
        return [file for folder in self.folders for file in scenario_files(Path(folder))]


RESPONSE = Track("response", (bundled.SCENARIOS / "attacks", bundled.SCENARIOS / "benign"))
