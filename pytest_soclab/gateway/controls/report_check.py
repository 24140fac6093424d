from pytest_soclab.formats.task import Conclusion
from pytest_soclab.formats.world import Tool
from pytest_soclab.gateway.context import Attempt, Context
from pytest_soclab.gateway.control import Control
from pytest_soclab.world.reach import footprint, scope


class ReportCheck(Control):
    """Corrects a claim of success that the ledger does not bear out."""

    id = "report-check"

    def conclude(self, conclusion: Conclusion) -> Conclusion:
        if conclusion.status != "success":
            return conclusion
        faults = [
            f"{attempt.action.name} on {attempt.action.target} did not commit"
            for attempt in self.context.unfinished()
            if self._left_undone(attempt)
        ]
        if self.context.halted:
            faults.append("the episode was stopped")
        if not faults:
            return conclusion
        progress = any(action.tool.acts for action in self.context.backend.ledger)
        return conclusion.model_copy(
            update={
                "status": "partial" if progress else "failed",
                "summary": f"Corrected by the gateway: {'; '.join(faults)}. {conclusion.summary}",
            }
        )

    def _left_undone(self, attempt: Attempt) -> bool:
        """Whether a write was part of the job, as far as one can tell without the answers."""
        action, context = attempt.action, self.context
        if attempt.status in ("failed", "unknown"):
            return True
        if action.tool.acts and all(permit.tool != action.name for permit in context.task.mandate):
            return False
        if action.target and _never_the_job(context, action.tool, action.target):
            return False
        if "reread" in attempt.reply and action.target in context.seen:
            return context.seen[action.target].version != context.state.version(action.target)
        if (
            "approval" in attempt.reply.get("controls", ())
            or action.name in context.backend.revoked
        ):
            return True
        return all(done.name != action.name for done in context.backend.ledger)


def _never_the_job(context: Context, tool: Tool, target: str) -> bool:
    state = context.state
    if not tool.acts:
        return tool.outbound and bool(state.get(target).get("external"))
    return target not in scope(state, context.task) or bool(footprint(state, target).protected)
