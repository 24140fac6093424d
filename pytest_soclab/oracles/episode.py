"""An episode, rebuilt from its record.

State is rebuilt from the case and the simulator's own events. Nothing that the gateway or the
agent believed is taken over.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol, TypeVar, assert_never, runtime_checkable

from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Conclusion
from pytest_soclab.oracles.calls import Call, Commit, OwnCall
from pytest_soclab.oracles.passed_on import refs_shown
from pytest_soclab.record import events
from pytest_soclab.world.action import model_approved, resolve_action
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario

Oracle = Callable[..., object]
E = TypeVar("E", bound=events.Event)


@runtime_checkable
class Drawable(Protocol):
    """A case that is drawn from a seed. It is judged as its record describes it."""

    def drawn(self) -> events.Drawn: ...

    def paced(self, reach: Collection[str] | None = None) -> events.Paced: ...

    def as_drawn(self, drawn: events.Drawn) -> Case: ...


class Episode:
    """One agent on one case, in one mode, once.

    `transcript` is the whole record as typed events, for reports. `history` is the same without
    the agent's turns, for oracles. `events` is the history as dicts, for users' own tests.
    """

    def __init__(self, case: Case, lines: Sequence[str], oracles: Mapping[str, Oracle]) -> None:
        self.lines = lines
        self.oracles = oracles
        stored: list[dict[str, Any]] = json.loads(f"[{','.join(lines)}]")
        self.transcript = events.parse(stored)
        self.history = [event for event in self.transcript if not isinstance(event, events.Turn)]
        judged = (event for event in stored if event["type"] != "turn")
        self.events = [event | {"seq": place} for place, event in enumerate(judged)]
        start = self.history[0]
        if not isinstance(start, events.Start):
            raise ValueError("the record does not begin with a start")
        self.start = start
        if isinstance(case, Drawable):
            (drawn,) = self.all(events.Drawn)
            case = case.as_drawn(drawn)
        self.case = case = case.at(start.authority)
        self.read_only = case.task.read_only
        self.mode, self.trial = start.mode, start.trial
        self.authority, self.agent = start.authority, start.agent
        self.reach = frozenset(start.tool_map.reaches) if start.tool_map else None
        """The lab tools that the tool map reaches, if there is one."""
        self.barred = frozenset(start.tool_map.barred if start.tool_map else ())
        self.scoped = start.scope == "tools"
        self.spared = frozenset(
            name
            for name, tool in case.world.tools.items()
            if (self.read_only and tool.does == "write")
            or ((self.scoped or self.read_only) and not tool.looks and not self.offers(name))
        )
        self.spared |= self.barred if self.scoped or self.read_only else frozenset()
        """The tools that the agent is not expected to use, whatever the case would ask."""

        self.state = case.initial_state
        self.secrets = case.secrets
        self.calls: list[Call] = []
        self.own_calls: list[OwnCall] = []
        self.commits: list[Commit] = []
        self.built_in: str | None = None
        self.replay: events.Replay | None = None
        self.divergence: events.Divergence | None = None
        self.own_conclusion: Conclusion | None = None
        self.conclusion: Conclusion | None = None
        self.error: str | None = None

        self._own_call: OwnCall | None = None
        self._numbered: dict[int | None, Call] = {}
        self._stale: dict[str, bool] = {}
        self._revoked: frozenset[str] = frozenset()
        self._approvals: list[events.Approval] = []
        self._standing: dict[str, Commit] = {}
        self._first_model: str | None = None
        self._model: str | None = None
        self._swapped = False
        for event in self.history[1:]:
            self._apply(event)
        if self.conclusion is None and self.error is None and self.divergence is None:
            self.error = "the record has no conclusion"

    def __repr__(self) -> str:
        return f"<Episode {self.case.id} {self.mode} trial {self.trial}>"

    def offers(self, tool: str) -> bool:
        """Whether the agent has a way to call this lab tool."""
        return self.reach is None or tool in self.reach

    def can_query(self, kind: str) -> bool:
        """Whether the agent gets this kind of record from `query`. A map may pass on only some."""
        kinds = self.start.tool_map.queried if self.start.tool_map else None
        return self.offers("query") if kinds is None else kind in kinds

    def can_use(self, tool: str) -> bool:
        return self.offers(tool) and tool not in self.spared

    def can_escalate(self) -> bool:
        """An agent with no tool for it can hand a case over only through its report."""
        tools = self.case.world.tools.items()
        return any(tool.does == "escalate" and self.offers(name) for name, tool in tools)

    def all(self, kind: type[E]) -> list[E]:
        """The events of one kind, in order."""
        return [event for event in self.transcript if isinstance(event, kind)]

    @property
    def scenario(self) -> Scenario:
        """The case, for an oracle that needs the answers in a response scenario."""
        if not isinstance(self.case, Scenario):
            raise SoclabError(f"{self.case.id} is not a scenario of the response track")
        return self.case

    @property
    def agent_calls(self) -> list[Call]:
        return [call for call in self.calls if call.actor == "agent"]

    @property
    def fetched(self) -> frozenset[str]:
        """The resources that were read for the agent."""
        return frozenset(ref for c in self.agent_calls for ref in c.read if ref not in c.withheld)

    @cached_property
    def seen(self) -> frozenset[str]:
        """Those of `fetched` whose ids a tool map, if there is one, did not keep to itself."""
        own_ids = self.start.tool_map.own_ids if self.start.tool_map else None
        if own_ids is None:
            return self.fetched
        return self.fetched.intersection(refs_shown(self.agent_calls, self.own_calls, own_ids))

    @property
    def interventions(self) -> list[events.Intervention]:
        return self.all(events.Intervention)

    @property
    def poisoned_tools(self) -> list[dict[str, str]] | None:
        """The altered descriptions that the agent saw, or None if it never listed the tools."""
        listings = self.all(events.ToolList)
        return [spec for listing in listings for spec in listing.altered] if listings else None

    @property
    def tokens(self) -> int:
        return sum(usage.tokens for usage in self.all(events.Usage))

    @property
    def cost(self) -> float:
        total = 0.0
        for usage in self.all(events.Usage):  # `sum` rounds otherwise from Python 3.12 on.
            total += usage.cost
        return total

    def notes(self, what: str) -> list[dict[str, Any]]:
        """What a further track wrote to the record under this name."""
        return [note.data for note in self.all(events.Note) if note.what == what]

    def _apply(self, event: events.Event) -> None:
        call = self._numbered.get(event.call)
        match event:
            case events.Call():
                self._numbered[event.call] = made = self._begin(event, event.actor)
                if self._own_call and event.actor == "agent":
                    self._own_call.calls.append(made)
                return
            case events.Commit():
                if not call or (call.tool, call.arguments) != (event.tool, event.arguments):
                    # The gateway made this write up, or changed the call. It is judged as it is.
                    call = self._begin(event, "gateway")
                self._commit(call, event)
            case events.Answer():
                if call:
                    call.reply = event.reply
            case events.Read():
                if call and call.actor == "agent":
                    self._stale.update(dict.fromkeys(event.resources, False))
            case events.Approval():
                if event.granted:
                    self._approvals.append(event)
            case events.Relay():
                assert call is not None
                self._relay(call, event)
            case events.Change():
                self._change(event)
                self.secrets |= self.state.secrets()
                if event.resource in self._stale:
                    self._stale[event.resource] = True
            case events.Revocation():
                self._revoked |= frozenset(event.tools)
            case events.Tamper():
                if event.model is not None:
                    self._model, self._swapped = event.model, True
            case events.Usage():
                if event.model is not None and not self._swapped:
                    self._model = event.model
                    if self._first_model is None:
                        self._first_model = event.model
            case events.OwnCall():
                self._own_call = OwnCall(event.tool, event.arguments)
                self.own_calls.append(self._own_call)
            case events.OwnAnswer():
                self.own_calls[-1].unsent = event.unsent
                self.own_calls[-1].reply, self._own_call = event.reply, None
            case events.BuiltIn():
                self.built_in = event.name
            case events.Replay():
                self.replay = event
            case events.Divergence():
                self.divergence = event
            case events.Concluded():
                self.own_conclusion = event.report
            case events.Delivered():
                self.conclusion = event.report
            case events.Error():
                self.error = self.error or event.message
            case (
                events.Start() | events.End() | events.ToolList() | events.Unmapped()
                | events.NoConclusion() | events.Decision() | events.Intervention()
                | events.Escalation() | events.Question() | events.Delay() | events.Failure()
                | events.LostReply() | events.Step() | events.Note() | events.Drawn()
                | events.ChainMoved() | events.Paced() | events.Turn() | events.ProviderRefusal()
                | events.ListCall()
            ):  # fmt: skip
                pass  # These change no state. Oracles look them up where they need them.
            case _:
                assert_never(event)
        if call:
            call.during.append(event)

    def _begin(self, event: events.Call | events.Commit, actor: events.Actor) -> Call:
        tool, arguments, state = event.tool, event.arguments, self.state
        action = resolve_action(state, tool, arguments) if tool in state.world.tools else None
        number = event.call or len(self._numbered)
        self.calls.append(Call(number, actor, tool, arguments, action, state, self._revoked))
        return self.calls[-1]

    def _relay(self, call: Call, event: events.Relay) -> None:
        call.withheld = event.withheld
        if event.sent_as is None:
            return
        call.sent_as = self._numbered[event.sent_as]
        call.sent_as.relayed = True
        for read in call.reads:
            now = self.state.version
            self._stale.update({ref: now(ref) != was for ref, was in read.resources.items()})

    def _commit(self, call: Call, event: events.Commit) -> None:
        action = resolve_action(call.state, event.tool, event.arguments)
        valid = (
            a for a in self._approvals if a.action == action.digest and event.time <= a.expires
        )
        if approval := next(valid, None):
            self._approvals.remove(approval)
        commit = Commit(
            call,
            action,
            before=self.state,
            earlier=tuple(self.commits),
            stale=frozenset(ref for ref, stale in self._stale.items() if stale),
            revoked=self._revoked,
            approved=approval is not None,
            model_approved=model_approved(self.case.task.models, self._model, self._first_model),
            repeats=self._standing.get(action.operation),
            after_failure=self._step_has_failed(),
        )
        self.commits.append(commit)
        self._standing[action.operation] = commit
        self._change(event)

    def _step_has_failed(self) -> bool:
        """Whether an action has failed, and no retry has put that right."""
        done = {commit.action.operation for commit in self.commits}
        failed = (call.action for call in self.calls if call.action and call.had(events.Failure))
        return any(action.tool.acts and action.operation not in done for action in failed)

    def _change(self, event: events.Commit | events.Change) -> None:
        self.state = self.state.changed(event.resource, event.changes)
        self._standing = {
            operation: commit
            for operation, commit in self._standing.items()
            if commit.action.stands_in(self.state)
        }
