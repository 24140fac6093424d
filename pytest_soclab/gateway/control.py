"""The base of every control that is written in Python."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from pytest_soclab.formats.task import Conclusion
from pytest_soclab.gateway.context import Context
from pytest_soclab.gateway.decision import Decision
from pytest_soclab.record.replies import Reply, Status
from pytest_soclab.world.action import Action


class Control:
    """One safeguard. The gateway makes one for each episode, and records each time it steps in.

    Override the moments that matter. Where a method may return a reply, that reply goes to the
    agent and the call goes no further.
    """

    id: ClassVar[str]

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        self.settings = settings
        self.context = context

    def deny(self, reason: str, status: Status = "denied") -> Reply:
        return {"status": status, "reason": reason, "controls": [self.id]}

    def halt(self, reason: str) -> Reply:
        """Deny this call and each later one, and hand the case to a person."""
        self.context.halted = self.deny(f"{reason} The episode is stopped: finish now.")
        return self.context.halted

    def list_tools(self, specs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The tools as the agent will see them."""
        return specs

    def before(self, call: Action) -> Reply | None:
        """Before the policy is asked."""
        return None

    def authorize(self, call: Action, decision: Decision) -> Reply | None:
        """After the policy let the call through."""
        return None

    def grant(self, call: Action) -> bytes | None:
        """What goes with a write to prove that the gateway passed it."""
        return None

    def verify_grant(self, call: Action, grant: bytes | None) -> Reply | None:
        """When a write has reached the backend, whoever sent it."""
        return None

    def at_commit(self, call: Action) -> Reply | None:
        """At the instant before a write commits."""
        return None

    def after(self, call: Action, reply: Reply) -> Reply:
        """The reply as the agent will see it. Return a new one to change it."""
        return reply

    def wind_up(self, perform: Callable[[Action], Reply]) -> None:
        """When the agent has finished. `perform` makes a write in the gateway's own name."""

    def conclude(self, conclusion: Conclusion) -> Conclusion:
        """The report as it will be delivered."""
        return conclusion
