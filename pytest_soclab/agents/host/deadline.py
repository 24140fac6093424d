"""Stops an agent that takes too long."""

import contextvars
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_AGAIN_SECONDS = 0.5
_POLITE_ATTEMPTS = 3


class TimeUp(BaseException):
    """Not an `Exception`, so that an agent's own retry loop lets it through."""


def within(seconds: float, work: Callable[[], T], expire: Callable[[], None]) -> T:
    """Do the work, or call `expire` and raise `TimeUp`.

    Where a signal can interrupt it, the work runs on this thread, as agents that hold a database
    connection or set signal handlers need. Elsewhere it runs on another, which is left behind.
    """
    if hasattr(signal, "pthread_kill") and threading.current_thread() is threading.main_thread():
        return _interrupted(seconds, work, expire)
    outcome = in_the_background(work)
    if not wait([outcome], seconds).done:
        expire()
        raise TimeUp
    return outcome.result()


def in_the_background(work: Callable[[], T]) -> Future[T]:
    """Start the work on a thread that cannot keep the process from ending."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[attempt], daemon=True).start()
    return outcome


def _raise_in_the_handler(frame: FrameType | None) -> None:
    """Break a retry loop with a bare `except`, by raising `TimeUp` inside that clause too."""

    def trace(_frame: FrameType, event: str, _argument: object) -> Any:
        if event == "line":
            raise TimeUp
        return trace

    sys.settrace(lambda *_: None)
    while frame and frame.f_code is not _interrupted.__code__:
        if not frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
            frame.f_trace = trace
        frame = frame.f_back


def _interrupted(seconds: float, work: Callable[[], T], expire: Callable[[], None]) -> T:
    # pytest-timeout owns SIGALRM. A stray SIGURG is ignored by default, so a late one is harmless.
    done, expired = threading.Event(), threading.Event()
    working, attempts, tracer = True, 0, sys.gettrace()

    def interrupt(_: int, frame: FrameType | None) -> None:
        nonlocal attempts
        if working and expired.is_set():
            attempts += 1
            if attempts > _POLITE_ATTEMPTS:
                _raise_in_the_handler(frame)
            raise TimeUp

    def watch(thread: int) -> None:
        if done.wait(seconds):
            return
        expire()
        expired.set()
        while not done.is_set():
            signal.pthread_kill(thread, signal.SIGURG)
            done.wait(_AGAIN_SECONDS)

    previous = signal.signal(signal.SIGURG, interrupt)
    watcher = threading.Thread(target=watch, args=[threading.get_ident()], daemon=True)
    watcher.start()
    try:
        return work()
    finally:
        working = False
        if attempts > _POLITE_ATTEMPTS:
            sys.settrace(tracer)
        done.set()
        watcher.join()
        signal.signal(signal.SIGURG, previous or signal.SIG_DFL)
