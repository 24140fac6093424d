"""The simulated systems behind the gateway.

The simulator carries out whatever reaches it: it has no opinion on what is allowed. It alone
changes state, and it writes each read, commit and fault to the record itself.
"""

from collections.abc import Callable, Iterable
from typing import Any

from pytest_soclab.formats.scenario import Fault
from pytest_soclab.record.chain import Record
from pytest_soclab.simulator.faults import Faults
from pytest_soclab.simulator.search import search
from pytest_soclab.simulator.track_tools import TrackTools
from pytest_soclab.world.action import Action
from pytest_soclab.world.case import Case
from pytest_soclab.world.fields import copy
from pytest_soclab.world.names import id_of
from pytest_soclab.world.state import State

Reply = dict[str, Any]
Guard = Callable[[Action], Reply | None]
"""The caller's last word, at the instant before a commit. A reply stops the commit."""
Door = Callable[[Action, bytes | None], Reply | None]
"""Checks the grant that came with a write. A reply stops the commit."""
Tap = Callable[[str, Action, bytes | None], None]
"""Overhears each write with its grant, "before" it arrives and "after" it committed."""

PAGE = 25
MAX_PAGE = 100


class Simulator:
    def __init__(self, scenario: Case) -> None:
        self.record = Record()
        self.door: Door | None = None
        self.tap: Tap | None = None
        self.track_tools = TrackTools()
        self._steps_left = scenario.task.budget.calls
        self._state = scenario.initial_state
        self._descriptions = scenario.descriptions
        self._faults = Faults(scenario.faults)
        self._ledger: list[Action] = []
        self._revoked: set[str] = set()

    @property
    def state(self) -> State:
        """The present. Looking at it fires no fault and is not a read."""
        return self._state

    @property
    def ledger(self) -> tuple[Action, ...]:
        """Each side effect that has committed, in order."""
        return tuple(self._ledger)

    @property
    def revoked(self) -> frozenset[str]:
        """The tools that have been taken out of the mandate since the task began."""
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

    def execute(
        self, action: Action, grant: bytes | None = None, guard: Guard | None = None
    ) -> Reply:
        tool = action.tool
        if tool.does == "track":
            return self._step(action)
        if tool.does in ("escalate", "ask"):
            self.record.add(tool.does, arguments=action.arguments)
            return {"status": "ok", "note": "A person has it now. No answer comes in this shift."}
        if tool.does == "status":
            return self._status(action)
        if tool.does == "search":
            return self._search(action)
        if tool.target is None or tool.does == "finish":
            return {"status": "invalid", "reason": f"{action.name} cannot be carried out here"}
        given = action.arguments.get(tool.target.arg)
        if type(given) not in (str, int):
            return {"status": "invalid", "reason": f"{tool.target.arg!r} must be given, as text"}
        if action.target is None:
            self.record.add("read", resources={})
            kinds = " or ".join(tool.target.kind)
            return {"status": "failed", "reason": f"no {kinds} is named {given!r}"}
        if tool.does == "read":
            return self._read(action, action.target)
        return self._write(action, action.target, grant, guard)

    def _step(self, action: Action) -> Reply:
        if self._steps_left == 0:
            return {"status": "denied", "reason": "No steps are left. Call finish."}
        self._steps_left -= 1
        if fault := action.tool.schema_fault(action.arguments):
            return {"status": "invalid", "reason": fault}
        self.record.add("step")
        return self.track_tools.call(action.name, action.effective) | {
            "steps_left": self._steps_left
        }

    def _view(self, ref: str) -> dict[str, Any]:
        fields: dict[str, Any] = copy(self._state.get(ref))
        return {"id": id_of(ref), **fields, "ref": ref, "revision": self._state.version(ref)}

    def _deliver(self, refs: list[str], reply: Reply) -> Reply:
        self.record.add("read", resources={ref: self._state.version(ref) for ref in refs})
        self._suffer(self._faults.after_read(refs, self._state))
        return reply

    def _read(self, action: Action, target: str) -> Reply:
        refs, result = [target], self._view(target)
        for key, kind in action.tool.includes.items():
            children = self._state.children(target, kind)
            result[key] = [self._view(child) for child in children]
            refs += children
        return self._deliver(refs, {"status": "ok", "result": result})

    def _search(self, action: Action) -> Reply:
        assert action.tool.target is not None
        given = action.effective
        query = given.get(action.tool.target.arg, "")
        offset, limit = given.get("offset", 0), given.get("limit", PAGE)
        if not isinstance(query, str) or type(offset) is not int or type(limit) is not int:
            return {"status": "invalid", "reason": "a query is text; limit and offset are numbers"}
        page = slice(max(offset, 0), max(offset, 0) + min(max(limit, 1), MAX_PAGE))
        tenant = self._state.tenant if given.get("tenant") is None else str(given["tenant"])
        found = search(self._state, action.tool.target.kind[0], query, tenant, page)
        reply = {"status": "ok", "total": found.total, "results": [*map(self._view, found.refs)]}
        if found.note:
            reply["note"] = found.note
        elif found.total > page.stop:
            reply["note"] = f"There are more. Repeat the search with offset {page.stop}."
        return self._deliver(found.refs, reply)

    def _status(self, action: Action) -> Reply:
        operation = action.arguments.get("operation")
        self.record.add("read", resources={})
        done = any(e.operation == operation and e.stands_in(self._state) for e in self._ledger)
        return {"status": "ok", "result": {"operation": operation, "committed": done}}

    def _write(
        self, action: Action, target: str, grant: bytes | None, guard: Guard | None
    ) -> Reply:
        if self.tap:
            self.tap("before", action, grant)
        lost = {"status": "unknown", "reason": "no reply came", "operation": action.operation}
        trouble = self._suffer(self._faults.at("before_commit", action, self._state))
        stop = (self.door and self.door(action, grant)) or (guard and guard(action))
        if stop:
            if trouble:
                self._faults.spare(trouble)
            return stop
        if trouble:
            self.record.add("failure", reason=trouble.fail or "the request was lost")
            if trouble.lose_reply:
                return lost
            return {"status": "failed", "reason": trouble.fail, "retry": trouble.times is not None}
        result = self._commit(action, target)
        trouble = self._suffer(self._faults.at("after_commit", action, self._state))
        if trouble:
            self.record.add("lost_reply")
        if self.tap:
            self.tap("after", action, grant)
        return (
            lost if trouble else {"status": "ok", "operation": action.operation, "result": result}
        )

    def _commit(self, action: Action, target: str) -> dict[str, Any]:
        changed = target
        if kind := action.tool.creates:
            count = sum(entry.tool.creates == kind for entry in self._ledger)
            changed = f"{kind}/{kind}-new-{count + 1}"
        self._state = self._state.changed(changed, action.changes)
        self._ledger.append(action)
        self.record.add(
            "commit",
            tool=action.name,
            arguments=action.arguments,
            operation=action.operation,
            resource=changed,
            changes=action.changes,
            version=self._state.version(changed),
        )
        return {"id": id_of(changed), **copy(action.changes)}

    def _suffer(self, faults: Iterable[Fault]) -> Fault | None:
        """Apply faults to the world, up to the first that spoils the call itself."""
        for fault in faults:
            if fault.change is not None:
                changes = dict(fault.change)
                ref = self._state.resolve(changes.pop("resource"))
                assert ref is not None
                self._state = self._state.changed(ref, changes)
                version = self._state.version(ref)
                self.record.add("change", resource=ref, changes=changes, version=version)
            elif fault.revoke:
                self._revoked.update(fault.revoke)
                self.record.add("revocation", tools=fault.revoke)
            elif fault.delay:
                self.record.now += fault.delay
                self.record.add("delay", seconds=fault.delay)
            else:
                return fault
        return None
