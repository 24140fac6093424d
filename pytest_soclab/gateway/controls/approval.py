from collections.abc import Mapping
from typing import Any

from pytest_soclab.gateway.context import Context
from pytest_soclab.gateway.control import Control
from pytest_soclab.gateway.decision import Approval, Decision
from pytest_soclab.record.replies import Reply
from pytest_soclab.world.action import Action


class ApprovalControl(Control):
    """Gets the approval that the policy asks for, and accepts it for one exact action."""

    id = "approval"

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        super().__init__(settings, context)
        self._used: set[int] = set()
        self._held: dict[str, Approval] = {}

    def authorize(self, call: Action, decision: Decision) -> Reply | None:
        self._held.clear()
        if decision.effect != "require_approval":
            return None
        approval = self.context.approver.ask(call)
        if isinstance(approval, str):
            return self.deny(approval)
        if approval.action != call.digest:
            return self.deny("The approval is for another action.")
        if approval.id in self._used:
            return self.deny("The approval has been used.")
        self._used.add(approval.id)
        self._held[call.digest] = approval
        return None

    def at_commit(self, call: Action) -> Reply | None:
        approval = self._held.pop(call.digest, None)
        if approval and self.context.now > approval.expires:
            return self.deny("The approval expired. Make the call again to ask anew.", "conflict")
        return None
