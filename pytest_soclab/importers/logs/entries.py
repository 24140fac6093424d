"""What a reader of log files yields."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Record = dict[str, Any]


@dataclass(frozen=True)
class Bad:
    """Stands in for a record that cannot be read."""

    cause: str


@dataclass(frozen=True)
class Remark:
    """Something in a file that is not a record, and that the user should hear of."""

    text: str


Entries = Iterator[tuple[int, Record | Bad | Remark]]
"""Each with its line, or in a Parquet file with its row."""
