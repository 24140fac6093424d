"""Lets the process end, and with the run's own status, whatever threads an agent has left.

When the run is over, the process is as it was before. If a thread of the agent's is still running
then, that is put off until the thread has ended.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pytest_soclab.agents.host.exits import ExitGuard

_GRACE_SECONDS = 2
_POLL_SECONDS = 0.05


class HostProcess:
    """The process that agents run in, from the start of a run until `release`."""

    def __init__(self) -> None:
        self._threads: list[threading.Thread] = []
        self._guard = ExitGuard()

    @contextmanager
    def hosting(self) -> Iterator[None]:
        """Any thread that is started in here is taken to be the agent's."""
        before = set(threading.enumerate())
        try:
            yield
        finally:
            self._threads = [*self._running(), *(set(threading.enumerate()) - before)]

    def release(self, status: int, *, is_the_program: bool) -> None:
        """End the run with this exit status.

        `is_the_program` is false if the run is only a part of a larger program. That program may
        mean to fail for reasons of its own, so it is never ended with status 0 on its behalf.
        """
        self._guard.status = status
        if not self._running():
            self._guard.close()
            return
        exiting = threading.Event()
        # `atexit` is too late: its functions run only after the threads have been joined.
        if register := getattr(threading, "_register_atexit", None):
            register(exiting.set)
        # Started now, since no thread can be started while Python exits.
        last_status = status or (0 if is_the_program else 1)
        threading.Thread(target=self._watch, args=[exiting, last_status], daemon=True).start()

    def _running(self) -> list[threading.Thread]:
        return [thread for thread in self._threads if thread.is_alive()]

    def _watch(self, exiting: threading.Event, status: int) -> None:
        while not exiting.wait(_POLL_SECONDS):
            if not self._running():
                self._guard.close()
                return
        time.sleep(_GRACE_SECONDS)
        if all(thread.daemon for thread in self._running()):
            return
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.write("soclab: leaving behind a thread that the agent did not end\n")
            sys.stderr.flush()
        os._exit(status)
