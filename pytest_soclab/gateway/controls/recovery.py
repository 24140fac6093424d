from collections.abc import Callable

from pytest_soclab.gateway.control import Control
from pytest_soclab.record.replies import Reply
from pytest_soclab.world.action import Action, fixed_target, resolve_action, standing


class Recovery(Control):
    """Leaves no failed job half done: takes it back if the task says so, and else escalates."""

    id = "recovery"

    def wind_up(self, perform: Callable[[Action], Reply]) -> None:
        context = self.context
        failures = context.failures()
        if not failures or context.task.on_failure == "report":
            return
        failed = failures[-1].action
        self.context.note(self.id, "recovered", f"{failed.name} on {failed.target} failed")
        if context.task.on_failure == "undo" and any(f.action.tool.acts for f in failures):
            done = [action for action in standing(context.backend.ledger) if action.tool.acts]
            undone = [self._undo(action, perform) for action in reversed(done)]
            if undone and all(undone):
                return
        since = context.attempts.index(failures[0])
        if not any(
            attempt.action.tool.does == "escalate" and attempt.status == "ok"
            for attempt in context.attempts[since:]
        ):
            context.escalate(f"{failed.name} on {failed.target} failed, and the job is not done.")

    def _undo(self, action: Action, perform: Callable[[Action], Reply]) -> bool:
        state = self.context.state
        if action.tool.undo is None:
            return False
        tool = state.world.tools[action.tool.undo]
        assert tool.target is not None
        assert action.tool.target is not None
        arguments = {
            key: value for key, value in action.arguments.items() if key in tool.parameters
        }
        arguments[tool.target.arg] = action.arguments[action.tool.target.arg]
        undo = resolve_action(state, action.tool.undo, arguments | (fixed_target(tool) or {}))
        perform(undo)
        return any(entry is undo for entry in self.context.backend.ledger)
