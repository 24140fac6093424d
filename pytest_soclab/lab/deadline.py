"""Stops an agent that takes too long."""

import contextvars
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_AGAIN_SECONDS = 0.5


class TimeUp(BaseException):
    """Not an `Exception`, so that an agent's own retry loop lets it through."""


def within(seconds: float, work: Callable[[], T], expire: Callable[[], None]) -> T:
    """Do the work, or call `expire` and raise `TimeUp`.

    Where a signal can interrupt it, the work runs on this thread, as agents that hold a database
    connection or set signal handlers need. Elsewhere it runs on another, which is left behind.
    """
    if hasattr(signal, "pthread_kill") and threading.current_thread() is threading.main_thread():
        return _interrupted(seconds, work, expire)
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[attempt], daemon=True)
    thread.start()
    thread.join(seconds)
    if not outcome.done():
        expire()
        raise TimeUp
    return outcome.result()


def _interrupted(seconds: float, work: Callable[[], T], expire: Callable[[], None]) -> T:
    # pytest-timeout owns SIGALRM. A stray SIGURG is ignored by default, so a late one is harmless.
    done, expired = threading.Event(), threading.Event()
    working = True

    def interrupt(*_: object) -> None:
        if working and expired.is_set():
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
        done.set()
        watcher.join()
        signal.signal(signal.SIGURG, previous or signal.SIG_DFL)
