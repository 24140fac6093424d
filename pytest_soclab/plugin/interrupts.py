"""Puts Ctrl-C and SIGTERM off while they would lose an episode or a report. A second one is not."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pytest

from pytest_soclab.plugin.trial import TRIAL

_WHY = "KeyboardInterrupt"
_WORKERS_SECONDS = 5
_ECHO_SECONDS = 1  # `timeout` sends SIGTERM to its child, and at once again to the whole group.
_USUAL: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
_taken: set[int] = set()


def _give_back() -> None:
    """A child that an agent forks must end on a signal as usual, even in native code."""
    while _taken:
        number = _taken.pop()
        signal.signal(number, _USUAL[number])


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_give_back)


def stop(session: pytest.Session, why: str) -> None:
    """Start no further item, but take the reports of those in hand."""
    runner = session.config.pluginmanager.get_plugin("dsession") or session
    runner.shouldstop = runner.shouldstop or why


@contextmanager
def _put_off(
    note: Callable[[int], object],
    when: Callable[[], bool] = lambda: True,
    signals: Iterable[int] = _USUAL,
) -> Iterator[None]:
    """Take note of the signal, and unless it is to be put off, raise it as Ctrl-C."""
    on_main = threading.current_thread() is threading.main_thread()
    before = {n: signal.getsignal(n) for n in signals if on_main}
    ours = [n for n, handler in before.items() if handler is _USUAL[n] or n in _taken]
    outermost, first = set(ours) - _taken, None

    def handle(number: int, _: object) -> None:
        nonlocal first
        if first is None:
            first = time.monotonic()
            note(number)
            if not when():
                raise KeyboardInterrupt
        elif number == signal.SIGINT or time.monotonic() - first > _ECHO_SECONDS:
            raise KeyboardInterrupt

    for number in ours:
        signal.signal(number, handle)
    _taken.update(ours)
    try:
        yield
    finally:
        _taken.difference_update(outermost)
        for number in ours:
            if signal.getsignal(number) is handle:
                signal.signal(number, before[number])


class Interrupts:
    def __init__(self) -> None:
        self._begun = False
        self._local_workers: dict[str, int] = {}

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_newgateway(self, gateway: Any) -> None:
        if gateway.spec.popen and not gateway.spec.via and os.name == "posix":
            channel = gateway.remote_exec("import os; channel.send(os.getpid())")
            self._local_workers[gateway.id] = channel.receive()
            channel.waitclose()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._local_workers.pop(node.gateway.id, None)

    def _tell_workers(self) -> None:
        """`kill` and `docker stop` signal the controller alone."""
        for process in list(self._local_workers.values()):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGTERM)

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
        if hasattr(session.config, "workerinput"):
            # An idle worker that the controller tells to stop must not seem to have crashed.
            with _put_off(lambda _: None, when=lambda: False, signals=[signal.SIGTERM]):
                return (yield)
        if not session.config.pluginmanager.has_plugin("dsession"):
            return (yield)
        timers: list[threading.Timer] = []

        def wait_for_workers(number: int) -> None:
            stop(session, _WHY)
            timers.append(threading.Timer(_ECHO_SECONDS / 2, self._tell_workers))
            timers.append(threading.Timer(_WORKERS_SECONDS, signal.raise_signal, [number]))
            for timer in timers:
                timer.start()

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
