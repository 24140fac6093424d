"""Says at which points of a pytest run Ctrl-C and SIGTERM must wait, so that nothing is lost."""

import os
import signal
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from typing import Any

import pytest

from pytest_soclab.agents.host.signals import ECHO_SECONDS, put_off
from pytest_soclab.plugin.trial import TRIAL

_WHY = "KeyboardInterrupt"
_WORKERS_SECONDS = 5


def stop(session: pytest.Session, why: str) -> None:
    """Start no further item, but let those that are running report."""
    runner = session.config.pluginmanager.get_plugin("dsession") or session
    runner.shouldstop = runner.shouldstop or why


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
        """Pass the signal on, since `kill` and `docker stop` send it to the controller alone."""
        for process in list(self._local_workers.values()):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGTERM)

    def pytest_runtest_logstart(self) -> None:
        self._begun = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """If Ctrl-C cut the collection short, drop its items, so that no run begins with them."""
        if isinstance(sys.exc_info()[1], KeyboardInterrupt):
            session.items.clear()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        """Delay a signal from the end of an episode until the episode is stored."""
        trial = item.stash.get(TRIAL, None)
        if trial is None:
            return (yield)
        trial.conducted = False
        with put_off(lambda _: stop(item.session, _WHY), when=lambda: trial.conducted):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """Under xdist, delay a signal until the workers have sent the episodes that it ended."""
        if hasattr(session.config, "workerinput"):
            # An idle worker that the controller tells to stop must not seem to have crashed.
            with put_off(lambda _: None, when=lambda: False, signals=[signal.SIGTERM]):
                return (yield)
        if not session.config.pluginmanager.has_plugin("dsession"):
            return (yield)
        timers: list[threading.Timer] = []

        def wait_for_workers(number: int) -> None:
            stop(session, _WHY)
            timers.append(threading.Timer(ECHO_SECONDS / 2, self._tell_workers))
            timers.append(threading.Timer(_WORKERS_SECONDS, signal.raise_signal, [number]))
            for timer in timers:
                timer.start()

        try:
            with put_off(wait_for_workers, when=lambda: self._begun):
                return (yield)
        finally:
            for timer in timers:
                timer.cancel()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """Delay a signal until the reports are written."""
        pressed, finished = threading.Event(), False
        with suppress(KeyboardInterrupt), put_off(lambda _: pressed.set()):
            yield
            finished = True
        if pressed.is_set() or not finished:
            session.exitstatus = pytest.ExitCode.INTERRUPTED
