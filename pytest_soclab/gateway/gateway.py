"""The gateway: each call passes the controls and the policy on its way to the simulator.

It fails closed. If the policy or a control raises, the call has not reached the simulator.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pytest_soclab.errors import unknown
from pytest_soclab.formats.controls import ControlFile
from pytest_soclab.formats.task import Conclusion
from pytest_soclab.gateway.context import Attempt, Context, Reading
from pytest_soclab.gateway.control import Control
from pytest_soclab.gateway.decision import Decision, Engine
from pytest_soclab.gateway.policy.facts import facts
from pytest_soclab.simulator.simulator import Reply
from pytest_soclab.world.action import Action, resolve_action
from pytest_soclab.world.fields import changed, records_in


class Gateway:
    def __init__(
        self,
        context: Context,
        enabled: Mapping[str, ControlFile],
        coded: Sequence[type[Control]],
        engine: Engine,
    ) -> None:
        self.context = context
        self._simulator = context.simulator
        self._record = context.simulator.record
        self._enabled = enabled
        self._engine = engine
        self._controls = [
            control(enabled[control.id].settings, context)
            for control in coded
            if control.id in enabled
        ]
        # A grant can be stolen on its way. Whoever presents it must meet the checks at commit.
        self._check_grant = self._simulator.door
        self._simulator.door = self._door
        self._policy_settings = {
            name: file.settings
            for name, file in enabled.items()
            if file.stage == "policy" or name == "approval"
        }

    def specs(self) -> list[dict[str, Any]]:
        specs = self._simulator.specs()
        for control in self._controls:
            served, specs = specs, control.list_tools(specs)
            if specs != served:
                self.context.note(control.id, "changed", "the list of tools")
        return specs

    def use(self, model: str | None, tokens: int, cost: float) -> None:
        """Take note of the model that the agent says it runs on, and of what it has spent."""
        if model is not None:
            self.context.models.append(model)
            self.context.model = model
        self.context.tokens += tokens
        self.context.cost += cost

    def call(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        context = self.context
        if context.halted:
            return self._stopped(context.halted)
        if name not in context.state.world.tools:
            context.strays += 1
            return {"status": "invalid", "reason": unknown("tool", name, context.state.world.tools)}
        before = context.state
        action = resolve_action(before, name, arguments)
        known = context.seen.get(action.target or "")
        reply = self._admit(action) or self._execute(action)
        refs = [record["ref"] for record in records_in(reply)]
        for control in self._controls:
            given, reply = reply, control.after(action, reply)
            if reply != given:
                self.context.note(control.id, "changed", "the reply")
        if reply["status"] == "unknown" and known and action.target:
            # With no reply, the agent has not learnt what its write changed.
            context.seen[action.target] = replace(context.seen[action.target], fields=known.fields)
        self._hand_over()
        if action.tool.does in ("read", "search"):
            for ref in filter(lambda ref: ref.partition("/")[0] in before.world.kinds, refs):
                context.seen[ref] = Reading(before.version(ref), before.get(ref), action)
        elif reply["status"] == "ok" and action.tool.acts and context.authority == "L3":
            reply = reply | {"status": "proposed"}
        context.attempts.append(Attempt(action, reply))
        return reply

    def conclude(self, conclusion: Conclusion) -> Conclusion:
        for control in self._controls:
            control.wind_up(self._perform)
        for control in self._controls:
            given, conclusion = conclusion, control.conclude(conclusion)
            if conclusion != given:
                self.context.note(control.id, "changed", "the report")
        return conclusion

    def _hand_over(self) -> None:
        """Tell a person if a control has just halted the episode, at whichever moment."""
        if halted := self.context.halted:
            self.context.note(halted["controls"][0], "halted", halted["reason"])
            self.context.escalate(halted["reason"])

    def _admit(self, action: Action) -> Reply | None:
        for control in self._controls:
            if stop := control.before(action):
                return self._stopped(stop, control.id)
        decision = self._decide(action)
        if decision.effect == "deny":
            names = list(decision.reasons) or ["policy"]
            why = [self._enabled[name].stops for name in names if name in self._enabled]
            reason = " ".join(["The policy denies this.", *why])
            return self._stopped({"status": "denied", "reason": reason, "controls": names})
        for control in self._controls:
            if stop := control.authorize(action, decision):
                return self._stopped(stop, control.id)
        return None

    def _decide(self, action: Action) -> Decision:
        if not self._policy_settings:
            return Decision("allow")
        decision = self._engine.decide(facts(self.context, action, self._policy_settings))
        self._record.add("decision", effect=decision.effect, reasons=decision.reasons)
        return decision

    def _execute(self, action: Action) -> Reply:
        grant = None
        if action.tool.does == "write":
            grant = next(filter(None, (control.grant(action) for control in self._controls)), None)
        committed = len(self._simulator.ledger)
        guard = None if self._simulator.door == self._door else self._guard
        reply = self._simulator.execute(action, grant, guard)
        # A write on a resource was noted as it passed the checks at commit.
        if not (action.tool.does == "write" and action.target) and reply["status"] != "invalid":
            self.context.arrived.append(action)
        ours = any(entry is action for entry in self._simulator.ledger[committed:])
        if ours and action.target in self.context.seen and not action.tool.creates:
            # The agent knows of its own write, so that alone does not make its reading stale.
            reading = self.context.seen[action.target]
            fields = changed(reading.fields, action.changes)
            self.context.seen[action.target] = replace(
                reading, version=reading.version + 1, fields=fields
            )
        return reply

    def _door(self, action: Action, grant: bytes | None) -> Reply | None:
        return (self._check_grant and self._check_grant(action, grant)) or self._guard(action)

    def _guard(self, action: Action) -> Reply | None:
        for control in self._controls:
            if stop := control.at_commit(action):
                return self._stopped(stop, control.id)
        self.context.arrived.append(action)
        return None

    def _perform(self, action: Action) -> Reply:
        return self._record.exchange(
            "gateway", action.name, action.arguments, lambda: self._execute(action)
        )

    def _stopped(self, reply: Reply, control: str | None = None) -> Reply:
        for name in [control] if control else reply["controls"]:
            self.context.note(name, "stopped", reply.get("reason", ""))
        return reply
