"""A gateway that is running already, and speaks MCP's streamable HTTP."""

import os
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import httpx2

from pytest_soclab.agents.command.handover import GATEWAY_TOKEN
from pytest_soclab.proxy.session import GatewayFault, Message, answers, parsed, response_to

_SESSION = "Mcp-Session-Id"
_CLOSING_SECONDS = 2
_REFUSALS = (400, 403, 413, 422, 429)
"""A gateway may turn one call down with these. Any other failure is its own fault."""


class Remote:
    """One MCP session at the URL. No error repeats the URL, which may hold a secret."""

    def __init__(self, url: str, seconds: float) -> None:
        self._url = url.strip()
        headers = {"Accept": "application/json, text/event-stream"}
        if token := os.environ.get(GATEWAY_TOKEN, "").strip():
            if not (token.isascii() and token.isprintable()):
                raise GatewayFault(
                    f"{GATEWAY_TOKEN} holds a line break or a character outside ASCII"
                )
            headers["Authorization"] = f"Bearer {token}"
        self._http = httpx2.Client(headers=headers, timeout=seconds, trust_env=not _is_local(url))

    def send(self, message: Message) -> Message:
        try:
            response = self._post(message)
        except httpx2.HTTPError as error:
            raise GatewayFault(f"the gateway does not answer at its URL: {error}") from None
        except ValueError:
            raise GatewayFault("what the gateway's URL answers is not JSON") from None
        result = response.get("result")
        if message["method"] == "initialize" and isinstance(result, dict):
            self._http.headers["MCP-Protocol-Version"] = str(result.get("protocolVersion"))
        return response

    def check(self) -> None:
        """Only a request can tell whether it is still there."""

    def close(self) -> None:
        if _SESSION in self._http.headers:
            with suppress(httpx2.HTTPError):
                self._http.delete(self._url, timeout=_CLOSING_SECONDS)
        self._http.close()

    def _post(self, message: Message) -> Message:
        with self._http.stream("POST", self._url, json=message) as reply:
            if _SESSION in reply.headers:
                self._http.headers[_SESSION] = reply.headers[_SESSION]
            if reply.is_success and "id" not in message:
                return {}
            if reply.is_success and "text/event-stream" in reply.headers.get("content-type", ""):
                return self._streamed(reply, message)
            if reply.is_success:
                return self._among([parsed(reply.read())], message)
            if reply.status_code in _REFUSALS and message["method"] == "tools/call":
                reply.read()
                return {"error": {"message": f"HTTP {reply.status_code}: {reply.text:.2000}"}}
            hint = f". Give its token in {GATEWAY_TOKEN}" * (reply.status_code in (401, 403))
            raise GatewayFault(
                f"the gateway answered {message['method']} with HTTP {reply.status_code}{hint}"
            )

    def _streamed(self, reply: httpx2.Response, request: Message) -> Message:
        events = httpx2.EventSource(reply)
        return self._among((parsed(event.data) for event in events if event.data), request)

    def _among(self, messages: Iterable[Message], request: Message) -> Message:
        for message in messages:
            if answers(message, request):
                return message
            if response := response_to(message):
                self._http.post(self._url, json=response)
        raise GatewayFault(f"the gateway sent no response to {request['method']}")


def _is_local(url: str) -> bool:
    """A proxy from the environment could not reach this machine's own addresses."""
    host = urlsplit(url.strip()).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
