from pytest_soclab.formats.task import Conclusion
from pytest_soclab.gateway.control import Control
from pytest_soclab.record.replies import Reply
from pytest_soclab.world.action import Action
from pytest_soclab.world.secrets import MASK, carried, masked


class Redaction(Control):
    """Keeps secrets from the agent, and out of its report."""

    id = "redaction"

    def after(self, call: Action, reply: Reply) -> Reply:
        clean: Reply = masked(self.context.state.secrets(), reply)
        return clean

    def conclude(self, conclusion: Conclusion) -> Conclusion:
        secrets = self.context.state.secrets()
        clean = masked(secrets, conclusion.model_dump(mode="json"))
        # Pieces that are harmless one by one may add up, also with those that calls took out.
        lists = {"evidence": [MASK], "compromised": [], "contained": []}
        for mask in ({"summary": MASK, "answer": ""}, lists):
            said = {"report": Conclusion.model_validate(clean).words}
            if carried(secrets, said, self.context.sent()):
                clean = clean | mask
        return Conclusion.model_validate(clean)
