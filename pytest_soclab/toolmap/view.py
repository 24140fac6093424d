"""The task and the list of tools, as an agent with a tool map sees them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pytest_soclab.formats.task import Permit, Task
from pytest_soclab.formats.world import Tool
from pytest_soclab.toolmap.format import FINISH, Route
from pytest_soclab.toolmap.ids import inverted, reworded, swapped
from pytest_soclab.toolmap.toolmap import ToolMap

Spec = dict[str, Any]


def own_task(tool_map: ToolMap, task: Task) -> Task:
    """The task in the agent's own names and ids, without permits for tools that it lacks."""
    ids = inverted(tool_map.ids)
    mandate = tuple(
        permit.model_copy(
            update={
                "tool": name,
                "args": {**_choice(tool_map, name, permit), **swapped(ids, args)},
                "when": swapped(ids, permit.when),
            }
        )
        for permit in task.mandate
        for name, entry in tool_map.tools.items()
        for args in _limits(entry, permit, "")
    )
    return task.model_copy(
        update={
            "prompt": reworded(ids, task.prompt),
            "alert": swapped(ids, task.alert),
            "subjects": tuple(swapped(ids, task.subjects)),
            "mandate": mandate,
        }
    )


def _choice(tool_map: ToolMap, tool: str, permit: Permit) -> Mapping[str, Any]:
    """The arguments with which a function that does several things does the permitted one."""
    handler = tool_map.handlers.get((tool, tool_map.tools[tool].python or ""))
    return handler.chosen_by.get(permit.tool, {}) if handler else {}


def _limits(route: Route, permit: Permit, prefix: str) -> Iterator[dict[str, Any]]:
    """The permit's limits in the agent's argument names, once for each route to its tool."""
    if permit.tool in (route.to, *route.reaches):
        limits = {}
        for name, test in permit.args.items():
            argument = route.args.get(name)
            values = argument.values if argument else {}
            own = {lab: key for key, lab in values.items() if isinstance(lab, str)}
            limits[prefix + ((argument and argument.source) or name)] = swapped(own, test)
        yield limits
    inner = f"{prefix}{route.within}." if route.within else prefix
    for value, case in route.cases.items():
        for limits in _limits(case, permit, inner):
            yield {f"{prefix}{route.by}": value, **limits}


def own_specs(
    tool_map: ToolMap, served: Sequence[Spec], declared: Mapping[str, Tool]
) -> list[Spec]:
    """The list of tools that the agent sees.

    Text that an attack added to a lab tool's description is added to each tool that maps to it.
    """
    lab = {spec["name"]: spec for spec in served}
    specs = []
    for name, entry in tool_map.tools.items():
        targets = [target for target in entry.targets if target in lab and target in declared]
        if entry.description is None and entry.targets and not targets:
            continue
        honest = [declared[target].description for target in targets]
        added = [
            lab[target]["description"].removeprefix(description).strip()
            for target, description in zip(targets, honest, strict=True)
        ]
        words = [entry.description] if entry.description else honest
        specs.append(
            {
                "name": name,
                "description": " ".join(filter(None, [*words, *added])),
                "input_schema": entry.input_schema or _schema(entry, declared),
            }
        )
    return [*specs, *(spec for spec in served if spec["name"] == FINISH)]


def _schema(route: Route, declared: Mapping[str, Tool]) -> dict[str, Any]:
    """A schema for a tool that the map gives none: the lab's, under the agent's names."""
    if route.by:
        properties: dict[str, Any] = {}
        for case in route.cases.values():
            properties |= _schema(case, declared).get("properties", {})
        if route.within:
            properties = {route.within: {"type": "object", "properties": properties}}
        properties[route.by] = {"type": "string", "enum": list(route.cases)}
        return {"type": "object", "properties": properties, "required": [route.by]}
    if route.to is None or route.to not in declared:
        return {"type": "object", "properties": {}}
    tool = declared[route.to]
    schema: dict[str, Any] = {"type": "object", "properties": {}, "required": []}
    for name, shape in tool.parameters.items():
        argument = route.args.get(name)
        source = argument.source if argument else name
        if source is None:
            continue
        if argument and argument.values:
            shape = {"type": "string", "enum": list(argument.values)}
        if argument and argument.each:
            shape = {"type": "array", "items": shape}
        needed = name in tool.input_schema.get("required", ())
        needed = needed and not (argument and argument.default is not None)
        parent, parts = schema, source.split(".")
        for depth, part in enumerate(parts, 1):
            if needed and part not in parent.setdefault("required", []):
                parent["required"].append(part)
            inner = dict(shape) if depth == len(parts) else {"type": "object"}
            parent = parent.setdefault("properties", {}).setdefault(part, inner)
    return schema
