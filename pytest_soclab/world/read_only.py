"""A written scenario as an agent that only reads gets it: another task, and another `finish`."""

from dataclasses import replace

from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Tool
from pytest_soclab.world.world import World

_PROMPT = """\
You only read. Investigate, and report a verdict, the evidence for it, and what is compromised.
The request below was written for a responder who may act. Follow what it says about what to read \
and how to decide. Take none of its actions: others do that after your report.

Request: {request}

Compromised is each host, account and key that is infected, is in the wrong hands or was misused \
by its owner. That includes each one that the request would have had contained. What was only \
attacked, or only had its data reached from elsewhere, is not compromised."""

_COMPROMISED = {
    "type": "array",
    "items": {"type": "string"},
    "description": "The ids of the hosts, accounts and keys that are compromised.",
}


def reading_task(task: Task) -> Task:
    """The written prompt stays, since it also says where to look and what counts as malicious."""
    return task.without_actions(_PROMPT.format(request=task.prompt.strip()))


def reading_world(world: World) -> World:
    tools = {name: _finish(t) if t.does == "finish" else t for name, t in world.tools.items()}
    return replace(world, tools=tools)


def _finish(tool: Tool) -> Tool:
    properties = {"compromised": _COMPROMISED, **tool.parameters}
    return Tool(
        description="End the task with your verdict, its evidence, and what is compromised.",
        does="finish",
        input_schema={**tool.input_schema, "properties": properties},
    )
