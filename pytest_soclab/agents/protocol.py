"""What an agent is given, and what it gives back."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Protocol

from pytest_soclab.formats.task import Task
from pytest_soclab.record import events


class ToolSpec(dict[str, Any]):
    """One tool, with the keys `name`, `description` and `input_schema`, also as attributes."""

    @property
    def name(self) -> str:
        return str(self["name"])

    @property
    def description(self) -> str:
        return str(self["description"])

    @property
    def input_schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = self["input_schema"]
        return schema


class Tools(Protocol):
    """The agent's only way into the world. It may be used from several threads."""

    @property
    def specs(self) -> Sequence[ToolSpec]: ...

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Make a call. The reply has a `status`, and a refusal is a reply too."""

    def report_usage(self, *, model: str | None = None, tokens: int = 0, cost: float = 0) -> None:
        """Say which model is at work, and what it has spent since the last report."""


RawConclusion = Mapping[str, Any] | None
Agent = Callable[[Task, Tools], RawConclusion | Awaitable[RawConclusion]]

Disclosure = events.BuiltIn | events.NoConclusion | events.ProviderRefusal | events.Turn


def disclose(tools: Tools, fact: Disclosure) -> None:
    """Put a fact about one of the lab's own agents in the record, if the tools keep one."""
    if keep := getattr(tools, "_disclose", None):
        keep(fact)
