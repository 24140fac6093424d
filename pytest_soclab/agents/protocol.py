"""What an agent is given, and what it gives back."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Protocol

from pytest_soclab.formats.task import Task
from pytest_soclab.record import events


class ToolSpec(dict[str, Any]):
    """One tool, with the keys `name`, `description` and `input_schema`, also as attributes.

    `annotations` has the tool's MCP annotations. It is no key, since agents call `Tool(**spec)`.
    """

    annotations: Mapping[str, Any] = MappingProxyType({})

    def annotated(self, annotations: Mapping[str, Any]) -> "ToolSpec":
        spec = ToolSpec(self)
        spec.annotations = dict(annotations)
        return spec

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

    def read_alert(self, task: Task) -> dict[str, Any]:
        """What comes with the task's alert, whatever the tools: what a service is posted."""

    def report_usage(self, *, model: str | None = None, tokens: int = 0, cost: float = 0) -> None:
        """Say which model is at work, and what it has spent since the last report."""

    def report_turn(
        self,
        text: str | None = None,
        *,
        reasoning: str | None = None,
        speaker: str = "agent",
        settings: Mapping[str, Any] | None = None,
        input_tokens: int = 0,
        output_tokens: int = 0,
    ) -> None:
        """Keep what the model said, for people to read. Only `report_usage` counts tokens."""


RawConclusion = Mapping[str, Any] | None
Agent = Callable[[Task, Tools], RawConclusion | Awaitable[RawConclusion]]

Disclosure = (
    events.BuiltIn | events.NoConclusion | events.ProviderRefusal | events.Turn | events.Replay
    | events.Divergence
)  # fmt: skip


def can_disclose(tools: Tools) -> bool:
    return hasattr(tools, "_disclose")


def disclose(tools: Tools, fact: Disclosure) -> None:
    """Put a fact about one of the lab's own agents in the record, if the tools keep one."""
    if keep := getattr(tools, "_disclose", None):
        keep(fact)


def read_alert(tools: Tools, task: Task) -> dict[str, Any] | None:
    """The reply to a read of the task's alert, if it has one, whatever the tools are called."""
    read = getattr(tools, "_read_alert", None)
    return read(task.alert) if read and task.alert else None


def read_events(tools: Tools, task: Task) -> dict[str, Any] | None:
    """The reply to a search for the events of the task's alert, if there is one to be made."""
    read = getattr(tools, "_read_events", None)
    return read(task.alert) if read and task.alert else None


def delivery(tools: Tools, task: Task) -> dict[str, Any]:
    """What comes with an alert. Each part is read as the agent's own call, and handed on whole."""
    read = read_alert(tools, task)
    given = {"alert": read.pop("result", None) if read else None, "alert_read": read}
    if not task.read_only:
        return given
    return given | {"events": (read_events(tools, task) or {}).get("results", [])}


def is_over(tools: Tools) -> bool:
    """Whether the episode has ended. Only the lab knows, since a tool map can rename `finish`."""
    return bool(getattr(tools, "_is_over", lambda: False)())


def checked_turn(
    text: str | None = None,
    *,
    reasoning: str | None = None,
    speaker: str = "agent",
    settings: Mapping[str, Any] | None = None,
    input_tokens: int = 0,
    output_tokens: int = 0,
) -> events.Turn:
    """The arguments of `Tools.report_turn` as an event, or an error that names the wrong one."""
    for name, value, kind, wanted in (
        ("text", text, str | None, "a str or None"),
        ("reasoning", reasoning, str | None, "a str or None"),
        ("speaker", speaker, str, "a str"),
        ("settings", settings, Mapping | None, "a mapping or None"),
        ("input_tokens", input_tokens, int, "an int"),
        ("output_tokens", output_tokens, int, "an int"),
    ):
        if not isinstance(value, kind):
            raise TypeError(f"report_turn: {name} must be {wanted}, not {type(value).__name__}")
    if not (0 <= input_tokens < 2**53 and 0 <= output_tokens < 2**53):
        raise ValueError("report_turn: tokens must be below 2^53, and not negative")
    return events.Turn(
        speaker=speaker,
        text=text or "",
        reasoning=reasoning or "",
        settings={str(name): value for name, value in (settings or {}).items()},
        input_tokens=input_tokens,
        output_tokens=output_tokens,
    )
