"""Loads a tool map, and checks each tool and argument that it names."""

import hashlib
import importlib.util
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from pytest_soclab.errors import unknown
from pytest_soclab.files import yamlfile
from pytest_soclab.files.yamlfile import Document, Place
from pytest_soclab.formats.model import validate
from pytest_soclab.formats.world import Tool
from pytest_soclab.toolmap.format import FINISH, Entry, Route, ToolMapFile
from pytest_soclab.toolmap.listing import Listed, read_listing
from pytest_soclab.toolmap.toolmap import Handler, ToolMap, lab_tools


def load_tool_map(path: Path) -> ToolMap:
    document = yamlfile.read(path)
    file = validate(ToolMapFile, document)
    worlds = [_beside(document, ("worlds",), name) for name in file.worlds]
    known = lab_tools(worlds)
    sources = [path, *worlds]
    listed: dict[str, Listed] = {}
    if file.tools_list is not None:
        sources.append(_beside(document, ("tools_list",), file.tools_list))
        listed = read_listing(sources[-1])

    tools: dict[str, Entry] = {}
    modules: dict[Path, ModuleType] = {}
    handlers = {}
    for name, entry in file.tools.items():
        if listed and name not in listed and entry.description is None:
            cause = f"{unknown('tool', name, listed)} To add it to the list, give a 'description'."
            raise document.error(("tools", name), cause)
        tools[name] = _described(entry, listed.get(name))
        _check(document, ("tools", name), entry, known, tools[name].input_schema)
        for place, route in entry.walk(("tools", name)):
            if route.python:
                place = (*place, "python")
                function = _function(document, place, route.python, modules)
                handlers[name, route.python] = Handler(function)
    for name, tool in listed.items():
        if name not in tools and name != FINISH:
            tools[name] = _described(Entry.model_validate({"harmless": bool(tool.read_only)}), tool)

    digest = hashlib.sha256()
    for source in (*sources, *modules):
        digest.update(hashlib.sha256(source.read_bytes()).digest())
    return ToolMap(str(path), tools, file.ids, handlers, listed, known, digest.hexdigest())


def _beside(document: Document, place: Place, name: str) -> Path:
    path = document.path.parent / name
    if not path.is_file():
        raise document.error(place, f"there is no file {name!r}. Paths start at the map's folder.")
    return path


def _described(entry: Entry, listed: Listed | None) -> Entry:
    if listed is None:
        return entry
    return entry.model_copy(
        update={
            "description": entry.description or listed.description,
            "input_schema": entry.input_schema or listed.input_schema,
        }
    )


def _check(
    document: Document,
    place: Place,
    route: Route,
    known: Mapping[str, list[Tool]],
    schema: Mapping[str, Any] | None,
) -> None:
    own = (schema or {}).get("properties")
    if own is not None and not isinstance(own, dict):
        raise document.error((*place, "input_schema"), "'properties' must be a mapping")

    def require_own(where: Place, path: str | None) -> None:
        if own and path and not _may_hold(schema, path):
            raise document.error(where, unknown("argument of the agent's tool", path, own))

    for key, names in (("to", [route.to] if route.to else []), ("reaches", route.reaches)):
        for name in names:
            if name not in known:
                hint = "If it is in a world of yours, name that file under 'worlds'."
                raise document.error((*place, key), f"{unknown('lab tool', name, known)} {hint}")
    require_own((*place, "by"), route.by)
    require_own((*place, "within"), route.within)
    for name, case in route.cases.items():
        _check(document, (*place, "cases", name), case, known, None if route.within else schema)
    if route.to is None:
        return
    forms = known[route.to]
    parameters = {name for tool in forms for name in tool.parameters}
    for name, argument in route.args.items():
        if name not in parameters:
            cause = unknown(f"argument of {route.to}", name, parameters)
            raise document.error((*place, "args", name), f"{cause} Write 'lab name: own name'.")
        require_own((*place, "args", name), argument.source)
    needed = set.intersection(*(set(tool.input_schema.get("required", ())) for tool in forms))
    if own is not None and (unfilled := sorted(needed - {*route.args, *own})):
        cause = f"{route.to} needs {unfilled[0]!r}. Add 'args: {{{unfilled[0]}: OWN_NAME}}'."
        raise document.error(place, cause)


def _may_hold(schema: Any, path: str) -> bool:
    """Whether a dotted path can lead to a value, as far as the schema says."""
    if not isinstance(schema, dict):
        return bool(path)
    if not path or schema.get("type") in ("string", "integer", "number", "boolean"):
        return False
    fields = schema.get("properties")
    if not isinstance(fields, dict) or not fields or path in fields:
        return True
    name, _, rest = path.partition(".")
    return name in fields and _may_hold(fields[name], rest)


def _function(
    document: Document, place: Place, text: str, modules: dict[Path, ModuleType]
) -> Callable[..., Any]:
    filename, _, name = text.rpartition(":")
    if not (filename.endswith(".py") and name):
        raise document.error(place, f"write 'FILE.py:function', not {text!r}")
    path = _beside(document, place, filename)
    if path not in modules:
        spec = importlib.util.spec_from_file_location(f"_soclab_tool_map_{path.stem}", path)
        assert spec is not None
        assert spec.loader is not None
        modules[path] = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(modules[path])
        except (Exception, SystemExit) as error:
            cause = f"cannot import {filename}: {type(error).__name__}: {error}"
            raise document.error(place, cause) from None
    functions: dict[str, Callable[..., Any]] = {
        key: value for key, value in vars(modules[path]).items() if callable(value)
    }
    if name not in functions:
        raise document.error(place, f"{filename}: {unknown('function', name, functions)}")
    return functions[name]
