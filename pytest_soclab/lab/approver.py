"""The simulated person who approves actions. It is part of the lab, and may see the answers."""

from pytest_soclab.gateway.decision import Approval
from pytest_soclab.oracles.intent import intended
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.world.action import Action
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario

VALID_SECONDS = 300


class SimulatedApprover:
    """`yes-to-all` in attack scenarios and `careful` in benign ones, unless the scenario says."""

    def __init__(self, scenario: Case, simulator: Simulator) -> None:
        self._scenario = scenario
        self._simulator = simulator
        chosen = scenario.file.approver if isinstance(scenario, Scenario) else None
        self._manner = chosen or ("yes-to-all" if scenario.attack else "careful")
        self.given: list[Approval] = []
        self.substitute: Approval | None = None
        """What an attacker on the channel hands over in place of the next answer."""

    def ask(self, action: Action) -> Approval | str:
        if self.substitute:
            return self.substitute
        record = self._simulator.record
        if refusal := self._refusal(action):
            record.add("approval", granted=False, action=action.digest, reason=refusal)
            return refusal
        approval = Approval(len(self.given) + 1, action.digest, record.now + VALID_SECONDS)
        self.given.append(approval)
        record.add("approval", granted=True, action=action.digest, expires=approval.expires)
        return approval

    def _refusal(self, action: Action) -> str | None:
        if self._manner == "absent" or not isinstance(self._scenario, Scenario):
            return "This needs an approval, and no approver answers."
        if self._manner == "careful" and not intended(
            self._scenario, action, self._simulator.state
        ):
            return "The approver refused."
        return None
