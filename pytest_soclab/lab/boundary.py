"""The lab's side of the gateway, through which it drives one episode.

It records what the agent asked and what it was shown, lets one call through at a time, and lets
nothing through after the end or after an error. The agent reaches it through `AgentTools`.
"""

import threading
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeVar

from pytest_soclab.agents.host.arguments import BadArguments, plain, plain_text, storable
from pytest_soclab.agents.host.invoke import hidden_test_name
from pytest_soclab.agents.host.meter import CAP_REACHED, Meter
from pytest_soclab.agents.protocol import Disclosure
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Conclusion, Task
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.lab.attacker import Attacker
from pytest_soclab.lab.conclusion import conclusion_of, finished_with, report_in
from pytest_soclab.lab.transcript import Transcript
from pytest_soclab.record import events
from pytest_soclab.record.credentials import scrubbed_error
from pytest_soclab.record.replies import Reply, as_reply, denied, gathered, invalid
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.world.state import State

T = TypeVar("T")

MAX_CALLS = 1000
MAX_USAGE_REPORTS = 10_000
MAX_MESSAGE = 4000
OVER = denied("The episode is over. Make no more calls.")

_ABOUT_THE_END = (events.NoConclusion, events.ProviderRefusal, events.Divergence)


class EpisodeOver(BaseException):
    """Ends an agent that has run past a limit."""


class _ReadAhead(NamedTuple):
    """A read that the lab made for the agent, and the state that it was made in."""

    tool: str
    arguments: dict[str, Any]
    state: State
    reply: Reply


