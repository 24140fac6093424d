"""Loads a tool map, and checks each tool and argument that it names."""

import importlib.util
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from os.path import relpath
from pathlib import Path
from types import ModuleType
from typing import Any

from pytest_soclab.errors import unknown
from pytest_soclab.files import yamlfile
from pytest_soclab.files.yamlfile import Document, Place
from pytest_soclab.formats.model import validate
from pytest_soclab.formats.world import Tool
from pytest_soclab.toolmap import vendors
from pytest_soclab.toolmap.format import QUERY, Entry, Route, ToolMapFile
from pytest_soclab.toolmap.listing import read_listing
from pytest_soclab.toolmap.relist import relisted
from pytest_soclab.toolmap.toolmap import Handler, ToolMap, lab_tools


def load_tool_map(path: Path) -> ToolMap:
    document = yamlfile.read(path)
    file = validate(ToolMapFile, document)
    worlds = [_beside(document, ("worlds",), name) for name in file.worlds]
    known = lab_tools(worlds)
    sources = [path, *worlds]
    base = _base(document, file.extends)
    if file.tools_list is not None:
        sources.append(_beside(document, ("tools_list",), file.tools_list))
        base = relisted(base, read_listing(sources[-1]))

    tools: dict[str, Entry] = {}
    modules: dict[Path, ModuleType] = {}
    handlers = dict(base.handlers)
    for name, entry in file.tools.items():
        inherited = base.tools.get(name)
        if base.complete and inherited is None and entry.description is None:
            cause = unknown("tool", name, base.tools)
            cause += " To add it to the list, give a 'description'."
            raise document.error(("tools", name), cause)
        tools[name] = _over(entry, inherited, keep_route=file.extends is not None)
        _check(document, ("tools", name), entry, known, tools[name].input_schema)
        for place, route in entry.walk(("tools", name)):
            if route.python:
                function = _function(document, (*place, "python"), route.python, modules)
                handlers[name, route.python] = Handler(function, stands_in=route.answers)

    files = [(relpath(source, path.parent), source) for source in (*sources, *modules)]
    return replace(
        base,
        name=str(path),
        tools=tools | {name: entry for name, entry in base.tools.items() if name not in tools},
        ids=file.ids,
        handlers=handlers,
        lab_tools=known,
    ).with_files(files)


def _base(document: Document, extends: str | None) -> ToolMap:
    """What the file builds on: a built-in map, or an empty one."""
    if extends is None:
        return ToolMap("", {}, {}, {}, {}, {}, digest="", complete=False)
    if extends not in vendors.NAMES:
        raise document.error(("extends",), unknown("built-in map", extends, vendors.NAMES))
    return vendors.built_in(extends)


def _beside(document: Document, place: Place, name: str) -> Path:
    path = document.path.parent / name
    if not path.is_file():
        raise document.error(place, f"there is no file {name!r}. Paths start at the map's folder.")
    return path


def _over(entry: Entry, inherited: Entry | None, *, keep_route: bool) -> Entry:
    """An entry with only new words for a built-in map's tool leaves its route as it is."""
    if inherited is None:
        return entry
    words = {
        "description": entry.description or inherited.description,
        "input_schema": entry.input_schema or inherited.input_schema,
    }
    only_words = entry.model_fields_set and entry.model_fields_set <= words.keys()
    return (inherited if keep_route and only_words else entry).model_copy(update=words)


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
    kinds = {kind for tool in known[QUERY] for kind in tool.includes.values()}
    for kind in sorted(set(route.shows) - kinds):
        raise document.error((*place, "shows"), unknown("kind of record", kind, kinds))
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
