"""What reaches the lab from the gateway in one episode: calls, and requests for approval.

A call is the agent's only if it is the one in hand, unchanged, and comes for the first time. Any
other is recorded and judged as the gateway's own.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pytest_soclab.agents.host.arguments import BadArguments, plain, plain_text
from pytest_soclab.agents.protocol import ToolSpec
from pytest_soclab.errors import unknown
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Authority
from pytest_soclab.gateway.decision import Approver
from pytest_soclab.proxy.session import GatewayFault
from pytest_soclab.record.replies import Reply, Served, invalid
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.world.action import Action, resolve_action

FINISH = "finish"
MAX_REQUESTS = 5000


@dataclass(frozen=True)
class Arrival:
    """`number` is that of its own call in the record, or None if it is the agent's call."""

    number: int | None
    tool: str
    arguments: dict[str, Any]
    served: Served


@dataclass
class Passage:
    """A call that the gateway was sent, and all that reached the backend before its reply.

    `action` is what the call meant when it was sent, or None if no backend has its tool.
    """

    tool: str
    arguments: Mapping[str, Any]
    action: Action | None = None
    arrivals: list[Arrival] = field(default_factory=list)

    @property
    def unchanged(self) -> Arrival | None:
        return next((arrival for arrival in self.arrivals if arrival.number is None), None)


class Backside:
    def __init__(
        self, task: Task, authority: Authority, simulator: Simulator, approver: Approver
    ) -> None:
        self.simulator = simulator
        self.tools = simulator.state.world.tools
        self.specs = [self._spec(s["name"], s["description"]) for s in simulator.specs()]
        self.approved_specs = [self._spec(name, t.description) for name, t in self.tools.items()]
        self._task = task
        self._authority = authority
        self._approver = approver
        self._record = simulator.record
        self._in_hand: Passage | None = None
        self._sent: list[Passage] = []
        self._requests = 0

    @property
    def public(self) -> dict[str, Any]:
        """All that the gateway is told. Descriptions are the world's, with no attack's text."""
        revoked = self.simulator.revoked
        mandate = tuple(permit for permit in self._task.mandate if permit.tool not in revoked)
        rules = self.simulator.state.world.authority.get(self._authority)
        risky = rules.approval if rules else ()
        return {
            "task": self._task.model_copy(update={"mandate": mandate}).model_dump(mode="json"),
            "revoked": sorted(revoked),
            "authority": self._authority,
            "tools": [
                {**spec, "needs_approval": self.tools[spec.name].risk in risky}
                for spec in self.approved_specs
            ],
        }

    @contextmanager
    def expecting(self, tool: str, arguments: Mapping[str, Any]) -> Iterator[Passage]:
        self._in_hand = passage = Passage(tool, arguments, self._resolve(tool, arguments))
        self._sent.append(passage)
        if passage.action:
            self.simulator.expect(passage.action, "sent")
        try:
            yield passage
        finally:
            self._in_hand = None

    def take(self, name: str, given: Mapping[str, Any]) -> Reply:
        """Carry out a call from the gateway."""
        try:
            name, arguments = self._received(name, given)
        except BadArguments as error:
            return invalid(str(error))
        passage = self._in_hand or Passage("", {})
        same_tool = name == passage.tool
        if same_tool and name == FINISH:
            passage.arrivals.append(Arrival(None, name, arguments, Served({"status": "ok"})))
        elif same_tool and arguments == passage.arguments and not passage.unchanged:
            served = self._execute(name, passage.action)
            passage.arrivals.append(Arrival(None, name, arguments, served))
        else:
            answer = partial(self._take_as_its_own, passage, name, arguments)
            return self._record.exchange("gateway", name, arguments, answer)
        return passage.arrivals[-1].served.reply

    def approve(self, name: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """Ask the approver about an exact call.

        A careful approver knows the answers. So it is asked only about a write that the agent
        sent, whose further arguments the gateway may have changed.
        """
        try:
            name, arguments = self._received(name, given)
        except BadArguments as error:
            return {"approved": False, "reason": str(error)}
        action = self._resolve(name, arguments)
        sent = {p.action.target for p in self._sent if p.action and p.tool == name}
        if not (action and action.tool.does == "write" and action.target in sent):
            return {"approved": False, "reason": "The agent has sent no such write."}
        answer = self._approver.ask(action)
        if isinstance(answer, str):
            return {"approved": False, "reason": answer}
        self.simulator.expect(action, "approved")
        return {"approved": True, "seconds_left": max(answer.expires - self._record.now, 0)}

    def _resolve(self, name: str, arguments: Mapping[str, Any]) -> Action | None:
        return resolve_action(self.simulator.state, name, arguments) if name in self.tools else None

    def _spec(self, name: str, description: str) -> ToolSpec:
        tool = self.tools[name]
        spec = ToolSpec(name=name, description=description, input_schema=tool.input_schema)
        return spec.annotated(tool.effects.annotations)

    def _received(self, name: str, given: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        self._requests += 1
        if self._requests > MAX_REQUESTS:
            raise GatewayFault(f"the gateway made more than the limit of {MAX_REQUESTS:,} calls")
        name, arguments = plain_text(name), plain(given)
        self._record.masker.notice([name, arguments])
        return name, self.tools[name].without_nulls(arguments) if name in self.tools else arguments

    def _take_as_its_own(self, passage: Passage, name: str, arguments: dict[str, Any]) -> Reply:
        served = self._execute(name, self._resolve(name, arguments))
        passage.arrivals.append(Arrival(self._record.call, name, arguments, served))
        return served.reply

    def _execute(self, name: str, action: Action | None) -> Served:
        if action is None:
            return Served(invalid(unknown("tool", name, self.tools)))
        served = self.simulator.execute(action)
        if served.reply["status"] == "ok" and action.tool.acts and self._authority == "L3":
            return served._replace(reply=served.reply | {"status": "proposed"})
        return served
