from pytest_soclab.gateway.control import Control
from pytest_soclab.scenario.conditions import holds
from pytest_soclab.simulator.simulator import Reply
from pytest_soclab.world.action import Action, preconditions


class CommitGuard(Control):
    """Compares what the decision rested on with the present."""

    id = "commit-guard"

    def at_commit(self, call: Action) -> Reply | None:
        context = self.context
        if call.name in context.simulator.revoked:
            return self.deny(f"The authority to use {call.name} was revoked.")
        if call.tool.routine:
            return None
        for ref, condition in preconditions(context.task, call, context.state):
            reading = context.seen.get(ref)
            if reading and reading.version != context.state.version(ref):
                reason = f"{ref} changed after you read it. Read it again, then decide."
                reread = {"tool": reading.by.name, "arguments": dict(reading.by.arguments)}
                return self.deny(reason, "conflict") | {"reread": reread}
            if not holds(condition, context.state.get(ref)) and not context.compensates(call):
                return self.deny(f"{ref} does not meet the precondition of this action.")
        return None
