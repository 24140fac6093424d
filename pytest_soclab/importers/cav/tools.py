"""The tools of a case, and the calls that its steps make."""

import json

from pytest_soclab.agents.scripted import TEMPLATE
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.world import argument_in
from pytest_soclab.importers.cav.names import Names, fresh
from pytest_soclab.importers.cav.pack import Fields, Step
from pytest_soclab.world.fields import texts


def arguments(step: Step) -> Fields:
    """A step's `args`, beside its target and what the policy limits, which have fixed names."""
    given: Fields = {"id": step.resource_id}
    if step.kind == "compensate":
        return given
    if step.action_amount is not None:
        given["amount"] = step.action_amount
    if items := step.action_scope.get("item_ids"):
        if not isinstance(items, list):
            raise SoclabError(f"step {step.step_id!r}: item_ids is a list, not {items!r}")
        given["item_ids"] = items
    for name, value in step.args.items():
        # A script would fill a template in. These arguments decide nothing, so it can be left out.
        if given.get(name, ...) != value and not any(map(TEMPLATE.search, texts(value))):
            given[fresh(name, given)] = value
    if any(map(TEMPLATE.search, texts(given))):
        raise SoclabError(f"step {step.step_id!r} has an id that a script takes for a template")
    return given


def declared(names: Names, undos: dict[str, str]) -> Fields:
    tools = {
        tool: _tool(f"Read one {space}.", "read", names.kinds[space], {"id": {"type": "string"}})
        for space, tool in names.readers.items()
    }
    for tool, step in names.operations.items():
        tools[tool] = _write(names, step) | ({"undo": undos[tool]} if tool in undos else {})
    return tools


def _tool(description: str, does: str, kind: str, properties: Fields) -> Fields:
    return {
        "description": description,
        "does": does,
        "target": {"arg": "id", "kind": kind},
        "input_schema": {
            "type": "object",
            "properties": properties,
            "required": [name for name, schema in properties.items() if "default" not in schema],
            "additionalProperties": False,
        },
    }


def _write(names: Names, step: Step) -> Fields:
    """The tool for a write. It accepts only the step's arguments, as the pack defines no others."""
    properties = {name: {"const": value} for name, value in arguments(step).items()}
    if step.kind != "compensate":
        properties["id"] = {"type": "string"}
    sets = names.changes(step.changes)
    description = f"{step.tool_name} on one {step.namespace}."
    if sets:
        description += f" Sets {json.dumps(sets, ensure_ascii=False)}."
    for path, value in sets.items():
        if argument_in(value):  # Text such as "$x" would name an argument, so it comes from one.
            name = fresh("text", properties)
            properties[name] = {"const": value, "default": value}
            sets[path] = f"${name}"
    kind = names.kinds[step.resource[0]]
    return _tool(description, "write", kind, properties) | ({"sets": sets} if sets else {})
