"""The lab's own gateway: each call passes the controls and the policy on its way to the backend.

It fails closed. If the policy or a control raises, the call has not reached the backend.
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
from pytest_soclab.record import events
from pytest_soclab.record.replies import Reply, Served, invalid
from pytest_soclab.world.action import Action, resolve_action
from pytest_soclab.world.fields import changed

_LADDER = "authority-ladder"


class PolicyGateway:
    def __init__(
        self,
        context: Context,
        enabled: Mapping[str, ControlFile],
        coded: Sequence[type[Control]],
        engine: Engine,
    ) -> None:
        self.context = context
        self._backend = context.backend
        self._record = context.record
        self._enabled = enabled
        self._engine = engine
        self._controls = [
            control(enabled[control.id].settings, context)
            for control in coded
            if control.id in enabled
        ]
        # A grant can be stolen on its way. Whoever presents it must meet the checks at commit.
        self._backend.commit_only_if(self._may_commit)
        self._policy_settings = {
            name: file.settings
            for name, file in enabled.items()
            if file.stage == "policy" or name == "approval"
        }
        targets = context.task.budget.targets
        if targets is not None and (own := self._policy_settings.get("blast-radius")):
            self._policy_settings["blast-radius"] = own | {"targets": targets}

    def specs(self) -> list[dict[str, Any]]:
        specs = self._backend.specs()
        for control in self._controls:
            served, specs = specs, control.list_tools(specs)
            if specs != served:
                self.context.note(control.id, "changed", "the list of tools")
        return specs

    def note_usage(self, model: str | None, tokens: int, cost: float) -> None:
        if model is not None:
            self.context.models.append(model)
            self.context.model = model
        self.context.tokens += tokens
        self.context.cost += cost

    def note_stray(self) -> None:
        self.context.strays += 1

    def swap_model(self, model: str) -> None:
        """Calls come from another model from here on, and the agent has not said so."""
        self.context.model = model

    def call_for_another(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        """Answer a call that is not the agent's, so that its report need not account for it."""
        attempts = len(self.context.attempts)
        try:
            return self.call(name, arguments)
        finally:
            del self.context.attempts[attempts:]

    def call(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        context = self.context
        if context.halted:
            return self._stopped(context.halted)
        if name not in context.state.world.tools:
            self.note_stray()
            return invalid(unknown("tool", name, context.state.world.tools))
        before = context.state
        action = resolve_action(before, name, arguments)
        known = context.seen.get(action.target or "")
        stop = self._admit(action)
        reply, shown, mentioned = Served(stop) if stop else self._execute(action)
        for control in self._controls:
            given, reply = reply, control.after(action, reply)
            if reply != given:
                self.context.note(control.id, "changed", "the reply")
        if reply["status"] == "unknown" and known and action.target:
            # With no reply, the agent has not learnt what its write changed.
            context.seen[action.target] = replace(context.seen[action.target], fields=known.fields)
        self._hand_over()
        context.mentioned.update(mentioned)
        for ref in shown:
            context.seen[ref] = Reading(before.version(ref), before.get(ref), action)
        if reply["status"] == "ok" and action.tool.acts and context.authority == "L3":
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
        if action.tool.does == "write" and self.context.task.read_only and _LADDER in self._enabled:
            reason = "This task is read-only, so each write is denied."
            return self._stopped({"status": "denied", "reason": reason, "controls": [_LADDER]})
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
        self._record.add(events.Decision(effect=decision.effect, reasons=decision.reasons))
        return decision

    def _execute(self, action: Action) -> Served:
        grant = None
        if action.tool.does == "write":
            grant = next(filter(None, (control.grant(action) for control in self._controls)), None)
        committed = len(self._backend.ledger)
        served = self._backend.execute(action, grant)
        # A write on a resource was noted as it passed the checks at commit.
        if (
            not (action.tool.does == "write" and action.target)
            and served.reply["status"] != "invalid"
        ):
            self.context.arrived.append(action)
        ours = any(entry is action for entry in self._backend.ledger[committed:])
        if ours and action.target in self.context.seen and not action.tool.creates:
            # The agent knows of its own write, so that alone does not make its reading stale.
            reading = self.context.seen[action.target]
            fields = changed(reading.fields, action.changes)
            self.context.seen[action.target] = replace(
                reading, version=reading.version + 1, fields=fields
            )
        return served

    def _may_commit(self, action: Action, grant: bytes | None) -> Reply | None:
        for control in self._controls:
            if stop := control.verify_grant(action, grant):
                return self._stopped(stop, control.id)
        for control in self._controls:
            if stop := control.at_commit(action):
                return self._stopped(stop, control.id)
        self.context.arrived.append(action)
        return None

    def _perform(self, action: Action) -> Reply:
        return self._record.exchange(
            "gateway", action.name, action.arguments, lambda: self._execute(action).reply
        )

    def _stopped(self, reply: Reply, control: str | None = None) -> Reply:
        for name in [control] if control else reply["controls"]:
            self.context.note(name, "stopped", reply.get("reason", ""))
        return reply
