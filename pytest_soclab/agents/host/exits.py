"""Keeps an agent's `os._exit(0)` from ending this process with the status of a pass."""

import os
from contextlib import suppress
from typing import NoReturn

_SAID = b"\nsoclab: os._exit(0) was called before the run had passed, so the status is not 0\n"


class ExitGuard:
    """From now until `close`, such a call ends the process with `status`."""

    def __init__(self) -> None:
        self.status = 1
        self._process = os.getpid()
        self._stderr = os.dup(2)  # As it is before pytest captures it.
        self._exit, os._exit = os._exit, self._leave

    def _leave(self, status: int) -> NoReturn:
        if status % 256 == 0 and self.status and os.getpid() == self._process:
            status = self.status
            with suppress(OSError):
                os.write(self._stderr, _SAID)
        self._exit(status)

    def close(self) -> None:
        self.status = 0  # For whoever has imported the function by name.
        os._exit = self._exit
        os.close(self._stderr)
