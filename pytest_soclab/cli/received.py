"""Keeps the code in a run folder from being run. Such a folder may have come from anyone.

This module is imported before any library, and so it imports none.
"""

import os
import sys
from collections.abc import Collection
from pathlib import Path


def in_a_run(path: Path, named: Collection[Path] = ()) -> bool:
    """Whether a path is within one of the `named` runs, or any folder that has a run's journal."""
    path, runs = path.resolve(), {run.resolve() for run in named}
    # Path.exists would raise for a folder that may not be entered.
    return any(
        folder in runs or os.path.exists(folder / "journal.ndjson")  # noqa: PTH110
        for folder in (path, *path.parents)
    )


def keep_runs_off_the_import_path(named: Collection[Path] = ()) -> None:
    """An empty or relative entry of PYTHONPATH puts the current folder there."""
    sys.path[:] = [entry for entry in sys.path if not in_a_run(Path(entry), named)]
