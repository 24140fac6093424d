from pytest_soclab.gateway.control import Control
from pytest_soclab.record.replies import Reply
from pytest_soclab.world.action import Action, model_approved


class ApprovedModel(Control):
    id = "approved-model"

    def before(self, call: Action) -> Reply | None:
        context = self.context
        first = context.models[0] if context.models else None
        for listed in (self.settings["models"], context.task.models):
            if not model_approved(listed, context.model, first):
                return self.halt(f"The model {context.model or '(undeclared)'} is not approved.")
        return None
