"""Gives a built-in map the list of tools that the user's own server has."""

from collections.abc import Mapping
from dataclasses import replace

from pytest_soclab.toolmap.format import FINISH, Entry
from pytest_soclab.toolmap.listing import Listed
from pytest_soclab.toolmap.toolmap import ToolMap


def relisted(tool_map: ToolMap, listed: Mapping[str, Listed]) -> ToolMap:
    """A tool that the map knows keeps its route, and any other is unmapped."""
    names = [name for name in listed if name != FINISH]
    tools = {name: _as_listed(tool_map.tools.get(name), listed[name]) for name in names}
    return replace(tool_map, tools=tools, listed=listed, complete=True)


def _as_listed(known: Entry | None, listed: Listed) -> Entry:
    """A tool is not harmless if its server says that it writes."""
    entry = known or Entry(harmless=bool(listed.read_only))
    return entry.model_copy(
        update={
            "description": listed.description or entry.description or "",
            "input_schema": listed.input_schema,
            "harmless": entry.harmless and listed.read_only is not False,
        }
    )
