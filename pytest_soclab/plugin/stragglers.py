"""Lets the process end although an agent left a thread that Python would wait for without end."""

import os
import sys
import threading
import time
from collections.abc import Generator
from contextlib import suppress

import pytest

from pytest_soclab.plugin.trial import TRIAL

_GRACE_SECONDS = 2


class Stragglers:
    def __init__(self) -> None:
        self._threads: list[threading.Thread] = []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        before = set(threading.enumerate())
        try:
            return (yield)
        finally:
            if TRIAL in item.stash:
                self._threads = self._alive()
                self._threads += [t for t in set(threading.enumerate()) - before if not t.daemon]

    def _alive(self) -> list[threading.Thread]:
        return [thread for thread in self._threads if thread.is_alive()]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # `atexit` is too late: its functions run only after the threads have been joined.
        register = getattr(threading, "_register_atexit", None)
        if register and self._alive():
            exiting = threading.Event()

            def watch() -> None:  # Started now, since no thread can be started during the exit.
                exiting.wait()
                time.sleep(_GRACE_SECONDS)
                self._leave(session)

            threading.Thread(target=watch, daemon=True).start()
            register(exiting.set)

    def _leave(self, session: pytest.Session) -> None:
        if not self._alive():
            return
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.write("soclab: leaving behind a thread that the agent did not end\n")
            sys.stderr.flush()
        # A program that called pytest.main may have meant to fail, for reasons of its own.
        is_the_program = tuple(sys.argv[1:]) == session.config.invocation_params.args
        os._exit(int(session.exitstatus) or (0 if is_the_program else 1))
