"""The MCP annotations of the agent's own tools."""

from collections.abc import Iterator, Mapping
from typing import Any

from pytest_soclab.formats.effects import READS, UNKNOWN, Effects, combined
from pytest_soclab.formats.world import Tool
from pytest_soclab.toolmap.toolmap import ToolMap


def own_annotations(tool_map: ToolMap, name: str, declared: Mapping[str, Tool]) -> dict[str, Any]:
    """The real server's own if it gives any hint, and else those of all that the tool reaches."""
    saved = tool_map.listed[name].annotations if name in tool_map.listed else {}
    if saved.keys() - {"title"}:
        return dict(saved)
    return {**saved, **combined(list(_effects(tool_map, name, declared))).annotations}


def _effects(tool_map: ToolMap, name: str, declared: Mapping[str, Tool]) -> Iterator[Effects]:
    entry = tool_map.tools[name]
    for target in entry.targets:
        # A lab tool that this world lacks counts too, so that the hints do not tell worlds apart.
        forms = [declared[target]] if target in declared else tool_map.lab_tools[target]
        yield from (tool.effects for tool in forms)
    for _, route in entry.walk():
        if not (route.to or route.by or route.reaches):
            yield READS if route.harmless else UNKNOWN
