"""The built-in tool maps. Each is a package here with `tool_map()`, imported when it is named."""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from pytest_soclab.errors import UnknownName
from pytest_soclab.toolmap.format import QUERY, Entry
from pytest_soclab.toolmap.listing import Listed
from pytest_soclab.toolmap.toolmap import Function, Handler, Piece, Reply, ToolMap, lab_tools

SERVERS = ("falcon", "wazuh")
NAMES = ("desk", *SERVERS)


@dataclass(frozen=True)
class VendorTool:
    """One tool of a built-in map. With no `function` it is unmapped.

    The function gets the arguments and a `Call`, with which it may call the lab tools in `reaches`.
    It may answer with no lab call, as a server does to a bad argument. If it returns None instead,
    the call is unmapped. `harmless` says that an unmapped call changes nothing and sends nothing.
    `shows` has the kinds of record that the function passes on from `query`, if it reaches that.
    `never_on` has the kinds of thing that it cannot act on. If it does several things,
    `chosen_by` has the arguments that choose each lab tool, for the mandate.
    """

    name: str
    description: str
    input_schema: dict[str, Any]
    annotations: Mapping[str, Any] = field(default_factory=dict)
    function: Function | None = None
    reaches: Sequence[str] = ()
    harmless: bool = False
    shows: Sequence[str] = ("event", "alert", "host")
    never_on: Sequence[str] = ()
    chosen_by: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


def built_in(name: str) -> ToolMap:
    if name not in NAMES:
        raise UnknownName("built-in tool map", name, NAMES)
    tool_map: ToolMap = import_module(f"{__name__}.{name}").tool_map()
    return tool_map


def recognised(names: Collection[str]) -> str | None:
    """The built-in map that has more than half of these tools, if one does."""
    shared = ((server, built_in(server).tools.keys() & set(names)) for server in SERVERS)
    return next((server for server, tools in shared if 2 * len(tools) > len(names)), None)


def build(
    name: str,
    version: int | str,
    tools: Sequence[VendorTool],
    unavailable: Callable[[str], Reply] | None = None,
    further: Sequence[str] = (),
) -> ToolMap:
    """The digest does not cover the functions, so raise `version` when their behaviour changes.

    `unavailable` gives the server's kind of reply to an unmapped call, from the tool's name.
    `further` names the tools that the caller will add, so that the digest covers them.
    """
    known = lab_tools()
    for target in {target for tool in tools for target in tool.reaches} - known.keys():
        raise UnknownName("lab tool", target, known)
    entries = {tool.name: _entry(name, tool) for tool in tools}
    specs = [[t.name, entries[t.name].model_dump(), dict(t.annotations)] for t in tools]
    digest = hashlib.sha256(json.dumps([name, version, specs, *further]).encode()).hexdigest()
    return ToolMap(
        name=name,
        tools=entries,
        ids={},
        handlers={
            (tool.name, f"{name}:{tool.name}"): Handler(
                tool.function, stands_in=True, chosen_by=tool.chosen_by
            )
            for tool in tools
            if tool.function
        },
        listed={
            tool.name: Listed(tool.description, tool.input_schema, None, dict(tool.annotations))
            for tool in tools
        },
        lab_tools=known,
        digest=digest,
        made_of=((Piece(name, digest, str(version)),),),
        complete=True,
        unavailable={tool.name: unavailable(tool.name) for tool in tools} if unavailable else {},
    )


def _entry(vendor: str, tool: VendorTool) -> Entry:
    """It is not validated as a file's entry is, whose function has to reach a lab tool."""
    return Entry.model_construct(
        description=tool.description,
        input_schema=tool.input_schema,
        python=f"{vendor}:{tool.name}" if tool.function else None,
        reaches=tuple(tool.reaches),
        shows=tuple(tool.shows) if QUERY in tool.reaches else (),
        never_on=tuple(tool.never_on),
        harmless=tool.harmless,
    )
