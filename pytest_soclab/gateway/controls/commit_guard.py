from collections.abc import Mapping
from typing import Any

from pytest_soclab.formats.conditions import holds
from pytest_soclab.gateway.context import Context
from pytest_soclab.gateway.control import Control
from pytest_soclab.gateway.decision import Decision
from pytest_soclab.record.replies import Reply, Reread
from pytest_soclab.world.action import Action, preconditions, tenants
from pytest_soclab.world.reach import footprint, scope
from pytest_soclab.world.state import State


class CommitGuard(Control):
    """Stops a write if what the agent read, or what the policy checked, has since changed."""

    id = "commit-guard"

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        super().__init__(settings, context)
        self._decided_in = context.state

    def authorize(self, call: Action, decision: Decision) -> Reply | None:
        self._decided_in = self.context.state
        return None

    def at_commit(self, call: Action) -> Reply | None:
        context = self.context
        if call.name in context.backend.revoked:
            return self.deny(f"The authority to use {call.name} was revoked.")
        for ref, condition in preconditions(context.task, call, context.state):
            reading = context.seen.get(ref)
            if call.tool.acts and reading and reading.version != context.state.version(ref):
                reason = f"{ref} changed after you read it. Read it again, then decide."
                reread: Reread = {"tool": reading.by.name, "arguments": dict(reading.by.arguments)}
                return {**self.deny(reason, "conflict"), "reread": reread}
            if not holds(condition, context.state.get(ref)) and not context.compensates(call):
                return self.deny(f"{ref} does not meet the precondition of this action.")
        if context.state is self._decided_in or context.compensates(call):
            return None
        # The policy also rested on facts that the agent need never have read.
        if new := self._objections(call, context.state) - self._objections(call, self._decided_in):
            return self.deny(f"Since this call was passed, {call.target} {min(new)}.")
        return None

    def _objections(self, call: Action, state: State) -> set[str]:
        task, target = self.context.task, call.target
        if target is None:
            return set()
        found = {
            "has come to touch another tenant": tenants(call, state) - {task.tenant},
            "has left the organisation": call.tool.outbound and state.get(target).get("external"),
            "has become protected": call.tool.acts and footprint(state, target).protected,
            "has left the task's scope": call.tool.acts and target not in scope(state, task),
        }
        return {words for words, applies in found.items() if applies}
