"""Keeps an agent's `os._exit(0)` from ending this process with the status of a pass."""

import os
import threading
from contextlib import suppress
from typing import NoReturn

_SAID = b"\nsoclab: os._exit(0) was called before the run had passed, so the status is not 0\n"

# Two runs in one process may overlap and end in either order, so they share one replacement.
_open: list["ExitGuard"] = []
_changing = threading.Lock()
_usual_exit = os._exit


class ExitGuard:
    """Until it is closed, `os._exit(0)` ends this process with `status` instead."""

    def __init__(self) -> None:
        global _usual_exit
        self.status = 1
        self.process = os.getpid()
        self.stderr = os.dup(2)  # As it is before pytest captures it.
        with _changing:
            if not _open:
                _usual_exit, os._exit = os._exit, _guarded_exit
            _open.append(self)

    def close(self) -> None:
        with _changing:
            _open.remove(self)
            if not _open:
                os._exit = _usual_exit
        os.close(self.stderr)


def _guarded_exit(status: int) -> NoReturn:
    for guard in list(_open):
        if status % 256 == 0 and guard.status and guard.process == os.getpid():
            status = guard.status
            with suppress(OSError):
                os.write(guard.stderr, _SAID)
    _usual_exit(status)