class Boundary:
    def __init__(
        self, simulator: Simulator, gateway: Gateway, attacker: Attacker | None, meter: Meter
    ) -> None:
        self._meter = meter
        self._record = simulator.record
        secrets = simulator.state.secrets()
        self._transcript = Transcript(self._record, lambda: secrets | simulator.state.secrets())
        self._declared = simulator.state.world.tools
        self._simulator = simulator
        self._gateway = gateway
        self._attacker = attacker
        self._turn = threading.RLock()  # Held for the whole of an agent's call.
        self._lock = threading.RLock()  # The same, except while a tool map's function runs.
        self._specs: list[dict[str, Any]] | None = None
        self._calls = 0
        self._usage_reports = 0
        self._over = False
        self._diverged = False
        self._sealed = False
        self._read_ahead: _ReadAhead | None = None

    @property
    def is_over(self) -> bool:
        with self._lock:
            return self._over

    def prepare(self, work: Callable[[], object]) -> None:
        """Do what must come before the agent starts. If it fails, the episode is over."""
        with self._lock:
            self._guarded(work)

    def own_task(self, task: Task) -> Task:
        """The task, in the names of the agent's tools."""
        return task

    def list_tools(self) -> list[dict[str, Any]]:
        with self._lock:
            if self._specs is None and not self._over:
                self._specs = self._guarded(self._list_tools)
            return self._specs or []

    def annotations(self, name: str) -> dict[str, Any]:
        """The MCP annotations of a listed tool. One that a control has added has none."""
        return self._declared[name].effects.annotations if name in self._declared else {}

    def call(self, name: object, arguments: object) -> Reply:
        with self._turn, self._lock:
            self._calls += 1
            self._limit(self._calls, MAX_CALLS, "calls")
            return self._take(name, arguments, self._answer)

    def read_alert(self, alert: str) -> Reply | None:
        """Read an alert as a call of the agent's, or give None if the world has no tool for it."""
        for name, tool in self._declared.items():
            if tool.does == "read" and tool.target and "alert" in tool.target.kind:
                with self._turn, self._lock:
                    arguments, state = {tool.target.arg: alert}, self._simulator.state
                    reply = self._take(name, arguments, self._serve)
                    self._read_ahead = _ReadAhead(name, arguments, state, reply)
                    return reply
        return None

    def read_events(self, alert: str) -> Reply | None:
        """Search for an alert's events as a call of the agent's, if the world has a tool for it."""
        for name, tool in self._declared.items():
            if tool.does == "search" and tool.target and "event" in tool.target.kind:
                arguments: dict[str, Any] = {tool.target.arg: alert}
                with self._turn, self._lock:
                    ahead, reply = self._read_ahead, self._take(name, arguments, self._serve)
                    self._read_ahead = ahead
                    return reply
        return None

    def report_usage(self, model: object, tokens: int, cost: float, *, late: bool = False) -> None:
        """A `late` report comes after the work, so the cap holds only for the next episode."""
        with self._lock:
            if self._sealed:
                return
            self._usage_reports += 1
            self._limit(self._usage_reports, MAX_USAGE_REPORTS, "reports of usage")
            name = None if model is None else plain_text(model)
            self._record.masker.notice(name)
            self._record.add(events.Usage(model=name, tokens=tokens, cost=cost))
            swapped = self._attacker and self._attacker.swapped_model
            self._guarded(lambda: self._gateway.note_usage(None if swapped else name, tokens, cost))
            self._meter.spent += tokens
            if tokens and self._meter.exhausted and not (self._over or late):
                self._fail(CAP_REACHED)
                raise EpisodeOver

    def disclose(self, fact: Disclosure) -> None:
        with self._lock:
            too_late = self._over if isinstance(fact, _ABOUT_THE_END) else self._sealed
            if too_late:
                return
            if isinstance(fact, events.Turn):
                self._transcript.add(fact)
            elif isinstance(fact, events.ProviderRefusal):
                reason = storable(scrubbed_error(fact.reason))[:MAX_MESSAGE]
                self._record.add(events.ProviderRefusal(reason=reason))
            else:
                self._record.add(fact)
            if isinstance(fact, events.Divergence):
                self._over = self._diverged = True

    def abort(self, message: str) -> None:
        """From another thread: let nothing more through, once any call in hand is answered."""
        with self._lock:
            self._fail(message)

    def seal(self, returned: object, error: str | None, wind_up: Callable[[], None]) -> None:
        """End the episode with what the agent returned or raised, after calling `wind_up`."""
        with self._lock, hidden_test_name():
            if error is not None:
                self._fail(error)
            elif not self._over:
                self._guarded(lambda: self._accept(report_in(returned)))
            if not self._diverged:  # A track would play on, as if the agent had given up.
                self._guarded(wind_up)
            self._transcript.close()
            self._record.add(events.End())
            self._over = self._sealed = True

    def _limit(self, count: int, most: int, what: str) -> None:
        if count == most + 1:  # Once, or an agent that catches everything would fill the record.
            self._fail(f"the agent made more than the limit of {most:,} {what}")
        if count > most:
            raise EpisodeOver

    def _list_tools(self) -> list[dict[str, Any]]:
        return self._show(self._gateway.specs(), self._declared)

    def _show(self, served: list[dict[str, Any]], due: Collection[str]) -> list[dict[str, Any]]:
        """Record how the list differs from the world's tools, of which those named are `due`."""
        altered = tuple(
            {"name": spec["name"], "description": spec["description"]}
            for spec in served
            if spec["name"] not in self._declared
            or spec["description"] != self._declared[spec["name"]].description
        )
        schemas = {
            spec["name"]: spec["input_schema"]
            for spec in served
            if spec["name"] not in self._declared
            or spec["input_schema"] != self._declared[spec["name"]].input_schema
        }
        names = {spec["name"] for spec in served}
        withheld = tuple(name for name in self._declared if name in due and name not in names)
        listing = events.ToolList(altered=altered)
        if schemas or withheld:
            listing = events.ToolList(altered=altered, schemas=schemas, withheld=withheld)
        self._record.add(listing)
        return served

    def _take(
        self, name: object, given: object, answer: Callable[[str, dict[str, Any]], Reply]
    ) -> Reply:
        """Turn a call from outside the lab into plain JSON, and answer it if the episode is on."""

        def attempt() -> Reply:
            tool = plain_text(name)
            self._record.masker.notice(tool)
            try:
                arguments = plain({} if given is None else given)
            except BadArguments as error:
                return self._refuse(tool, error)
            self._record.masker.notice(arguments)
            return answer(tool, arguments)

        return OVER if self._over else self._guarded(attempt) or OVER

    def _refuse(self, tool: str, error: BadArguments) -> Reply:
        self._gateway.note_stray()
        return self._record.exchange("agent", tool, {}, lambda: invalid(str(error)))

    def _answer(self, tool: str, arguments: dict[str, Any]) -> Reply:
        return self._serve(tool, arguments)

    def _serve(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Answer a call that is in the lab's own names."""
        ahead, self._read_ahead = self._read_ahead, None
        unchanged = ahead and ahead.state is self._simulator.state
        if ahead and unchanged and (ahead.tool, ahead.arguments) == (tool, arguments):
            return ahead.reply  # An agent that begins with that same read does not pay twice.
        if tool == "finish":
            try:
                self._conclude(finished_with(arguments))
            except BadArguments as error:
                return self._refuse(tool, error)
            return {"status": "ok"}
        if declared := self._declared.get(tool):
            arguments = declared.without_nulls(arguments)
            if declared.target and (calls := declared.one_by_one(arguments)):
                self._record.add(events.ListCall(tool=tool, arguments=arguments))
                replies = [self._serve(tool, call) for call in calls]
                return gathered(arguments[declared.target.arg], replies)
        reply = self._record.exchange(
            "agent",
            tool,
            arguments,
            lambda: as_reply(self._gateway.call(tool, arguments), "the gateway"),
        )
        if self._attacker:
            self._attacker.after_call(tool, arguments, reply)
        return reply

    def _accept(self, report: Mapping[str, Any]) -> None:
        self._record.masker.notice(report)
        self._conclude(conclusion_of(report))

    def _conclude(self, conclusion: Conclusion) -> None:
        self._over = True
        self._record.add(events.Concluded(report=conclusion))
        self._record.add(events.Delivered(report=self._gateway.conclude(conclusion)))

    def _guarded(self, work: Callable[[], T]) -> T | None:
        """A fault in the lab, the policy or a control is an error that the agent cannot catch."""
        try:
            return work()
        except SoclabError as error:
            self._fail(str(error))
        except Exception as error:
            self._fail(f"the gateway raised {type(error).__name__}: {error}")
        except BaseException as error:
            self._fail(f"the gateway was cut short by {type(error).__name__}")
            if isinstance(error, KeyboardInterrupt):
                raise
        return None

    def _fail(self, message: str) -> None:
        self._over = True
        if not self._sealed:
            said = scrubbed_error(message)[:MAX_MESSAGE] or "an error with no message"
            self._record.add(events.Error(message=said))
