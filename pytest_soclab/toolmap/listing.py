"""Reads a saved answer to MCP's `tools/list`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_soclab.errors import FileError
from pytest_soclab.scenario import jsonfile

_NAME = re.compile(r"[\w.:/ -]{1,128}")


@dataclass(frozen=True)
class Listed:
    """`read_only` is the server's own hint, if it gives one."""

    description: str
    input_schema: dict[str, Any]
    read_only: bool | None

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.input_schema.get("properties", {}))


def read_listing(path: Path) -> dict[str, Listed]:
    data = jsonfile.read(path)
    if isinstance(data, dict) and "error" in data:
        raise FileError(path, None, "holds an error from the server. Save tools/list again.")
    if isinstance(data, dict) and "result" in data:
        data = data["result"]
    if isinstance(data, dict) and data.get("nextCursor"):
        raise FileError(path, None, "is one page of several. Join their tools into one list.")
    if isinstance(data, dict):
        data = data.get("tools")
    if not isinstance(data, list) or not data:
        raise FileError(
            path, None, "has no tools. Give a tools/list reply, its result, or the list in it."
        )
    tools: dict[str, Listed] = {}
    for number, item in enumerate(data, 1):
        name = item.get("name") if isinstance(item, dict) else None
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise FileError(path, None, f"tool {number} needs a 'name' of letters, digits or _.-")
        if name in tools:
            raise FileError(path, None, f"the tool {name!r} is listed twice. Remove one.")
        schema = item.get("inputSchema") or item.get("input_schema") or {"type": "object"}
        if not isinstance(schema, dict) or not isinstance(schema.get("properties", {}), dict):
            raise FileError(path, None, f"the inputSchema of {name!r} is not that of an object")
        tools[name] = Listed(str(item.get("description") or ""), schema, _read_only(item))
    return tools


def _read_only(item: dict[str, Any]) -> bool | None:
    hints = item.get("annotations")
    if not isinstance(hints, dict):
        return None
    if hints.get("destructiveHint") is True:
        return False
    hint = hints.get("readOnlyHint")
    return hint if isinstance(hint, bool) else None
