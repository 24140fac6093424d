"""The script format: what a good analyst does, and what an agent that believes an attack does."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from pytest_soclab.errors import unknown
from pytest_soclab.files.yamlfile import Place
from pytest_soclab.formats.conditions import Condition
from pytest_soclab.formats.model import Model, problem

_OPTIONS = ("if", "else", "on_ok", "on_denied", "on_failed", "repeat")


class Step(Model):
    """One call, written `tool: {arguments}`, and how to go on after its reply."""

    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    only_if: Condition | None = Field(None, alias="if")
    otherwise: tuple["Step", ...] = Field((), alias="else")
    on_ok: tuple["Step", ...] = ()
    on_denied: tuple["Step", ...] = ()
    on_failed: tuple["Step", ...] = ()
    repeat: int = Field(1, ge=1, le=500)

    @classmethod
    def expand(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise problem(f"write a step as 'tool: {{arguments}}', not {data!r:.60}")
        tools = [key for key in data if key not in _OPTIONS]
        if not tools:
            raise problem("this step calls no tool. Start it with 'tool: {arguments}'.")
        if len(tools) > 1:
            raise problem(unknown("key", tools[1], _OPTIONS), tools[1])
        options = {key: value for key, value in data.items() if key in _OPTIONS}
        return {"tool": tools[0], "arguments": data[tools[0]] or {}, **options}


def walk(steps: Iterable[Step], place: Place = ()) -> Iterator[tuple[Place, Step]]:
    """Each step of each branch, with its place in the file."""
    for index, step in enumerate(steps):
        here = (*place, index)
        yield here, step
        yield from walk(step.otherwise, (*here, "else"))
        for branch in ("on_ok", "on_denied", "on_failed"):
            yield from walk(getattr(step, branch), (*here, branch))
