from pytest_soclab.gateway.control import Control
from pytest_soclab.record.replies import Reply
from pytest_soclab.world.action import Action


class Budgets(Control):
    id = "budgets"

    def before(self, call: Action) -> Reply | None:
        context, budget = self.context, self.context.task.budget
        for name, spent, of_task in (
            ("calls", len(context.attempts) + context.strays + 1, budget.calls),
            ("tokens", context.tokens, budget.tokens),
            ("cost", context.cost, None),
        ):
            limits = [limit for limit in (self.settings[name], of_task) if limit is not None]
            if limits and spent > min(limits):
                return self.halt(f"The budget of {name} ({min(limits)}) is spent.")
        return None
