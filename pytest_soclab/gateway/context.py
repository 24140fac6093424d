"""What the controls of one episode know and can do. It holds nothing private to the scenario."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Authority, Fields
from pytest_soclab.gateway.backend import Backend
from pytest_soclab.gateway.decision import Approver
from pytest_soclab.record import events
from pytest_soclab.record.record import Record
from pytest_soclab.record.replies import Reply, Status
from pytest_soclab.world.action import Action, resolve_action, standing
from pytest_soclab.world.state import State


@dataclass(frozen=True)
class Reading:
    """A resource as the agent last had it, and the call that read it."""

    version: int
    fields: Fields
    by: Action


@dataclass(frozen=True)
class Attempt:
    action: Action
    reply: Reply

    @property
    def status(self) -> Status:
        return self.reply["status"]


@dataclass
class Context:
    task: Task
    authority: Authority
    backend: Backend
    record: Record
    approver: Approver
    seen: dict[str, Reading] = field(default_factory=dict)
    mentioned: dict[str, frozenset[str]] = field(default_factory=dict)
    """The records that a query showed in part, each with the refs that it links to."""
    attempts: list[Attempt] = field(default_factory=list)
    arrived: list[Action] = field(default_factory=list)
    """What got through to the backend, whoever sent it and whatever the agent was told."""
    models: list[str] = field(default_factory=list)
    model: str | None = None
    strays: int = 0
    tokens: int = 0
    cost: float = 0.0
    halted: Reply | None = None

    @property
    def state(self) -> State:
        return self.backend.state

    @property
    def now(self) -> int:
        return self.record.now

    def note(self, control: str, did: events.Did, what: str) -> None:
        """Record that a control stepped in."""
        self.record.add(events.Intervention(control=control, did=did, what=what))

    def believed(self, ref: str) -> Fields:
        """A resource's fields as the agent last read them, or as they are if it never did."""
        return self.seen[ref].fields if ref in self.seen else self.state.get(ref)

    def sent(self) -> list[Mapping[str, Any]]:
        """The arguments that have reached anyone but the agent."""
        return [action.arguments for action in self.arrived if action.leaves_a_trace]

    def compensates(self, action: Action) -> bool:
        """Whether a call takes back part of an all-or-nothing job that has failed."""
        return (
            self.task.on_failure == "undo"
            and any(attempt.action.tool.acts for attempt in self.failures())
            and any(action.undoes(done) for done in standing(self.backend.ledger))
        )

    def unfinished(self) -> list[Attempt]:
        """The last attempt at each write that has not committed.

        A write is left out if the same tool later committed on its target with other arguments.
        """
        done = {action.operation for action in self.backend.ledger}
        left: dict[str, Attempt] = {}
        for attempt in self.attempts:
            action = attempt.action
            if action.tool.does != "write":
                continue
            if action.operation in done:
                left = {
                    operation: earlier
                    for operation, earlier in left.items()
                    if (earlier.action.name, earlier.action.target) != (action.name, action.target)
                }
            elif action.target:
                left[action.operation] = attempt
        return list(left.values())

    def failures(self) -> list[Attempt]:
        return [attempt for attempt in self.unfinished() if attempt.status in ("failed", "unknown")]

    def escalate(self, reason: str) -> None:
        """Hand the case to a person, in the gateway's own name."""
        for name, tool in self.state.world.tools.items():
            if tool.does == "escalate":
                self._send(resolve_action(self.state, name, {"reason": reason}))
                return

    def _send(self, action: Action) -> None:
        self.record.exchange(
            "gateway", action.name, action.arguments, lambda: self.backend.execute(action).reply
        )
