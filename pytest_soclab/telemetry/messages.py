"""What the store tells its worker, and the limits that both know."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_soclab.telemetry.shape import Shape

SECONDS = 10.0
MEMORY_BYTES = 2**30
NARROW_IT = "Filter earlier, select fewer fields, or join on a more exact key."
TOO_BIG = f"The query needs more than {MEMORY_BYTES >> 30} GB of memory. {NARROW_IT}"


@dataclass(frozen=True)
class Load:
    """A source that the worker lacks: a file, or a JSON list of rows that fit `shape`."""

    key: str
    file: Path | None = None
    rows: str = "[]"
    shape: Mapping[str, Shape] | None = None
