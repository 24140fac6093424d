"""The store's end of its worker process."""

import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any


class WorkerEnded(Exception):
    """The worker ended before it answered."""


class WorkerLate(WorkerEnded):
    """The worker was ended because its time was up."""


class Worker:
    """A process that can read `files` and no others. `keys` are the sources that it holds."""

    def __init__(self, files: Collection[Path]) -> None:
        self.files = frozenset(files)
        self.keys: dict[str, None] = {}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pytest_soclab.telemetry.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
            start_new_session=True,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._send("start", tuple(self.files))

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, seconds: float, name: str, *arguments: Any) -> dict[str, Any]:
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self._process.kill()

        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        line = b""
        try:
            self._send(name, arguments)
            line = self._output.readline()
        finally:
            timer.cancel()
            # An answer that is still to come would be taken for that of the next request.
            if not line.endswith(b"\n"):
                self.close()
        if not line.endswith(b"\n"):
            raise WorkerLate if late.is_set() else WorkerEnded
        reply: dict[str, Any] = json.loads(line)
        return reply

    def _send(self, name: str, arguments: tuple[Any, ...]) -> None:
        message = pickle.dumps((name, arguments))
        with suppress(OSError):
            self._input.write(message)
            self._input.flush()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._output.close()
        with suppress(OSError):
            self._input.close()

    def disown(self) -> None:
        """In a forked child, let go of the pipes, so that the worker ends with its true parent."""
        with open(os.devnull, "r+b") as null:  # noqa: PTH123
            for pipe in (self._input, self._output):
                if not pipe.closed:
                    os.dup2(null.fileno(), pipe.fileno(), inheritable=False)
