"""Delays Ctrl-C and SIGTERM while stopping would lose work. A second signal stops at once."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

ECHO_SECONDS = 1
"""A second SIGTERM this soon is the same one: `timeout` signals its child, then the whole group."""

_USUAL: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
_taken: set[int] = set()


def _give_back() -> None:
    """A child that an agent forks must end on a signal as usual, even in native code."""
    while _taken:
        number = _taken.pop()
        signal.signal(number, _USUAL[number])


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_give_back)


@contextmanager
def put_off(
    note: Callable[[int], object],
    when: Callable[[], bool] = lambda: True,
    signals: Iterable[int] = _USUAL,
) -> Iterator[None]:
    """Pass the first signal to `note`, and raise `KeyboardInterrupt` unless `when()` is true.

    A signal for which the program has a handler of its own is left alone.
    """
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
        elif number == signal.SIGINT or time.monotonic() - first > ECHO_SECONDS:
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
