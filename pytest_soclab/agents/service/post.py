"""One POST to a service. `http.client` follows no redirect and knows no proxy."""

import json
import socket
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any

from pytest_soclab.agents.service.address import Address
from pytest_soclab.errors import SoclabError

LARGEST_BODY = 2**20

_CONNECT_SECONDS = 5


class ServiceDown(SoclabError):
    """No connection was made, so the service has not heard of the episode."""


@dataclass(frozen=True)
class Response:
    """`body` is cut one byte after `LARGEST_BODY`."""

    status: int
    body: bytes
    location: str | None


class Post:
    """Sends a request, and waits for its response on another thread."""

    def __init__(self, address: Address, body: Mapping[str, Any]) -> None:
        self.response: Future[Response] = Future()
        self._address = address
        self._connection = _connect(address)
        self._socket: socket.socket = self._connection.sock
        self._socket.settimeout(None)
        threading.Thread(target=self._send, args=[json.dumps(body).encode()], daemon=True).start()

    def hang_up(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _send(self, body: bytes) -> None:
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json",
            "User-Agent": "pytest-soclab",
            **self._address.headers,
        }
        try:
            with closing(self._connection) as connection:
                connection.request("POST", self._address.target, body, headers)
                with connection.getresponse() as got:
                    read = got.read(LARGEST_BODY + 1)
            self.response.set_result(Response(got.status, read, got.getheader("Location")))
        except (OSError, HTTPException, ValueError) as error:
            cause = self._address.masked(f"{type(error).__name__}: {error}")
            self.response.set_exception(SoclabError(f"the service sent no HTTP response: {cause}"))


def require_listening(address: Address, *, patience: float) -> None:
    """Raise `ServiceDown` unless the service takes a connection within `patience` seconds."""
    deadline = time.monotonic() + patience
    while True:
        try:
            return _connect(address).close()
        except ServiceDown:
            if time.monotonic() >= deadline:
                raise
        time.sleep(0.1)


def _connect(address: Address) -> HTTPConnection:
    parts = address.parts
    kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    connection = kind(parts.netloc.rpartition("@")[2], timeout=_CONNECT_SECONDS)
    try:
        connection.connect()
    except OSError as error:
        connection.close()
        raise ServiceDown(
            f"cannot connect to the service at {address.label}: {error}. "
            "Start it, or correct the address."
        ) from None
    return connection
