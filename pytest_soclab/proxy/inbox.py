"""What the gateway asks of the lab during one episode.

Requests come in on the server's thread. They are carried out on the thread that drives the episode,
and only while it waits for the gateway. So the record has one writer, and nothing commits once the
episode has ended or broken off.
"""

import queue
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

_POLL_SECONDS = 0.05


class Inbox:
    """`episode` is a random id, which tells a gateway only that another episode has begun."""

    def __init__(self) -> None:
        self.episode = secrets.token_hex(8)
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._waiting: set[Future[Any]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def ask(self, work: Callable[[], T]) -> T | None:
        """Wait until the work is done. The answer is None if the episode ends first."""
        answer: Future[T | None] = Future()
        with self._lock:
            if self._closed:
                return None
            self._waiting.add(answer)
        self._jobs.put(lambda: answer.set_result(work()))
        return answer.result()

    def wake(self) -> None:
        self._jobs.put(lambda: None)

    def serve_until(self, is_done: Callable[[], bool], seconds: float) -> bool:
        """Carry requests out. False means that the time ran out."""
        deadline = time.monotonic() + seconds
        while not is_done():
            if time.monotonic() > deadline:
                return False
            with suppress(queue.Empty):
                self._jobs.get(timeout=_POLL_SECONDS)()
        return True

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for answer in self._waiting:
            if not answer.done():
                answer.set_result(None)
