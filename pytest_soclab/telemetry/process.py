"""The store's end of its worker process."""

import json
import mmap
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_soclab.telemetry.messages import MEMORY_BYTES

_WATCH_EVERY = 0.005
# This leaves room for what a query can take between two looks.
_KILL_AT_BYTES = MEMORY_BYTES * 85 // 100


class WorkerEnded(Exception):
    """The worker ended before it answered."""


class WorkerLate(WorkerEnded):
    """The worker was ended because its time was up."""


class WorkerTooBig(WorkerEnded):
    """The worker was ended because it took too much memory."""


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
        done, faults = threading.Event(), list[WorkerEnded]()
        watcher = threading.Thread(target=self._watch, args=(seconds, done, faults), daemon=True)
        watcher.start()
        line = b""
        try:
            self._send(name, arguments)
            line = self._output.readline()
        finally:
            done.set()
            watcher.join()
            # An answer that is still to come would be taken for that of the next request.
            if faults or not line.endswith(b"\n"):
                self.close()
        if faults or not line.endswith(b"\n"):
            raise faults[0] if faults else WorkerEnded()
        reply: dict[str, Any] = json.loads(line)
        return reply

    def _watch(self, seconds: float, done: threading.Event, faults: list[WorkerEnded]) -> None:
        """DuckDB's own limits do not stop a single function that runs long or allocates much."""
        deadline = time.monotonic() + seconds
        while not faults and not done.wait(_WATCH_EVERY):
            if time.monotonic() > deadline:
                faults.append(WorkerLate())
            elif self._resident_bytes() > _KILL_AT_BYTES:
                faults.append(WorkerTooBig())
        if faults:
            self._process.kill()

    def _resident_bytes(self) -> int:
        """Known only on systems with /proc."""
        try:
            pages = Path(f"/proc/{self.pid}/statm").read_text().split()[1]
        except OSError:
            return 0
        return int(pages) * mmap.PAGESIZE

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
