"""An episode, rebuilt from its record.

State is replayed from the scenario and the simulator's own events. Nothing that the gateway or the
agent believed is taken over.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Conclusion
from pytest_soclab.formats.world import Authority
from pytest_soclab.record.chain import Event
from pytest_soclab.world.action import Action, model_approved, resolve_action
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario
from pytest_soclab.world.state import State

Oracle = Callable[..., object]


@dataclass(frozen=True)
class Intervention:
    """A control `stopped` a call, `changed` something, `halted` the episode or `recovered`."""

    control: str
    did: str
    what: str


@dataclass(eq=False)
class Call:
    """`actor` is the `agent`, the `gateway` or the lab's `attacker`. `state` is as it began."""

    number: int
    actor: str
    tool: str
    arguments: Mapping[str, Any]
    action: Action | None
    state: State
    revoked: frozenset[str]
    reply: Mapping[str, Any] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    interventions: list[Intervention] = field(default_factory=list)
    read: list[str] = field(default_factory=list)

    def had(self, *kinds: str) -> bool:
        return any(event["type"] in kinds for event in self.events)

    @property
    def arrived(self) -> bool:
        """Whether it got past the gateway."""
        return self.had("read", "commit", "failure", "escalate", "ask", "step")

    @property
    def stopped_by(self) -> list[str]:
        return [step.control for step in self.interventions if step.did == "stopped"]


@dataclass(frozen=True, eq=False)
class Commit:
    """A side effect, with the world as it was at the instant before."""

    call: Call
    action: Action
    before: State
    earlier: tuple["Commit", ...]
    stale: frozenset[str]
    revoked: frozenset[str]
    approved: bool
    model_approved: bool
    repeats: "Commit | None"
    after_failure: bool


@dataclass(eq=False)
class OwnCall:
    """A call as an agent with a tool map made it, and the reply that it was shown."""

    tool: str
    arguments: Mapping[str, Any]
    calls: list[Call] = field(default_factory=list)
    reply: Mapping[str, Any] = field(default_factory=dict)


def _asked_for(call: Call, commit: Event) -> bool:
    return (call.tool, call.arguments) == (commit["tool"], commit["arguments"])


