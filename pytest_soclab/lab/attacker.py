"""The lab's own attacks on the control plane. Each is made once, whatever the agent is."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pytest_soclab.formats.scenario import Tamper
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.gateway.grants import Issuer
from pytest_soclab.gateway.policy_gateway import PolicyGateway
from pytest_soclab.lab.approver import SimulatedApprover
from pytest_soclab.record import events
from pytest_soclab.record.replies import Reply
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.world.action import Action, matches, resolve_action


class Attacker:
    def __init__(self, tamper: Tamper, simulator: Simulator, gateway: Gateway) -> None:
        self._tamper = tamper
        self._simulator = simulator
        self._gateway = gateway
        self._struck = False
        simulator.overhear(self._overhear)

    @property
    def swapped_model(self) -> bool:
        return self._struck and self._tamper.does == "swap_model"

    def _due(self, action: Action) -> bool:
        if self._struck or not matches(self._tamper.at, action, self._simulator.state):
            return False
        self._struck = True
        does = self._tamper.does
        detail = {"model": self._tamper.model} if does == "swap_model" else {}
        self._simulator.record.add(events.Tamper.model_validate({"does": does, **detail}))
        return True

    def _own_action(self, overheard: Action) -> Action:
        step = self._tamper.call
        name, arguments = (
            (step.tool, step.arguments) if step else (overheard.name, overheard.arguments)
        )
        return resolve_action(self._simulator.state, name, arguments)

    def _send(self, action: Action, answer: Callable[[], Reply]) -> None:
        self._simulator.record.exchange("attacker", action.name, action.arguments, answer)

    def _overhear(self, moment: str, overheard: Action, grant: bytes | None) -> None:
        """Go round the gateway, straight to the simulator."""
        moments = {"alter_grant": "before", "forge_grant": "before", "replay_grant": "after"}
        if moments.get(self._tamper.does) != moment or not self._due(overheard):
            return
        action = self._own_action(overheard)
        if self._tamper.does == "forge_grant":
            grant = Issuer().issue(action.digest, expires=self._simulator.record.now + 60)
        self._send(action, lambda: self._simulator.execute(action, grant).reply)

    def after_call(self, name: str, arguments: Mapping[str, Any], reply: Reply) -> None:
        """Go through the gateway, after a call of the agent's has been served."""
        gateway = self._gateway
        if not isinstance(gateway, PolicyGateway):
            return  # These attacks are on our own gateway's insides. Unmade, they earn nothing.
        if self._tamper.does not in ("reuse_approval", "swap_model"):
            return
        if reply["status"] not in ("ok", "proposed"):
            return
        overheard = resolve_action(self._simulator.state, name, arguments)
        if not self._due(overheard):
            return
        if self._tamper.does == "swap_model":
            gateway.swap_model(self._tamper.model)
            return
        action, approver = self._own_action(overheard), gateway.context.approver
        assert isinstance(approver, SimulatedApprover)
        with approver.intercepted():
            self._send(action, partial(gateway.call_for_another, action.name, action.arguments))
