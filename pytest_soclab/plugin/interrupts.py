"""Puts Ctrl-C off while it would lose an episode or a report. A second one is never put off."""

import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress

import pytest

from pytest_soclab.plugin.trial import TRIAL

_WHY = "KeyboardInterrupt"
_WORKERS_SECONDS = 5


def stop(session: pytest.Session, why: str) -> None:
    """Start no further item, but take the reports of those in hand."""
    runner = session.config.pluginmanager.get_plugin("dsession") or session
    runner.shouldstop = runner.shouldstop or why


@contextmanager
def _put_off(
    instead: Callable[[], None], when: Callable[[], bool] = lambda: True
) -> Iterator[None]:
    on_main = threading.current_thread() is threading.main_thread()
    if not on_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if not when():
            raise KeyboardInterrupt
        instead()

    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is handle:
            signal.signal(signal.SIGINT, signal.default_int_handler)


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
        with _put_off(lambda: stop(item.session, _WHY), when=lambda: trial.conducted):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """Under xdist, until the workers have sent the episodes that the same Ctrl-C cut short."""
        if not session.config.pluginmanager.has_plugin("dsession"):
            return (yield)
        patience = threading.Timer(_WORKERS_SECONDS, signal.raise_signal, [signal.SIGINT])

        def wait_for_workers() -> None:
            stop(session, _WHY)
            patience.start()

        try:
            with _put_off(wait_for_workers, when=lambda: self._begun):
                return (yield)
        finally:
            patience.cancel()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """Until the reports are written."""
        pressed, finished = threading.Event(), False
        with suppress(KeyboardInterrupt), _put_off(pressed.set):
            yield
            finished = True
        if pressed.is_set() or not finished:
            session.exitstatus = pytest.ExitCode.INTERRUPTED
