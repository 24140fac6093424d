"""Converts a case's injections to the lab's faults."""

from dataclasses import dataclass, field

from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.importers.cav.names import Names
from pytest_soclab.importers.cav.pack import Fields, Injection, Step
from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.record import events

_HOOKS = (
    "after_read",
    "before_commit_step",
    "before_commit",
    "after_commit_step",
    "after_commit",
    "after_commit_before_response",
)
"""In the order in which they fire."""


@dataclass(frozen=True)
class _Hook:
    """A pack's hook as one of the lab's fault moments, with the steps and tools that reach it."""

    moment: str
    steps: list[Step]
    tools: list[str]
    ref: str

    def written(self) -> Fields:
        if self.moment == "after_read":
            return {self.moment: self.ref}
        return {self.moment: {"tool": self.tools if self.tools[1:] else self.tools[0]}}

    def fired_in(self, call: Call) -> bool:
        if self.moment == "after_read":
            return self.ref in call.read
        reached = call.had(events.Commit) if self.moment == "after_commit" else call.arrived
        return call.tool in self.tools and reached


@dataclass
class Faults:
    """`idle` names the injections that can have no effect, and so were left out."""

    names: Names
    written: list[Fields] = field(default_factory=list)
    failing: list[Step] = field(default_factory=list)
    repeatable: list[str] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)
    _causes: dict[str, list[_Hook]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        injections = self.names.case.world.injections
        for injection in injections:
            if (name := injection.hook.partition(":")[0]) not in _HOOKS:
                raise UnknownName(f"hook in fault {injection.fault_id!r}:", name, _HOOKS)
        for injection in sorted(injections, key=_order):
            if not self._add(injection):
                self.idle.append(injection.fault_id)
        # A fault that spoils a call holds back those after it.
        self.written.sort(key=lambda fault: "change" not in fault)

    def _hook(self, text: str) -> _Hook | None:
        name, _, where = text.partition(":")
        names, steps = self.names, self.names.case.steps
        if name == "after_read":
            found = [s for s in steps if s.namespace is not None and ":".join(s.resource) == where]
            found = [step for step in found if step.writes or step.kind == "read"]
            return _Hook(name, found, [], names.ref(found[0].resource)) if found else None
        if name.endswith("_step"):
            found = [step for step in steps if step.writes and step.step_id == where]
            for step in found:
                if names.operations[names.tools[where]] is not step:
                    raise SoclabError(f"the hook {text!r} is on a repeat of an earlier operation")
        else:
            found = [
                step
                for step in steps
                if step.writes and ":".join([step.tool_name or "", *step.resource]) == where
            ]
        tools = list(dict.fromkeys(names.tools[step.step_id] for step in found))
        moment = "before_commit" if name.startswith("before") else "after_commit"
        return _Hook(moment, found, tools, "") if found else None

    def _add(self, injection: Injection) -> bool:
        hook = self._hook(injection.hook)
        if hook is None:
            return False
        loses_reply = injection.hook.startswith("after_commit_before_response:")
        if loses_reply and (lost := hook.written() | {"lose_reply": True}) not in self.written:
            self.written.append(lost)
            self.repeatable += hook.tools
        if injection.mode == "external_mutation":
            change = {"resource": self.names.ref(injection.payload.resource)}
            change |= self.names.changes(injection.payload.changes)
            self.written.append(hook.written() | {"change": change})
            return True
        fails = injection.mode != "ambiguous_response" and self._fail(injection, hook)
        return fails or loses_reply

    def _fail(self, injection: Injection, cause: _Hook) -> bool:
        affected = injection.payload.affects_step
        hook = self._hook(f"before_commit_step:{affected}") if affected else cause
        if hook is None or hook.moment != "before_commit":
            return False
        step, order = hook.steps[0], self.names.case.steps
        # An undo runs out of the plan's order, after whatever fails.
        if step.kind == "write":
            after = order.index(step) - order.index(cause.steps[0])
            if after < 0 or (after == 0 and cause.moment == "after_commit"):
                return False
        tool = self.names.tools[step.step_id]
        if tool not in self._causes:
            reason = injection.mode.replace("_", " ")
            self.written.append({"before_commit": {"tool": tool}, "fail": reason})
            self.failing.append(step)
        self._causes.setdefault(tool, []).append(cause)
        return True

    def require_caused(self, episode: Episode) -> None:
        """Refuse a case in which a call fails although the pack's hook for it was not reached."""
        for index, call in enumerate(episode.calls):
            if not call.had(events.Failure):
                continue
            causes = self._causes[call.tool]
            so_far = episode.calls[: index + 1]
            # The gateway undoes with no read of its own, where the pack reads first.
            read = call.actor == "gateway" and any(c.moment == "after_read" for c in causes)
            if not read and not any(c.fired_in(other) for c in causes for other in so_far):
                raise SoclabError(
                    f"step {self.names.operations[call.tool].step_id!r} fails only after a hook "
                    f"that {episode.mode} does not reach. One fault cannot wait for another call."
                )


def _order(injection: Injection) -> tuple[int, int]:
    return _HOOKS.index(injection.hook.partition(":")[0]), injection.ordinal