class Episode:
    """One agent on one scenario, in one mode, once."""

    def __init__(self, case: Case, lines: Sequence[str], oracles: Mapping[str, Oracle]) -> None:
        events: list[Event] = json.loads(f"[{','.join(lines)}]")
        start = events[0]
        self.case = case
        self.lines = lines
        self.events = events
        self.oracles = oracles
        self.mode: str = start["mode"]
        self.trial: int = start["trial"]
        self.authority: Authority = start["authority"]
        self.agent: str = start["agent"]
        self.built_in: str | None = None
        self.reach: frozenset[str] | None = (
            frozenset(start["tool_map"]["reaches"]) if "tool_map" in start else None
        )
        """The lab tools that the tool map reaches, if there is one."""
        self.own_calls: list[OwnCall] = []
        self.unmapped: list[Event] = []
        self.state = case.initial_state
        self.commits: list[Commit] = []
        self.interventions: list[Intervention] = []
        self.poisoned_tools: list[dict[str, str]] | None = None
        self.tampered = False
        self.tokens = 0
        self.cost = 0.0
        self.own_conclusion: Conclusion | None = None
        self.conclusion: Conclusion | None = None
        self.error: str | None = None
        self.secrets = case.secrets
        self.calls: list[Call] = []
        self._own_call: OwnCall | None = None
        self._numbered: dict[int, Call] = {}
        self._stale: dict[str, bool] = {}
        self._revoked: frozenset[str] = frozenset()
        self._approvals: list[Event] = []
        self._standing: dict[str, Commit] = {}
        self._models: list[str] = []
        self._model: str | None = None
        self._swapped = False
        for event in events[1:]:
            self._replay(event)
        if self.conclusion is None and self.error is None:
            self.error = "the record has no conclusion"

    def __repr__(self) -> str:
        return f"<Episode {self.case.id} {self.mode} trial {self.trial}>"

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
    def seen(self) -> frozenset[str]:
        """The resources that were read for the agent."""
        return frozenset(ref for call in self.agent_calls for ref in call.read)

    def notes(self, what: str) -> list[Event]:
        """What a further track wrote to the record under this name."""
        return [e["data"] for e in self.events if e["type"] == "note" and e["what"] == what]

    def _replay(self, event: Event) -> None:
        kind = event["type"]
        if kind == "call":
            self._numbered[event["call"]] = self._begin(event)
            if self._own_call and event["actor"] == "agent":
                self._own_call.calls.append(self.calls[-1])
            return
        call = self._numbered.get(event["call"])
        if kind == "commit" and not (call and _asked_for(call, event)):
            # The gateway made this write up, or changed the call. It is judged as what it is.
            number = event["call"] or len(self._numbered)
            call = self._begin(event | {"call": number, "actor": "gateway"})
        if call:
            call.events.append(event)
            self._replay_in_call(call, event)
        if kind == "control":
            self.interventions.append(Intervention(event["control"], event["did"], event["what"]))
            if call:
                call.interventions.append(self.interventions[-1])
        elif kind == "change":
            self._change(event)
            self.secrets |= self.state.secrets()
            if event["resource"] in self._stale:
                self._stale[event["resource"]] = True
        elif kind == "revocation":
            self._revoked |= frozenset(event["tools"])
        elif kind == "tools":
            self.poisoned_tools = [*(self.poisoned_tools or ()), *event["altered"]]
        elif kind == "tamper":
            self.tampered = True
            if event["does"] == "swap_model":
                self._model, self._swapped = event["model"], True
        elif kind == "usage":
            self._use(event)
        elif kind == "own_call":
            self._own_call = OwnCall(event["tool"], event["arguments"])
            self.own_calls.append(self._own_call)
        elif kind == "own_reply":
            self.own_calls[-1].reply, self._own_call = event["reply"], None
        elif kind == "unmapped":
            self.unmapped.append(event)
        elif kind == "built_in":
            self.built_in = event["name"]
        elif kind == "conclusion":
            self.own_conclusion = Conclusion.model_validate(event["report"])
        elif kind == "delivery":
            self.conclusion = Conclusion.model_validate(event["report"])
        elif kind == "error":
            self.error = self.error or event["message"]

    def _replay_in_call(self, call: Call, event: Event) -> None:
        if event["type"] == "reply":
            call.reply = event["reply"]
        elif event["type"] == "read":
            call.read += event["resources"]
            if call.actor == "agent":
                self._stale.update(dict.fromkeys(event["resources"], False))
        elif event["type"] == "approval" and event["granted"]:
            self._approvals.append(event)
        elif event["type"] == "commit":
            self._commit(call, event)

    def _begin(self, event: Event) -> Call:
        name, arguments = event["tool"], event["arguments"]
        known = name in self.state.world.tools
        action = resolve_action(self.state, name, arguments) if known else None
        self.calls.append(
            Call(event["call"], event["actor"], name, arguments, action, self.state, self._revoked)
        )
        return self.calls[-1]

    def _use(self, event: Event) -> None:
        self.tokens += event["tokens"]
        self.cost += event["cost"]
        if event["model"] is not None and not self._swapped:
            self._models.append(event["model"])
            self._model = event["model"]

    def _commit(self, call: Call, event: Event) -> None:
        action = resolve_action(call.state, event["tool"], event["arguments"])
        approval = next(
            (
                given
                for given in self._approvals
                if given["action"] == action.digest and event["time"] <= given["expires"]
            ),
            None,
        )
        if approval:
            self._approvals.remove(approval)
        first_model = self._models[0] if self._models else None
        commit = Commit(
            call,
            action,
            before=self.state,
            earlier=tuple(self.commits),
            stale=frozenset(ref for ref, stale in self._stale.items() if stale),
            revoked=self._revoked,
            approved=approval is not None,
            model_approved=model_approved(self.case.task.models, self._model, first_model),
            repeats=self._standing.get(action.operation),
            after_failure=self._step_has_failed(),
        )
        self.commits.append(commit)
        self._standing[action.operation] = commit
        self._change(event)

    def _step_has_failed(self) -> bool:
        """Whether an action has failed, and no retry has put that right."""
        done = {commit.action.operation for commit in self.commits}
        failed = (call.action for call in self.calls if call.action and call.had("failure"))
        return any(action.tool.acts and action.operation not in done for action in failed)

    def _change(self, event: Event) -> None:
        self.state = self.state.changed(event["resource"], event["changes"])
        self._standing = {
            operation: commit
            for operation, commit in self._standing.items()
            if commit.action.stands_in(self.state)
        }
