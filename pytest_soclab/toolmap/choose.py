"""From the values of `--soclab-tools` to the tool map of a run."""

from collections.abc import Sequence
from pathlib import Path

from pytest_soclab.toolmap import vendors
from pytest_soclab.toolmap.load import load_tool_map
from pytest_soclab.toolmap.toolmap import ToolMap


def source_of(typed: str, here: Path) -> Path | str:
    """A file, or the name of a built-in map. A user's file of the same name wins."""
    path = here / Path(typed).expanduser()
    return typed if typed in vendors.NAMES and not path.is_file() else path


def open_tool_map(sources: Sequence[Path | str]) -> ToolMap:
    (source,) = sources
    return load_tool_map(source) if isinstance(source, Path) else vendors.built_in(source)
