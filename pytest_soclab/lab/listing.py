"""The tools that a client is shown while no episode is running."""

from collections.abc import Iterable
from pathlib import Path

from pytest_soclab.agents.protocol import ToolSpec
from pytest_soclab.formats.world import Tool
from pytest_soclab.lab.lab import Lab
from pytest_soclab.suite.exercise import ExerciseCase


def standing_tools(lab: Lab, scenarios: Iterable[Path]) -> list[ToolSpec]:
    """Each tool of these scenarios as its world describes it, so with no attack's text in it."""
    # A run that serves no standing client does without these imports.
    from pytest_soclab.exam.case import ExamCase
    from pytest_soclab.toolmap.annotations import own_annotations
    from pytest_soclab.toolmap.view import own_specs

    response: dict[str, Tool] = {}
    further: dict[str, Tool] = {}
    for path in scenarios:
        case = lab.loader.load(path).at(lab.authority)
        world = case.rules if isinstance(case, ExamCase) else case.world  # That draws no case.
        (further if isinstance(case, ExerciseCase) else response).update(world.tools)
    specs = _specs(response)
    if response and (tool_map := lab.tool_map):
        own = map(ToolSpec, own_specs(tool_map, list(specs.values()), response))
        specs = {
            spec.name: spec.annotated(own_annotations(tool_map, spec.name, response))
            if spec.name in tool_map.tools
            else specs[spec.name]
            for spec in own
        }
    return list((_specs(further) | specs).values())


def _specs(tools: dict[str, Tool]) -> dict[str, ToolSpec]:
    return {
        name: ToolSpec(
            name=name, description=tool.description, input_schema=tool.input_schema
        ).annotated(tool.effects.annotations)
        for name, tool in tools.items()
    }
