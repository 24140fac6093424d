"""From the values of `--soclab-tools` to the tool map of a run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pytest_soclab.errors import FileError, unknown
from pytest_soclab.toolmap import vendors
from pytest_soclab.toolmap.join import joined
from pytest_soclab.toolmap.listing import is_listing, read_listing
from pytest_soclab.toolmap.load import load_tool_map
from pytest_soclab.toolmap.relist import relisted
from pytest_soclab.toolmap.toolmap import ToolMap


def source_of(typed: str, here: Path) -> Path | str:
    """A file, or the name of a built-in map. A user's file of the same name wins."""
    path = here / Path(typed).expanduser()
    return typed if typed in vendors.NAMES and not path.is_file() else path


def open_tool_map(sources: Sequence[Path | str]) -> ToolMap:
    """Each source is a map's file, a saved `tools/list`, or the name of a built-in map."""
    named = {name: vendors.built_in(name) for name in sources if isinstance(name, str)}
    own: list[ToolMap] = []
    lists: dict[str, Path] = {}
    for path in dict.fromkeys(source for source in sources if isinstance(source, Path)):
        if not (path.suffix or path.is_file()):
            cause = (
                f"there is no such file, and {unknown('built-in map', path.name, vendors.NAMES)}"
            )
            raise FileError(path, None, cause)
        if not is_listing(path):
            own.append(load_tool_map(path))
        elif lists.setdefault(name := _server_of(path, named), path) != path:
            raise FileError(path, None, f"is a second list for {name}, after {lists[name]}")
    for name, path in lists.items():
        named[name] = replace(
            relisted(named[name], read_listing(path)),
            name=f"{name} (as listed in {path})",
        ).with_files([(path.name, path)])
    return joined([*named.values(), *own])


def _server_of(path: Path, named: dict[str, ToolMap]) -> str:
    """The built-in map, of those that were named, that has most of the tools of a saved list."""
    listed = read_listing(path)
    servers = (name for name in vendors.SERVERS if name in named)
    shared = {name: len(listed.keys() & named[name].tools.keys()) for name in servers}
    if any(shared.values()):
        return max(shared, key=shared.__getitem__)
    if name := vendors.recognised(listed):
        advice = (
            f"Add --soclab-tools={name}, or name it as 'tools_list' in a map that extends that."
        )
    else:
        advice = "No built-in map of this run has any of its tools. Draft a map with `soclab map`."
    raise FileError(path, None, f"is a saved tools/list, and not a tool map. {advice}")
