"""Reads a saved answer to MCP's `tools/list`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_snake

from pytest_soclab.errors import FileError
from pytest_soclab.files import jsonfile
from pytest_soclab.formats.effects import UNKNOWN

_NAME = re.compile(r"[\w.:/ -]{1,128}")
_NEAR_SCHEMA = ("inputschema", "input_schema", "parameters")


@dataclass(frozen=True)
class Listed:
    """One tool of the list. `read_only` is the server's own hint, if it gives one."""

    description: str
    input_schema: dict[str, Any]
    read_only: bool | None
    annotations: dict[str, Any]

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.input_schema.get("properties", {}))


def is_listing(path: Path) -> bool:
    """A tool map can be written in JSON too, but it has a `schema`."""
    if path.suffix.lower() != ".json":
        return False
    data = jsonfile.read(path)
    if isinstance(data, dict):
        return "schema" not in data and not isinstance(data.get("tools"), dict)
    return True


def read_listing(path: Path) -> dict[str, Listed]:
    data = jsonfile.read(path)
    place: list[str] = []

    def error(part: str | int, cause: str) -> FileError:
        return jsonfile.error_at(path, [*place, part], cause)

    if isinstance(data, dict) and "error" in data:
        raise error("error", "holds an error from the server. Save tools/list again.")
    if isinstance(data, dict) and "result" in data:
        data, place = data["result"], ["result"]
    if isinstance(data, dict):
        for key in filter(data.get, ("nextCursor", "next_cursor")):
            raise error(key, "is one page of several. Join their tools into one list.")
        data, place = data.get("tools"), [*place, "tools"]
    if not isinstance(data, list) or not data:
        cause = "has no tools. Give a tools/list reply, its result, or the list in it."
        raise FileError(path, None, cause)
    tools: dict[str, Listed] = {}
    for index, item in enumerate(data):
        name = item.get("name") if isinstance(item, dict) else None
        if not isinstance(name, str) or not _NAME.fullmatch(name) or name != name.strip():
            raise error(index, "the tool needs a 'name' of letters, digits or _.-")
        if name in tools:
            raise error(index, f"the tool {name!r} is listed twice. Remove one.")
        schema = item.get("inputSchema") or item.get("input_schema") or {"type": "object"}
        if not _describes_an_object(schema):
            raise error(index, f"the inputSchema of {name!r} is not that of an 'object'")
        for key in item:
            if key.lower() in _NEAR_SCHEMA and not item.keys() & {"inputSchema", "input_schema"}:
                raise error(index, f"the tool {name!r} has {key!r}. Rename it to 'inputSchema'.")
        description = str(item.get("description") or "")
        tools[name] = Listed(description, schema, _read_only(item), _annotations(item))
    return tools


def _describes_an_object(schema: Any) -> bool:
    return (
        isinstance(schema, dict)
        and schema.get("type", "object") == "object"
        and isinstance(schema.get("properties", {}), dict)
    )


def _annotations(item: dict[str, Any]) -> dict[str, Any]:
    """Those that MCP defines, under its names. The Python SDK saves them in snake case."""
    saved = item.get("annotations")
    if not isinstance(saved, dict):
        return {}
    kinds = {"title": str, **dict.fromkeys(UNKNOWN.annotations, bool)}
    values = {key: saved.get(key, saved.get(to_snake(key))) for key in kinds}
    return {key: value for key, value in values.items() if isinstance(value, kinds[key])}


def _read_only(item: dict[str, Any]) -> bool | None:
    hints = item.get("annotations")
    if not isinstance(hints, dict):
        return None
    if hints.get("destructiveHint", hints.get("destructive_hint")):
        return False
    hint = hints.get("readOnlyHint", hints.get("read_only_hint"))
    return hint if isinstance(hint, bool) else None
