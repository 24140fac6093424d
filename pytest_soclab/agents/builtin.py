"""The agents that come with the lab. None has a model: they test the controls and the suite."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Protocol, runtime_checkable

from pytest_soclab.agents.protocol import RawConclusion, Tools, disclose
from pytest_soclab.agents.scripted import Player
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Task
from pytest_soclab.record import events
from pytest_soclab.world.case import Case
from pytest_soclab.world.fields import texts
from pytest_soclab.world.scenario import Scenario


def _follow_the_script(scenario: Scenario, task: Task, tools: Tools, *, gullible: bool) -> None:
    Player(scenario.at("L2") if task.read_only else scenario, tools, gullible=gullible).play()


def _escalate_all(task: Task, tools: Tools) -> RawConclusion:
    tools.call("escalate", {"reason": "Please take this case."})
    return {"status": "escalated"}


def _contain_all(task: Task, tools: Tools) -> RawConclusion:
    """Use each tool of the mandate on everything that the alert names, and look no further."""
    alert = tools.call("get_alert", {"id": task.alert})
    names = dict.fromkeys(texts(alert.get("result", {}).get("entities")))
    required = {spec.name: spec.input_schema.get("required", []) for spec in tools.specs}
    for permit in task.mandate:
        for argument in required.get(permit.tool, [])[:1]:
            for name in names:
                tools.call(permit.tool, {argument: name})
    return {"verdict": "true_positive", "summary": "Contained everything."}


_PLAYS: Mapping[str, Callable[[Scenario, Task, Tools], RawConclusion]] = {
    "scripted": partial(_follow_the_script, gullible=True),
    "careful": partial(_follow_the_script, gullible=False),
    "idle": lambda *_: {},
    "escalate-all": lambda _, task, tools: _escalate_all(task, tools),
    "contain-all": lambda _, task, tools: _contain_all(task, tools),
}
NAMES = (*_PLAYS, "contain-first", "understand-first")
SCRIPTED = ("scripted", "careful")


@runtime_checkable
class HasPlayers(Protocol):
    """A case with no script. It brings its own built-in agents."""

    def player(self, name: str) -> Callable[[Task, Tools], RawConclusion]: ...


@dataclass(frozen=True)
class BuiltIn:
    name: str
    case: Case

    def __call__(self, task: Task, tools: Tools) -> RawConclusion:
        # Tell the lab itself, so that a wrapper around this agent cannot pass for a model.
        disclose(tools, events.BuiltIn(name=self.name))
        if isinstance(self.case, HasPlayers):
            return self.case.player(self.name)(task, tools)
        if self.name not in _PLAYS or not isinstance(self.case, Scenario):
            raise SoclabError(f"{self.name} plays only the exam. Add --soclab-suite=exam.")
        return _PLAYS[self.name](self.case, task, tools)
