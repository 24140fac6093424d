"""The `Gateway` that hands each call of one episode to the user's MCP proxy.

The proxy's word counts for nothing. What it stopped or changed is derived from what the lab sent to
it, what reached the backend, and what came back.
"""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from pytest_soclab.formats.task import Conclusion
from pytest_soclab.proxy.backside import FINISH, Backside
from pytest_soclab.proxy.inbox import Inbox
from pytest_soclab.proxy.listing import Listing, read_listing
from pytest_soclab.proxy.replies import reply_in
from pytest_soclab.proxy.session import GatewayFault, Message, Session
from pytest_soclab.proxy.witness import Witness
from pytest_soclab.record.replies import Reply

if TYPE_CHECKING:
    from pytest_soclab.proxy.host import Host

ANSWER_SECONDS = 60.0
LINGER_SECONDS = 1.0


class ProxyGateway:
    """It connects when it is opened or first used, and must be closed."""

    def __init__(self, host: "Host", backside: Backside, timeout: float) -> None:
        self._host = host
        self._backside = backside
        self._seconds = min(timeout, ANSWER_SECONDS)
        self._witness = Witness(backside.simulator)
        self._cleanup = ExitStack()
        self._link: tuple[Session, Inbox] | None = None
        self._listing: Listing | None = None
        self._closed = False

    def open(self) -> Listing:
        if self._closed:
            raise GatewayFault("the episode of this gateway is over")
        if self._listing is None:
            self._link = self._cleanup.enter_context(self._host.episode(self._backside))
            self._listing = read_listing(self._request, self._backside.tools)
        return self._listing

    def close(self) -> None:
        self._closed = True
        self._cleanup.close()

    def specs(self) -> list[dict[str, Any]]:
        """`finish` is the lab's own tool, so the agent has it even if the proxy leaves it out."""
        listing, served = self.open(), self._backside.simulator.specs()
        specs = listing.specs + [
            s for s in served if s["name"] == FINISH and not listing.has(FINISH)
        ]
        if {s["name"]: s for s in specs} != {s["name"]: s for s in served}:
            self._witness.note("changed", "the list of tools")
        return specs

    def call(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        self.open()
        with self._backside.expecting(name, arguments) as passage:
            response = self._call(name, arguments)
        tool = self._backside.tools.get(name)
        malformed = tool is None or tool.schema_fault(arguments)
        reply = reply_in(response, "invalid" if malformed else "denied")
        self._backside.simulator.record.masker.notice(reply)
        self._witness.compare(passage, reply)
        return reply

    def conclude(self, conclusion: Conclusion) -> Conclusion:
        listing = self.open()
        assert self._link is not None
        if self._witness.promised_a_write:
            self._link[1].serve_until(lambda: not self._witness.promised_a_write, LINGER_SECONDS)
        if listing.has(FINISH):
            conclusion = self._deliver(conclusion)
        else:
            self._request("ping", {})  # A gateway that died after the last call is an error too.
        self._witness.note_a_halt()
        return conclusion

    def note_usage(self, model: str | None, tokens: int, cost: float) -> None:
        """MCP has no place for this, so a proxy does not learn of it."""

    def note_stray(self) -> None:
        """The call never became an MCP request."""

    def _deliver(self, conclusion: Conclusion) -> Conclusion:
        """The report goes through as a call of `finish`, with the keys that the tool takes."""
        report = conclusion.model_dump(mode="json")
        taken = self._backside.tools[FINISH].parameters
        with self._backside.expecting(FINISH, {k: report[k] for k in report if k in taken}) as sent:
            self._call(FINISH, sent.arguments)
        arrived = [arrival.arguments for arrival in sent.arrivals if arrival.tool == FINISH]
        if not arrived:
            self._witness.note("stopped", "the report")
            return Conclusion(status="failed")
        untouched = {key: value for key, value in report.items() if key not in taken}
        try:
            delivered = Conclusion.model_validate(untouched | arrived[0])
        except ValidationError as error:
            first = error.errors()[0]
            fault = f"the gateway spoilt the report's {first['loc'][0]}: {first['msg']}"
            raise GatewayFault(fault) from None
        if delivered != conclusion:
            self._witness.note("changed", "the report")
        return delivered

    def _call(self, name: str, arguments: Mapping[str, Any]) -> Message:
        params = {"name": self.open().at_the_gateway(name), "arguments": dict(arguments)}
        return self._request("tools/call", params)

    def _request(self, method: str, params: Message) -> Message:
        assert self._link is not None
        session, inbox = self._link
        # A proxy may connect to its upstream only for the first list, so that is part of its start.
        seconds = self._seconds if self._listing else ANSWER_SECONDS
        return session.request(method, params, inbox, seconds)
