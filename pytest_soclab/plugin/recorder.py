"""Keeps each attempt that arrives, and accounts for each that was announced and did not.

Under xdist the messages arrive on one thread for each worker, so every change is under a lock.
"""

import threading
from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Iterable

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pytest_soclab.plugin.payload import Message, Payload, Started
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.journal import Begun, Key, Lost, Mishap, Note
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.runs.resumption import Unchanged
from pytest_soclab.runs.writer import RunWriter
from pytest_soclab.scoring.report import Report


class Recorder:
    """`writer` is None before the run has begun, and again when it is closed."""

    def __init__(self) -> None:
        self.writer: RunWriter | Unchanged | None = None
        self.timelines: dict[Key, list[str]] = {}
        self._lock = threading.Lock()
        self._awaited: Counter[Key] = Counter()
        self._lost: set[Key] = set()
        self._statuses: dict[Key, set[str]] = defaultdict(set)

    def note(self, entry: Note) -> None:
        with self._lock:
            if self.writer:
                self.writer.note(entry)

    def receive(self, message: Message) -> None:
        with self._lock:
            if isinstance(message, Started):
                self._awaited[message.key] += 1
            elif self.writer:
                self._keep(self.writer, message)
                if self._awaited[message.key]:
                    self._awaited[message.key] -= 1

    def _keep(self, writer: RunWriter | Unchanged, payload: Payload) -> None:
        key, result = payload.key, payload.judged.result
        self._statuses[key].add(result.status)
        if payload.timeline:
            heading = f"{key.id} [{key.mode}] {result.status}: {result.title}"
            self.timelines[key] = [printable(heading), *payload.timeline]
        if payload.resumed:
            return
        if isinstance(writer, Unchanged):
            writer.note(Lost(episode=key, why="it ran again after the run had finished"))
            return
        writer.keep(
            key,
            payload.judged,
            payload.lines,
            sources={k: b64decode(v) if v else None for k, v in payload.sources.items()},
            stock=payload.stock,
            own_gateway=payload.own_gateway,
            path=payload.path,
        )

    def compare(self, key: Key, report: pytest.TestReport) -> None:
        """If pytest did not pass the item, and no episode explains why, the item is an error.

        So a report can make a result worse, but never better.
        """
        with self._lock:
            statuses = set(self._statuses[key])
        explained = "error" in statuses or (report.when == "call" and statuses - {"passed"})
        if not report.passed and not explained:
            died = str(report.when) == "???"
            when = "its worker died" if died else f"{report.outcome} in {report.when}"
            self._lost.add(key)
            self.note(Lost(episode=key, why=f"the item has no result: {when}"))

    def close(
        self, mishaps: Iterable[str], reader: RunReader, signer: Ed25519PrivateKey | None
    ) -> tuple[Report | None, list[str]]:
        """The report, if a run had begun, and what could not be written."""
        with self._lock:
            writer, self.writer = self.writer, None
        if writer is None:
            return None, []
        for key in sorted(set(self._awaited.elements())):
            writer.note(Begun(episode=key))  # So that a resumption counts it as retried.
            if key not in self._lost:
                writer.note(Lost(episode=key, why="an attempt began, and left no record"))
        for what in mishaps:
            writer.note(Mishap(what=what))
        return writer.close(reader, signer)
