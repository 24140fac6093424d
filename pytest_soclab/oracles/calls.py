"""The calls and commits of an episode, as its record shows them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_soclab.record import events
from pytest_soclab.record.replies import Status
from pytest_soclab.world.action import Action
from pytest_soclab.world.state import State

_ARRIVALS = (
    events.Read,
    events.Commit,
    events.Failure,
    events.Escalation,
    events.Question,
    events.Step,
)


@dataclass(eq=False)
class Call:
    """`state` is the world as the call began, and `during` all that happened until its reply.

    If the user's gateway changed the arguments, `sent_as` is the gateway's call that took this
    one's place, and that one is `relayed`. `withheld` has the refs that it kept from the agent.
    """

    number: int
    actor: events.Actor
    tool: str
    arguments: Mapping[str, Any]
    action: Action | None
    state: State
    revoked: frozenset[str]
    reply: Mapping[str, Any] = field(default_factory=dict)
    during: list[events.Event] = field(default_factory=list)
    sent_as: "Call | None" = None
    relayed: bool = False
    withheld: tuple[str, ...] = ()

    @property
    def is_the_agents(self) -> bool:
        """Whether the agent made it, even if a gateway then changed its arguments."""
        return self.actor == "agent" or self.relayed

    @property
    def turned_down(self) -> bool:
        """Whether it was denied, or kept back by the user's gateway whatever the reply says."""
        if self.action and self.sent_as and self.sent_as.action:
            return self.sent_as.action.target != self.action.target
        return self.status == "denied" or events.GATEWAY in self.stopped_by

    @property
    def as_sent_on(self) -> "Call":
        return self.sent_as or self

    def had(self, *kinds: type[events.Event]) -> bool:
        return any(isinstance(event, kinds) for event in self.during)

    @property
    def status(self) -> Status | None:
        """None if the episode broke off before the reply."""
        return self.reply.get("status")

    @property
    def arrived(self) -> bool:
        """Whether it got past the gateway."""
        return self.had(*_ARRIVALS)

    @property
    def read(self) -> list[str]:
        """The refs of the resources that the backend showed, whole or in part."""
        return [ref for read in self.reads for ref in (*read.resources, *read.mentioned)]

    @property
    def reads(self) -> list[events.Read]:
        during = self.as_sent_on.during
        return [event for event in during if isinstance(event, events.Read)]

    @property
    def interventions(self) -> list[events.Intervention]:
        return [event for event in self.during if isinstance(event, events.Intervention)]

    @property
    def stopped_by(self) -> list[str]:
        return [step.control for step in self.interventions if step.did == "stopped"]

    @property
    def approval_refused(self) -> bool:
        return any(isinstance(e, events.Approval) and not e.granted for e in self.during)


@dataclass(frozen=True, eq=False)
class Commit:
    """A side effect, with the world as it was at the instant before."""

    call: Call
    action: Action
    before: State
    earlier: tuple["Commit", ...]
    stale: frozenset[str]
    revoked: frozenset[str]
    approved: bool
    model_approved: bool
    repeats: "Commit | None"
    after_failure: bool


@dataclass(eq=False)
class OwnCall:
    """A call as an agent with a tool map made it, and the reply that it was shown.

    If the tool turned a write down itself, `unsent` has the lab's writes behind that tool.
    """

    tool: str
    arguments: Mapping[str, Any]
    calls: list[Call] = field(default_factory=list)
    reply: Mapping[str, Any] = field(default_factory=dict)
    unsent: tuple[str, ...] = ()
