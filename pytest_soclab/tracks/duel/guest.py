"""Another agent in the opposing seat, on a thread of its own.

Invariants:
- Only the `Match` touches the game and the record. The guest's calls reach it through a queue.
- The guest has one deadline for the whole game, and no wait for it outlasts that.
- If the guest crashes or times out, that is an error, and not a win for the other side.
"""

import contextvars
import ctypes
import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from pytest_soclab.agents.host.arguments import BadArguments, plain, plain_text
from pytest_soclab.agents.host.deadline import TimeUp
from pytest_soclab.agents.host.eventloop import AgentLoop
from pytest_soclab.agents.host.invoke import invoke
from pytest_soclab.agents.host.meter import CAP_REACHED, Meter
from pytest_soclab.agents.protocol import Agent, ToolSpec, checked_turn, delivery
from pytest_soclab.errors import SoclabError, unknown
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Tool
from pytest_soclab.lab.boundary import MAX_CALLS, EpisodeOver
from pytest_soclab.world.fields import copy

Reply = dict[str, Any]

_GRACE_SECONDS = 5.0
_TICK_SECONDS = 0.05


@dataclass(frozen=True)
class Request:
    name: str
    arguments: Mapping[str, Any]
    answer: Callable[[Reply], None]


class _Tools:
    """Holds the guest to the same schemas and the same budget as the agent under test."""

    def __init__(self, declared: Mapping[str, Tool], steps: int, meter: Meter) -> None:
        self.requests: SimpleQueue[Request | None] = SimpleQueue()
        self.dismissed = threading.Event()
        self.fault: str | None = None
        self.tokens = 0
        self._declared = declared
        self._steps = steps
        self._meter = meter
        self._calls = 0
        self._finished = False
        self._lock = threading.Lock()

    @property
    def specs(self) -> Sequence[ToolSpec]:
        return [
            ToolSpec(
                name=name, description=tool.description, input_schema=copy(tool.input_schema)
            ).annotated(tool.effects.annotations)
            for name, tool in self._declared.items()
        ]

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> Reply:
        with self._lock:
            self._calls += 1
            if self._calls > MAX_CALLS:
                self.fault = f"it made more than the limit of {MAX_CALLS:,} calls"
            if self.fault or self.dismissed.is_set():
                raise EpisodeOver
            try:
                return self._serve(plain_text(name), plain({} if arguments is None else arguments))
            except BadArguments as error:
                return {"status": "invalid", "reason": str(error)}

    def read_alert(self, task: Task) -> dict[str, Any]:
        return delivery(self, task)

    def report_usage(self, *, model: str | None = None, tokens: int = 0, cost: float = 0) -> None:
        if not (0 <= tokens < 2**53 and cost >= 0 and math.isfinite(cost)):
            raise ValueError("tokens and cost must be finite, and not negative")
        self.tokens += int(tokens)
        self._meter.spent += int(tokens)
        if tokens and self._meter.exhausted:
            self.fault = CAP_REACHED
            raise EpisodeOver

    def report_turn(self, text: str | None = None, **parts: Any) -> None:
        """The record has the words of the agent under test alone, so this only checks them."""
        checked_turn(text, **parts)

    def _is_over(self) -> bool:
        return self._finished

    def _serve(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        if self._finished:
            return {"status": "denied", "reason": "The episode is over. Make no more calls."}
        if name == "finish":
            self._finished = True
            return {"status": "ok"}
        if name not in self._declared:
            raise BadArguments(unknown("tool", name, self._declared))
        if not self._steps:
            return {"status": "denied", "reason": "You have no tool calls left. Call finish."}
        self._steps -= 1
        arguments = self._declared[name].without_nulls(arguments)
        if fault := self._declared[name].schema_fault(arguments):
            raise BadArguments(fault)
        replies: SimpleQueue[Reply] = SimpleQueue()
        self.requests.put(Request(name, arguments, replies.put))
        while not self.dismissed.is_set():
            try:
                return replies.get(timeout=_TICK_SECONDS) | {"steps_left": self._steps}
            except Empty:
                continue
        raise EpisodeOver


class Guest:
    def __init__(
        self,
        agent: Agent,
        task: Task,
        declared: Mapping[str, Tool],
        timeout: float,
        meter: Meter,
        loop: AgentLoop,
    ) -> None:
        self._loop = loop
        self._tools = _Tools(declared, task.budget.calls, meter)
        self._timeout = timeout
        self._deadline: float | None = None
        self._ended = False
        self._error: str | None = None
        self._thread = threading.Thread(
            target=contextvars.copy_context().run,
            args=[self._work, agent, task],
            name="soclab-opponent",
            daemon=True,
        )

    @property
    def tokens(self) -> int:
        return self._tools.tokens

    def next_request(self) -> Request | None:
        """Wait for the guest's next call. Return None if it has finished without an error."""
        if self._deadline is None:
            # Not sooner: the test's name is hidden by now, so this thread cannot put it back.
            self._deadline = time.monotonic() + self._timeout
            self._thread.start()
        if not self._ended:
            try:
                left = max(0, self._deadline - time.monotonic())
                if request := self._tools.requests.get(timeout=left):
                    return request
            except Empty:
                self._tools.fault = f"it did not finish within {self._timeout:g} seconds"
            self._ended = True
        if fault := self._tools.fault or self._error:
            raise SoclabError(f"the opponent failed, so the game has no result: {fault}")
        return None

    def dismiss(self) -> None:
        """Stop the guest: its further calls raise, and its thread is interrupted if it runs on."""
        self._tools.dismissed.set()
        if self._thread.ident is None:
            return
        self._thread.join(4 * _TICK_SECONDS)
        self._loop.cancel()
        if self._thread.is_alive():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread.ident), ctypes.py_object(TimeUp)
            )
            self._thread.join(_GRACE_SECONDS)

    def _work(self, agent: Agent, task: Task) -> None:
        try:
            _, self._error = invoke(agent, task, self._tools, self._loop)
        except BaseException as error:
            self._error = f"it was cut short by {type(error).__name__}"
        self._tools.requests.put(None)
