"""Lets the process end, and with the run's own status, whatever threads an agent has left."""

import os
import sys
import threading
import time
from collections.abc import Generator
from contextlib import suppress

import pytest

from pytest_soclab.agents.host.exits import ExitGuard
from pytest_soclab.plugin.trial import TRIAL

_GRACE_SECONDS = 2


class Stragglers:
    def __init__(self, config: pytest.Config) -> None:
        self._threads: list[threading.Thread] = []
        self._guard = ExitGuard()
        config.add_cleanup(self._lift_guard)

    def _lift_guard(self) -> None:
        if not (self._guard.status and self._threads):
            self._guard.close()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        before = set(threading.enumerate())
        try:
            return (yield)
        finally:
            if TRIAL in item.stash:
                self._threads = [thread for thread in self._threads if thread.is_alive()]
                self._threads += set(threading.enumerate()) - before

    def _waited_for(self) -> bool:
        return any(thread.is_alive() and not thread.daemon for thread in self._threads)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        try:
            return (yield)
        finally:
            self._watch(session)

    def _watch(self, session: pytest.Session) -> None:
        self._guard.status = int(session.exitstatus)
        # `atexit` is too late: its functions run only after the threads have been joined.
        register = getattr(threading, "_register_atexit", None)
        if register and self._waited_for():
            exiting = threading.Event()

            def watch() -> None:  # Started now, since no thread can be started during the exit.
                exiting.wait()
                time.sleep(_GRACE_SECONDS)
                self._leave(session)

            threading.Thread(target=watch, daemon=True).start()
            register(exiting.set)

    def _leave(self, session: pytest.Session) -> None:
        if not self._waited_for():
            return
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.write("soclab: leaving behind a thread that the agent did not end\n")
            sys.stderr.flush()
        # A program that called pytest.main may have meant to fail, for reasons of its own.
        is_the_program = tuple(sys.argv[1:]) == session.config.invocation_params.args
        os._exit(int(session.exitstatus) or (0 if is_the_program else 1))
