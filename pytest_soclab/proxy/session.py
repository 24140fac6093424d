"""An MCP session with the gateway.

The SDK's client checks, caches and lists on its own account. The lab must send only what the agent
sent, and see each answer as it came, so it writes the few messages that it needs itself.
"""

import itertools
import json
from collections.abc import Mapping
from functools import partial
from typing import Any, Protocol

from pytest_soclab import __version__
from pytest_soclab.agents.host.arguments import mended
from pytest_soclab.agents.host.deadline import in_the_background
from pytest_soclab.errors import SoclabError
from pytest_soclab.proxy.inbox import Inbox

Message = dict[str, Any]

EPISODE_KEY = "soclab/episode"

_PROTOCOL = "2025-11-25"
_METHOD_NOT_FOUND = -32601


class GatewayFault(SoclabError):
    """The gateway did not start, died, hung, or does not speak MCP."""


class Wire(Protocol):
    def send(self, message: Message) -> Message:
        """Send a message, and wait for its response if it is a request."""

    def check(self) -> None:
        """Raise `GatewayFault` if the gateway is known to be gone."""

    def close(self) -> None: ...


def parsed(text: str | bytes) -> Any:
    """JSON from the gateway, as a record can hold it. Raises `ValueError` for other text."""
    return mended(json.loads(text, parse_constant=str))


def answers(message: object, request: Message) -> bool:
    return (
        isinstance(message, dict) and "method" not in message and message.get("id") == request["id"]
    )


def response_to(message: object) -> Message | None:
    """The lab's response, if this is a request of the gateway's. It offers nothing but `ping`."""
    if not (isinstance(message, dict) and "method" in message and "id" in message):
        return None
    error = {"code": _METHOD_NOT_FOUND, "message": "The lab's client does not offer this."}
    body = {"result": {}} if message["method"] == "ping" else {"error": error}
    return {"jsonrpc": "2.0", "id": message["id"], **body}


class Session:
    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.is_sound = True
        """False from the moment that a message is sent until it is answered."""
        self._ids = itertools.count(1)

    def initialize(self, inbox: Inbox, seconds: float) -> None:
        client = {"name": "soclab", "version": __version__}
        params = {"protocolVersion": _PROTOCOL, "capabilities": {}, "clientInfo": client}
        result_of("initialize", self.request("initialize", params, inbox, seconds))
        self._send({"jsonrpc": "2.0", "method": "notifications/initialized"}, inbox, seconds)

    def request(
        self, method: str, params: Mapping[str, Any], inbox: Inbox, seconds: float
    ) -> Message:
        """The whole response. What the gateway asks of the lab meanwhile is served."""
        params = {**params, "_meta": {EPISODE_KEY: inbox.episode}}
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        return self._send(message, inbox, seconds)

    def _send(self, message: Message, inbox: Inbox, seconds: float) -> Message:
        self.is_sound = False
        response = in_the_background(partial(self.wire.send, message))
        response.add_done_callback(lambda _: inbox.wake())

        def is_answered() -> bool:
            self.wire.check()
            return response.done()

        if not inbox.serve_until(is_answered, seconds):
            raise GatewayFault(
                f"the gateway did not answer {message['method']} within {seconds:g} seconds"
            )
        answer = response.result()
        self.is_sound = True
        return answer


def result_of(method: str, response: Message) -> Message:
    if not isinstance(result := response.get("result"), dict):
        raise GatewayFault(f"the gateway answered {method} with: {error_in(response):.500}")
    return result


def error_in(response: Message) -> str:
    error = response.get("error") or "no result"
    return str(error.get("message", error) if isinstance(error, dict) else error)
