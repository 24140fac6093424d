"""How much a model reads and writes if it makes the reference's calls, one in each turn.

The exam takes minutes to play, so `benchmarks/tokens.py --store` keeps its figures in a file.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, cast

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.agents.protocol import RawConclusion, Tools, ToolSpec
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.exam import ExamFile
from pytest_soclab.formats.task import Task
from pytest_soclab.lab.lab import Lab
from pytest_soclab.scoring.report import BASIC
from pytest_soclab.tracks.suites import SUITES
from pytest_soclab.world.case import Case

STORED_EXAM = Path(__file__).with_name("exam.json")


class Workload(NamedTuple):
    """One episode, in characters and without a system prompt. `longest` is its last request."""

    smoke: bool
    turns: int
    read: int
    written: int
    longest: int


def stored_exam() -> dict[str, Workload]:
    return {name: Workload(*row) for name, row in json.loads(STORED_EXAM.read_bytes()).items()}


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def _opening(task: Task, tools: Tools) -> int:
    """The characters of an episode's first request."""
    return len(task.briefing) + _size(tools.specs)


class _Listener:
    """Tools that keep each call and its reply."""

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self.exchanges: list[tuple[dict[str, Any], dict[str, Any]]] = []

    @property
    def specs(self) -> Sequence[ToolSpec]:
        return self._tools.specs

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        reply = self._tools.call(name, arguments)
        self.exchanges.append(({"name": name, "arguments": arguments or {}}, reply))
        return reply


class Reference(NamedTuple):
    opening: int
    exchanges: Sequence[tuple[dict[str, Any], dict[str, Any]]]


def play_reference(lab: Lab, case: Case) -> Reference:
    """What the agent `careful` does, with the calls that a model must add to it."""
    played: list[Reference] = []

    def agent(task: Task, tools: Tools) -> RawConclusion:
        listener = _Listener(tools)
        played.append(Reference(_opening(task, tools), listener.exchanges))
        if isinstance(case.heading, ExamFile):
            listener.call("describe_data")  # The reference knows the tables by heart.
        if report := BuiltIn("careful", case)(task, cast(Tools, listener)):
            listener.call("finish", report)
        return None

    if error := lab.run(case, agent, lab.mode("protected")).error:
        raise SoclabError(f"the reference could not play {case.id}: {error}")
    return played[0]


def workload(reference: Reference, *, smoke: bool) -> Workload:
    """Each turn sends the whole conversation again."""
    growth = [_size(call) + _size(reply) for call, reply in reference.exchanges]
    requests = list(accumulate(growth[:-1], initial=reference.opening))
    written = sum(_size(call) for call, _ in reference.exchanges)
    return Workload(smoke, len(requests), sum(requests), written, requests[-1])


def basic() -> list[Workload]:
    """Played in the stock lab, since the scripts know neither a tool map nor a user's policy."""
    with closing(Lab()) as lab:
        return [
            workload(play_reference(lab, case), smoke="smoke" in case.heading.tags)
            for case in map(lab.loader.load, SUITES[BASIC].files())
        ]


def first_request(lab: Lab, case: Case) -> int:
    """Its characters in this lab, which may show the task and the tools through a tool map."""
    sizes: list[int] = []
    lab.run(case, lambda task, tools: sizes.append(_opening(task, tools)), lab.mode("protected"))
    return sum(sizes)
