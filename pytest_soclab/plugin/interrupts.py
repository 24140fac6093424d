"""Puts Ctrl-C and SIGTERM off while they would lose an episode or a report. A second one is not."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pytest

from pytest_soclab.plugin.trial import TRIAL

_WHY = "KeyboardInterrupt"
_WORKERS_SECONDS = 5
_ECHO_SECONDS = 1  # `timeout` sends SIGTERM to its child, and at once again to the whole group.
_USUAL: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}


def stop(session: pytest.Session, why: str) -> None:
    """Start no further item, but take the reports of those in hand."""
    runner = session.config.pluginmanager.get_plugin("dsession") or session
    runner.shouldstop = runner.shouldstop or why


@contextmanager
def _put_off(
    note: Callable[[int], object], when: Callable[[], bool] = lambda: True
) -> Iterator[None]:
    """Take note of the signal, and unless it is to be put off, raise it as Ctrl-C."""
    on_main = threading.current_thread() is threading.main_thread()
    ours = [n for n, usual in _USUAL.items() if on_main and signal.getsignal(n) is usual]
    process, first = os.getpid(), None

    def handle(number: int, _: object) -> None:
        nonlocal first
        if os.getpid() != process:  # A child that the agent forked.
            signal.signal(number, _USUAL[number])
            signal.raise_signal(number)
        elif first is None:
            first = time.monotonic()
            note(number)
            if not when():
                raise KeyboardInterrupt
        elif number == signal.SIGINT or time.monotonic() - first > _ECHO_SECONDS:
            raise KeyboardInterrupt

    for number in ours:
        signal.signal(number, handle)
    try:
        yield
    finally:
        for number in ours:
            if signal.getsignal(number) is handle:
                signal.signal(number, _USUAL[number])


class Interrupts:
    def __init__(self) -> None:
        self._begun = False

    def pytest_runtest_logstart(self) -> None:
        self._begun = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """pytest calls this even when it was cut short. What it had by then is no selection."""
        if isinstance(sys.exc_info()[1], KeyboardInterrupt):
            session.items.clear()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        """From the end of an episode until it is stored."""
        trial = item.stash.get(TRIAL, None)
        if trial is None:
            return (yield)
        trial.conducted = False
        with _put_off(lambda _: stop(item.session, _WHY), when=lambda: trial.conducted):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """Under xdist, until the workers have sent the episodes that the same Ctrl-C cut short."""
        if not session.config.pluginmanager.has_plugin("dsession"):
            return (yield)
        timers: list[threading.Timer] = []

        def wait_for_workers(number: int) -> None:
            stop(session, _WHY)
            timers.append(threading.Timer(_WORKERS_SECONDS, signal.raise_signal, [number]))
            timers[-1].start()

        try:
            with _put_off(wait_for_workers, when=lambda: self._begun):
                return (yield)
        finally:
            for timer in timers:
                timer.cancel()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """Until the reports are written."""
        pressed, finished = threading.Event(), False
        with suppress(KeyboardInterrupt), _put_off(lambda _: pressed.set()):
            yield
            finished = True
        if pressed.is_set() or not finished:
            session.exitstatus = pytest.ExitCode.INTERRUPTED
