"""Takes each attempt from the process that ran it to the run's recorder.

Attempts do not travel on pytest's reports, which any plugin may drop, change or repeat. In one
process they go by a plain call, and from an xdist worker by an execnet channel of their own.
"""

import os
from base64 import b64encode
from collections.abc import Callable, Iterable

import pytest

from pytest_soclab.errors import SoclabError
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.plugin.payload import Message, Started, pack
from pytest_soclab.runs.journal import Key

CHANNEL = "soclab_channel"
COURIER = pytest.StashKey["Courier"]()
NO_FORKS = (
    "a scenario cannot run in a forked process, as under --forked, since its attempts could not "
    "reach the run's journal from there. For separate processes, use pytest-xdist (-n 2) or "
    "--soclab-agent=command:LINE."
)


class Courier:
    def __init__(self, send: Callable[[Message], None]) -> None:
        self.send = send
        self._process = os.getpid()
        self._sent: set[str] = set()

    @classmethod
    def from_worker(cls, config: pytest.Config) -> "Courier":
        channel = vars(config)["workerinput"].pop(CHANNEL)
        return cls(lambda message: channel.send(pack(message)))

    def require_same_process(self) -> None:
        if os.getpid() != self._process:
            raise SoclabError(NO_FORKS)

    def announce(self, key: Key) -> None:
        """Say that an attempt starts. If it then never arrives, the run is incomplete."""
        self.require_same_process()
        self.send(Started(key=key))

    def enclose(self, sources: Iterable[Document]) -> dict[str, str | None]:
        """A payload's `sources`, with the content of only those that were not sent before."""
        enclosed = {
            source.digest: None if source.digest in self._sent else b64encode(source.raw).decode()
            for source in sources
        }
        self._sent.update(enclosed)
        return enclosed
