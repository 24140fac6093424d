"""The agent that makes the calls of a stored episode again. It has no model, and decides nothing.

Invariants:
- It acts only through `Tools`, and not before the record says that this is a replay.
- It stops at the first thing that it is shown and the stored agent was not.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from pytest_soclab.agents.protocol import Tools, can_disclose, disclose, read_alert, read_events
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Task
from pytest_soclab.record import events
from pytest_soclab.record.likeness import operations, unlike
from pytest_soclab.world.fields import map_texts

PREFIX = "replay:"


def is_replay(spec: str, project: Path) -> bool:
    """`replay:triage` is a function if the user has a module `replay`, and no such run folder."""
    if not spec.startswith(PREFIX):
        return False
    module = PathFinder.find_spec("replay", [str(project), str(Path.cwd()), *sys.path])
    return not (module and module.origin) or Path(spec.removeprefix(PREFIX)).expanduser().is_dir()


_MALFORMED = {"malformed": float("nan")}  # No JSON value, so the lab refuses it as it did then.


@dataclass
class Sent:
    """A call as the agent made it. `reply` is empty if the episode broke off before one came.

    `arguments` is None if they were malformed, since the record does not keep such arguments.
    """

    tool: str
    arguments: Mapping[str, Any] | None
    reply: Mapping[str, Any]


@dataclass
class Alerted:
    """The lab read the alert for a service with a tool map, which need have no tool for that.

    With `events`, it searched for the alert's events.
    """

    tool: str
    reply: Mapping[str, Any]
    events: bool = False


@dataclass
class Listed:
    """The agent listed the tools, and was shown these."""

    specs: Sequence[Mapping[str, Any]]


Step = (
    Sent | Alerted | Listed | events.Usage | events.BuiltIn | events.NoConclusion
    | events.ProviderRefusal | events.Divergence | events.Error
)  # fmt: skip


@dataclass(frozen=True)
class Replayer:
    label: events.Replay
    steps: Sequence[Step]

    @property
    def name(self) -> str:
        return f"{PREFIX}{self.label.run}"

    def __call__(self, task: Task, tools: Tools) -> None:
        if not can_disclose(tools):
            raise SoclabError("a replay needs the lab's own tools, so that its record is labelled")
        disclose(tools, self.label)
        renumbered: dict[str, str] = {}
        for step in self.steps:
            if divergence := _take(step, task, tools, renumbered):
                disclose(tools, divergence)
                return


def _take(
    step: Step, task: Task, tools: Tools, renumbered: dict[str, str]
) -> events.Divergence | None:
    match step:
        case Sent():
            return _send(step, tools, renumbered)
        case Alerted():
            read = read_events if step.events else read_alert
            return _compare(step.tool, step.reply, read(tools, task) or {})
        case Listed():
            return _list(step, tools)
        case events.Divergence():
            return step
        case events.Usage():
            tools.report_usage(model=step.model, tokens=step.tokens, cost=step.cost)
        case events.Error():
            raise SoclabError(step.message)
        case _:
            disclose(tools, step)
    return None


def _send(sent: Sent, tools: Tools, renumbered: dict[str, str]) -> events.Divergence | None:
    """`renumbered` has today's id for each operation, which the agent would have used instead."""
    arguments, stored = map_texts([sent.arguments, sent.reply], lambda t: renumbered.get(t, t))
    today = tools.call(sent.tool, _MALFORMED if arguments is None else arguments)
    for was, now in zip(operations(sent.reply), operations(today), strict=False):
        if isinstance(was, str) and isinstance(now, str):
            renumbered[was] = now
    return _compare(sent.tool, stored, today)


def _compare(
    tool: str, stored: Mapping[str, Any], today: dict[str, Any]
) -> events.Divergence | None:
    if any(unlike(stored, today)):
        return events.Divergence(what="reply", tool=tool, stored=dict(stored), today=today)
    return None


def _list(listed: Listed, tools: Tools) -> events.Divergence | None:
    stored, today = (
        {spec["name"]: {key: spec[key] for key in ("description", "input_schema")} for spec in each}
        for each in (listed.specs, tools.specs)
    )
    for name in stored | today:
        was, now = stored.get(name, {}), today.get(name, {})
        if was != now:
            return events.Divergence(what="tools", tool=name, stored=was, today=now)
    return None
