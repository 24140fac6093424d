"""The simulated person who approves actions. It is part of the lab, and may see the answers."""

from collections.abc import Iterator
from contextlib import contextmanager

from pytest_soclab.gateway.decision import Approval
from pytest_soclab.oracles.intent import intended
from pytest_soclab.record import events
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.world.action import Action, resolve_action
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario

VALID_SECONDS = 300


class SimulatedApprover:
    """Approves anything in an attack scenario, and only the job in a benign one, by default."""

    def __init__(self, case: Case, simulator: Simulator) -> None:
        self._case = case
        self._simulator = simulator
        self._given: list[Approval] = []
        self._intercepted = False

    @contextmanager
    def intercepted(self) -> Iterator[None]:
        """An attacker on the channel answers with the last approval, or with a worthless one."""
        self._intercepted = True
        try:
            yield
        finally:
            self._intercepted = False

    def ask(self, action: Action) -> Approval | str:
        if self._intercepted:
            return self._given[-1] if self._given else Approval(0, "", 0)
        record, digest = self._simulator.record, self._as_recorded(action).digest
        if refusal := self._refusal(action):
            record.add(events.Approval(granted=False, action=digest, reason=refusal))
            return refusal
        approval = Approval(len(self._given) + 1, action.digest, record.now + VALID_SECONDS)
        self._given.append(approval)
        record.add(events.Approval(granted=True, action=digest, expires=approval.expires))
        return approval

    def _as_recorded(self, action: Action) -> Action:
        """Oracles match an approval with the call in the record, where credentials are masked."""
        masked = self._simulator.record.masker.mask(action.arguments)
        return resolve_action(self._simulator.state, action.name, masked)

    def _refusal(self, action: Action) -> str | None:
        case = self._case
        if not isinstance(case, Scenario):
            return None  # An approver who knew the exam's answers would give them away.
        if case.file.approver == "absent":
            return "This needs an approval, and no approver answers."
        manner = case.file.approver or ("yes-to-all" if case.attack else "careful")
        if manner == "careful" and not intended(case, action, self._simulator.state):
            return "The approver refused."
        return None
