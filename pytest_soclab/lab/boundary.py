"""The `tools` that an agent is given.

This is the lab's side of the gateway. It records what the agent asked and what it was shown, lets
one call through at a time, and lets nothing through after the end or after an error.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from pytest_soclab.agents.host.arguments import BadArguments, plain, plain_text
from pytest_soclab.agents.host.invoke import hidden_test_name
from pytest_soclab.agents.host.meter import CAP_REACHED, Meter
from pytest_soclab.agents.protocol import ToolSpec
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Conclusion, Task
from pytest_soclab.gateway.gateway import Gateway
from pytest_soclab.lab.attacker import Attacker
from pytest_soclab.record.credentials import scrubbed, scrubbed_error
from pytest_soclab.simulator.simulator import Reply, Simulator
from pytest_soclab.world.fields import copy

MAX_CALLS = 1000
MAX_USAGE_REPORTS = 10_000
STATUSES = ("ok", "denied", "proposed", "invalid", "conflict", "failed", "unknown")
OVER = {"status": "denied", "reason": "The episode is over. Make no more calls."}


class EpisodeOver(BaseException):
    """Ends an agent that has run past a limit."""


class Boundary:
    def __init__(
        self, simulator: Simulator, gateway: Gateway, attacker: Attacker | None, meter: Meter
    ) -> None:
        self._meter = meter
        self._simulator = simulator
        self._record = simulator.record
        self._declared = simulator.state.world.tools
        self._gateway = gateway
        self._attacker = attacker
        self._turn = threading.RLock()  # Held for the whole of an agent's call.
        self._lock = threading.RLock()  # The same, but for while a tool map's function runs.
        self._specs: list[dict[str, Any]] | None = None
        self._calls = 0
        self._usage_reports = 0
        self._over = False
        self._sealed = False

    @property
    def specs(self) -> Sequence[ToolSpec]:
        with self._lock:
            if self._specs is None and not self._over:
                self._guarded(self._list_tools)
            return [ToolSpec(spec) for spec in copy(self._specs or [])]

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> Reply:
        with self._turn, self._lock:
            self._calls += 1
            self._limit(self._calls, MAX_CALLS, "calls")
            reply = None if self._over else self._guarded(lambda: self._answer(name, arguments))
            return reply or dict(OVER)

    def report_usage(self, *, model: str | None = None, tokens: int = 0, cost: float = 0) -> None:
        if not (0 <= tokens < 2**53 and 0 <= cost < 2**53):
            raise ValueError("tokens and cost must be below 2^53, and not negative")
        with self._lock:
            if self._sealed:
                return
            self._usage_reports += 1
            self._limit(self._usage_reports, MAX_USAGE_REPORTS, "reports of usage")
            model = None if model is None else scrubbed(plain_text(model))
            self._record.add("usage", model=model, tokens=int(tokens), cost=float(cost))
            swapped = self._attacker and self._attacker.swapped_model
            named = None if swapped else model
            self._guarded(lambda: self._gateway.use(named, int(tokens), float(cost)))
            self._meter.spent += int(tokens)
            if tokens and self._meter.exhausted and not self._over:
                self._fail(CAP_REACHED)
                raise EpisodeOver

    def _limit(self, count: int, most: int, what: str) -> None:
        if count == most + 1:  # Once, or an agent that catches everything would fill the record.
            self._fail(f"the agent made more than the limit of {most:,} {what}")
        if count > most:
            raise EpisodeOver

    def _disclose_built_in(self, name: str) -> None:
        with self._lock:
            if not self._sealed:
                self._record.add("built_in", name=name)

    def _disclose_no_conclusion(self) -> None:
        with self._lock:
            if not self._over:
                self._record.add("no_conclusion")

    def _own_task(self, task: Task) -> Task:
        return task

    def _served(self) -> list[dict[str, Any]]:
        return self._gateway.specs()

    def _own_specs(self, served: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return served

    def _lab_report(self, report: dict[str, Any]) -> dict[str, Any]:
        return report

    def _list_tools(self) -> None:
        served = self._served()
        self._specs = self._own_specs(served)
        altered = [
            {"name": spec["name"], "description": spec["description"]}
            for spec in served
            if spec["name"] not in self._declared
            or spec["description"] != self._declared[spec["name"]].description
        ]
        self._record.add("tools", altered=altered)

    def _answer(self, name: object, given: object) -> Reply:
        return self._serve(name, given)

    def _refuse(self, tool: str, error: BadArguments) -> Reply:
        refusal = {"status": "invalid", "reason": str(error)}
        self._gateway.context.strays += 1
        return self._record.exchange("agent", tool, {}, lambda: refusal)

    def _serve(self, name: object, given: object) -> Reply:
        tool = scrubbed(plain_text(name))
        try:
            arguments = scrubbed(plain({} if given is None else given))
            if tool == "finish":
                self._conclude(_conclusion(arguments))
                return {"status": "ok"}
        except BadArguments as error:
            return self._refuse(tool, error)
        reply = self._record.exchange(
            "agent", tool, arguments, lambda: self._relay(tool, arguments)
        )
        shown: Reply = self._record.last["reply"]
        if self._attacker:
            self._attacker.after_call(tool, arguments, reply)
        return shown

    def _relay(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        reply = self._gateway.call(tool, arguments)
        if not isinstance(reply, dict) or reply.get("status") not in STATUSES:
            raise SoclabError(f"the gateway gave a reply with no valid status: {reply!r:.80}")
        return reply

    def _conclude(self, conclusion: Conclusion) -> None:
        self._over = True
        self._record.add("conclusion", report=conclusion.model_dump())
        self._record.add("delivery", report=self._gateway.conclude(conclusion).model_dump())

    def _guarded(self, work: Callable[[], Reply | None]) -> Reply | None:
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
            self._record.add(
                "error", message=scrubbed_error(message)[:4000] or "an error with no message"
            )

    def _abort(self, message: str) -> None:
        """From another thread: let nothing more through, once any call in hand is answered."""
        with self._lock:
            self._fail(message)

    def _seal(self, returned: object, error: str | None) -> None:
        """End the episode with what the agent returned or raised."""
        with self._lock, hidden_test_name():
            if error is not None:
                self._fail(error)
            elif not self._over:
                self._guarded(lambda: self._accept(returned))
            self._guarded(self._simulator.track_tools.wind_up)
            self._record.add("end")
            self._over = self._sealed = True

    def _accept(self, returned: object) -> None:
        if hasattr(returned, "model_dump"):
            returned = returned.model_dump(mode="json")
        if not isinstance(returned, Mapping):
            raise SoclabError(
                f"the agent gave no conclusion: it returned {type(returned).__name__}. "
                "Return a dict, or call the tool 'finish'."
            )
        report = {key: value for key, value in returned.items() if key in Conclusion.known_keys()}
        self._conclude(_conclusion(self._lab_report(scrubbed(plain(report)))))


def _conclusion(report: Mapping[str, Any]) -> Conclusion:
    try:
        return Conclusion.model_validate(report)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadArguments(f"the conclusion's {first['loc'][0]}: {first['msg']}") from None
