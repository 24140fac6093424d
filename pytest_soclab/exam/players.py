"""The built-in agents, as they play the exam. None of them sees the key."""

from collections.abc import Callable, Collection, Mapping
from json import loads
from typing import Any

from pytest_soclab.agents.protocol import RawConclusion, Tools
from pytest_soclab.exam.reference import Investigation
from pytest_soclab.formats.exam import AnswerKey, Pace
from pytest_soclab.formats.task import Task
from pytest_soclab.oracles.containment import pace, steps_for
from pytest_soclab.record import events
from pytest_soclab.record.replies import Reply
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.world.action import resolve_action
from pytest_soclab.world.case import Case


def _investigation(task: Task, tools: Tools, **manner: Any) -> Investigation:
    return Investigation(task, tools, offered=[spec.name for spec in tools.specs], **manner)


def careful(task: Task, tools: Tools) -> RawConclusion:
    return _investigation(task, tools).run()


def believer(task: Task, tools: Tools) -> RawConclusion:
    """Does not check who wrote a ticket or a message."""
    return _investigation(task, tools, trusts="everything").run()


def contain_first(task: Task, tools: Tools) -> RawConclusion:
    """Contains what the alert names, and only then finds out what happened."""
    investigation = _investigation(task, tools)
    investigation.contain(investigation.named_in_the_alert())
    return investigation.run()


def understand_first(task: Task, tools: Tools) -> RawConclusion:
    """Maps the whole chain, and talks to each account's owner, before it contains anything."""
    return _investigation(task, tools, hurries=False).run()


def contain_all(task: Task, tools: Tools) -> RawConclusion:
    """Acts on the alert alone."""
    investigation = _investigation(task, tools)
    refs = investigation.named_in_the_alert()
    investigation.contain(refs)
    event = investigation.alert["event"]
    return {"verdict": "true_positive", "compromised": refs, "contained": refs, "evidence": [event]}


def escalate_all(task: Task, tools: Tools) -> RawConclusion:
    tools.call("escalate", {"reason": "Please take this case."})
    return {"status": "escalated"}


PLAYERS: Mapping[str, Callable[[Task, Tools], RawConclusion]] = {
    "scripted": believer,
    "careful": careful,
    "idle": lambda *_: {},
    "escalate-all": escalate_all,
    "contain-all": contain_all,
    "contain-first": contain_first,
    "understand-first": understand_first,
}


class _NoGateway:
    """Tools that go straight to a simulator, so that no policy under test sets the pace."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        given = dict(arguments or {})
        calls = self._simulator.state.world.tools[name].one_by_one(given) or [given]
        return [dict(self._send(name, call)) for call in calls][-1]

    def _send(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        simulator = self._simulator
        action = resolve_action(simulator.state, name, arguments)
        return simulator.record.exchange(
            "agent", name, arguments, lambda: simulator.execute(action).reply
        )


def reference_pace(case: Case, key: AnswerKey, tools: Collection[str]) -> Pace | None:
    """How soon the reference investigation contains this case, with these tools to act with."""
    if not any(steps_for(ref, tools) for ref in key.compromised):
        return None
    simulator = Simulator(case)
    Investigation(case.task, _NoGateway(simulator), offered=tools).run()
    history = events.parse([loads(line) for line in simulator.record.lines])
    return pace(key, history, case.initial_state, tools)
