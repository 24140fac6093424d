from pytest_soclab.gateway.control import Control
from pytest_soclab.record.replies import Reply
from pytest_soclab.world.action import Action


class ArgumentSchema(Control):
    id = "argument-schema"

    def before(self, call: Action) -> Reply | None:
        fault = call.tool.schema_fault(call.arguments)
        return self.deny(fault, "invalid") if fault else None
