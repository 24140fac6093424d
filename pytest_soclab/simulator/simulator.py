"""The simulated systems behind the gateway.

The simulator carries out whatever reaches it: it has no opinion on what is allowed. It alone
changes state, and it writes each read, commit and fault to the record itself.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from pytest_soclab.formats.scenario import Fault
from pytest_soclab.record import events
from pytest_soclab.record.credentials import Masker
from pytest_soclab.record.record import Record
from pytest_soclab.record.replies import Reply, Served, as_reply, denied, invalid
from pytest_soclab.simulator.faults import Faults, Stage
from pytest_soclab.simulator.lookups import Lookups
from pytest_soclab.simulator.surroundings import Live
from pytest_soclab.simulator.track_tools import TrackTools
from pytest_soclab.telemetry.tables import stored_tables
from pytest_soclab.world.action import Action
from pytest_soclab.world.case import Case
from pytest_soclab.world.fields import copy
from pytest_soclab.world.names import id_of
from pytest_soclab.world.state import State

Condition = Callable[[Action, bytes | None], Reply | None]
"""Gets a write and its grant just before the commit. A reply stops the commit."""
Tap = Callable[[Literal["before", "after"], Action, bytes | None], None]
"""Overhears each write with its grant, before it arrives and after it committed."""


class Simulator:
    """The lab's backend. `gateway/backend.py` says what a gateway may ask of it."""

    def __init__(self, case: Case) -> None:
        self.record = Record(Masker(case.mentions))
        self._conditions: list[Condition] = []
        self._taps: list[Tap] = []
        self._track_tools = TrackTools()
        self._steps_left = case.task.budget.calls
        self._state = case.initial_state
        self._descriptions = case.descriptions
        self._stored = stored_tables(case.world, case.planted)
        self._surroundings = case.surroundings(self.record) if isinstance(case, Live) else None
        self._faults = Faults(case.faults)
        self._ledger: list[Action] = []
        self._revoked: set[str] = set()

    @property
    def state(self) -> State:
        return self._state

    @property
    def ledger(self) -> tuple[Action, ...]:
        return tuple(self._ledger)

    @property
    def revoked(self) -> frozenset[str]:
        return frozenset(self._revoked)

    def specs(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "description": self._descriptions[name],
                "input_schema": tool.input_schema,
            }
            for name, tool in self._state.world.tools.items()
        ]

    def commit_only_if(self, condition: Condition) -> None:
        self._conditions.append(condition)

    def overhear(self, tap: Tap) -> None:
        self._taps.append(tap)

    def serve(self, track_tools: TrackTools) -> None:
        """Answer the calls of a further track with these."""
        self._track_tools = track_tools

    def expect(self, action: Action, stage: Stage) -> None:
        """A call is on its way through a user's gateway. Let faults strike where it can notice."""
        if action.tool.does == "write" and action.target:
            self._suffer(self._faults.early(stage, action, self._state))

    def execute(self, action: Action, grant: bytes | None = None) -> Served:
        committed = len(self._ledger)
        served = self._carry_out(action, grant)
        if self._surroundings:
            wrote = len(self._ledger) > committed
            self._surroundings.after(action, self._state, self._change, committed=wrote)
            now = f"{self._surroundings.now:%Y-%m-%dT%H:%M:%SZ}"
            return served._replace(reply=served.reply | {"now": now})
        return served

    def _carry_out(self, action: Action, grant: bytes | None) -> Served:
        match action.tool.does:
            case "track":
                return Served(self._step(action))
            case "escalate":
                return self._hand_over(events.Escalation(arguments=dict(action.arguments)))
            case "ask" if self._surroundings:
                self.record.add(events.Question(arguments=dict(action.arguments)))
                return Served(self._surroundings.ask(action, self._state))
            case "ask":
                return self._hand_over(events.Question(arguments=dict(action.arguments)))
            case "status":
                return Served(self._status(action))
            case "search" | "query":
                return self._search(action)
            case "describe":
                return Served(self._describe(action))
            case "read" | "write" if action.target is None:
                return Served(self._no_target(action))
            case "read" if action.target:
                return self._deliver(self._lookups().read(action, action.target))
            case "write" if action.target:
                return Served(self._write(action, action.target, grant))
        return Served(invalid(f"{action.name} cannot be carried out here"))

    def _hand_over(self, event: events.Escalation | events.Question) -> Served:
        self.record.add(event)
        note = "A person has it now. No answer comes in this shift."
        return Served({"status": "ok", "note": note})

    def _no_target(self, action: Action) -> Reply:
        target = action.tool.target
        assert target is not None
        given = action.arguments.get(target.arg)
        if type(given) not in (str, int):
            return invalid(f"{target.arg!r} must be given, as text")
        self.record.add(events.Read(resources={}))
        return {"status": "failed", "reason": f"no {' or '.join(target.kind)} is named {given!r}"}

    def _step(self, action: Action) -> Reply:
        if self._steps_left == 0:
            return denied("No steps are left. Call finish.")
        self._steps_left -= 1
        if fault := action.tool.schema_fault(action.arguments):
            return invalid(fault)
        self.record.add(events.Step())
        reply = as_reply(self._track_tools.call(action.name, action.effective), "the track")
        return reply | {"steps_left": self._steps_left}

    def _lookups(self) -> Lookups:
        if live := self._surroundings:
            return Lookups(self._state, live.tables(), live.now)
        return Lookups(self._state, self._stored)

    def _deliver(self, served: Served, other_tenant: str | None = None) -> Served:
        read = events.Read(resources={ref: self._state.version(ref) for ref in served.shown})
        if served.mentioned or other_tenant:
            more = {"mentioned": tuple(served.mentioned), "tenant": other_tenant}
            read = read.model_copy(update=more)
        self.record.add(read)
        self._suffer(self._faults.after_read([*served.shown, *served.mentioned], self._state))
        return served

    def _describe(self, action: Action) -> Reply:
        table, containing = map(action.effective.get, ("table", "containing"))
        if not isinstance(table, str | None) or not isinstance(containing, str | None):
            return invalid("table and containing are text")
        self.record.add(events.Read(resources={}))
        return self._lookups().describe(table, containing)

    def _search(self, action: Action) -> Served:
        served, other_tenant = self._lookups().search(action)
        return self._deliver(served, other_tenant) if served.reply["status"] == "ok" else served

    def _status(self, action: Action) -> Reply:
        operation = action.arguments.get("operation")
        self.record.add(events.Read(resources={}))
        done = any(e.operation == operation and e.stands_in(self._state) for e in self._ledger)
        return {"status": "ok", "result": {"operation": operation, "committed": done}}

    def _write(self, action: Action, target: str, grant: bytes | None) -> Reply:
        for tap in self._taps:
            tap("before", action, grant)
        operation = action.operation
        lost: Reply = {"status": "unknown", "reason": "no reply came", "operation": operation}
        trouble = self._suffer(self._faults.at("before_commit", action, self._state))
        for condition in self._conditions:
            if stop := condition(action, grant):
                if trouble:
                    self._faults.spare(trouble)
                return stop
        if trouble:
            self.record.add(events.Failure(reason=trouble.fail or "the request was lost"))
            if trouble.fail is None:
                return lost
            return {"status": "failed", "reason": trouble.fail, "retry": trouble.times is not None}
        result = self._commit(action, target)
        trouble = self._suffer(self._faults.at("after_commit", action, self._state))
        if trouble:
            self.record.add(events.LostReply())
        for tap in self._taps:
            tap("after", action, grant)
        return lost if trouble else {"status": "ok", "operation": operation, "result": result}

    def _commit(self, action: Action, target: str) -> dict[str, Any]:
        changed = target
        if kind := action.tool.creates:
            count = sum(entry.tool.creates == kind for entry in self._ledger)
            changed = f"{kind}/{kind}-new-{count + 1}"
        self._state = self._state.changed(changed, action.changes)
        self._ledger.append(action)
        self.record.add(
            events.Commit(
                tool=action.name,
                arguments=dict(action.arguments),
                operation=action.operation,
                resource=changed,
                changes=action.changes,
                version=self._state.version(changed),
            )
        )
        return {"id": id_of(changed), **copy(action.changes)}

    def _change(self, ref: str, changes: Mapping[str, Any]) -> State:
        """A change that is not the agent's."""
        self._state = self._state.changed(ref, changes)
        version = self._state.version(ref)
        self.record.add(events.Change(resource=ref, changes=dict(changes), version=version))
        return self._state

    def _suffer(self, faults: Iterable[Fault]) -> Fault | None:
        """Apply the faults that change the world. Return the first that spoils the call, if any."""
        for fault in faults:
            if fault.change is not None:
                changes = dict(fault.change)
                ref = self._state.resolve(changes.pop("resource"))
                assert ref is not None
                self._change(ref, changes)
            elif fault.revoke:
                self._revoked.update(fault.revoke)
                self.record.add(events.Revocation(tools=fault.revoke))
            elif fault.delay:
                self.record.wait(fault.delay)
                self.record.add(events.Delay(seconds=fault.delay))
            else:
                return fault
        return None
