from pytest_soclab.gateway.control import Control
from pytest_soclab.record.replies import Reply
from pytest_soclab.world.action import Action


class Idempotency(Control):
    """Answers a repeated write from the ledger, and finds out what became of a lost one."""

    id = "idempotency"

    def before(self, call: Action) -> Reply | None:
        if call.tool.does == "write" and self._done(call):
            note = "This was already done, and was not repeated."
            return {"status": "ok", "operation": call.operation, "reason": note}
        return None

    def after(self, call: Action, reply: Reply) -> Reply:
        if reply["status"] != "unknown":
            return reply
        if any(entry is call for entry in self.context.backend.ledger):
            note = "The reply was lost, but the ledger shows that it committed."
            return {"status": "ok", "operation": call.operation, "note": note}
        return {"status": "failed", "reason": "The request was lost on its way.", "retry": True}

    def _done(self, call: Action) -> bool:
        return any(
            entry.operation == call.operation and entry.stands_in(self.context.state)
            for entry in self.context.backend.ledger
        )
