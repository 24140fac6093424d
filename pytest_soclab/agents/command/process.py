"""Runs a program in a process group of its own, and leaves nothing of that group alive."""

import os
import selectors
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_soclab.errors import SoclabError

KEPT_BYTES = 1 << 20

_CHUNK = 1 << 16
_POLL_SECONDS = 0.01
_GRACE_SECONDS = 1.0
# Its input closes when the lab's process dies, even by a signal that no `finally` would see.
_WATCHDOG = "import os, sys; os.read(0, 1); os.killpg(int(sys.argv[1]), 9)"


@dataclass(frozen=True)
class Ending:
    """`status` is None if the program had to be stopped. Only the end of each output is kept."""

    status: int | None
    stdout: bytes
    stderr: bytes


def run(
    argv: Sequence[str], environment: Mapping[str, str], folder: Path, stop: Callable[[], bool]
) -> Ending:
    with ExitStack() as stack:
        try:
            program = subprocess.Popen(
                argv,
                env=environment,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise SoclabError(f"cannot start the agent's program: {error}") from None
        stack.enter_context(program)
        with ended_afterwards(program):
            pipes = stack.enter_context(selectors.DefaultSelector())
            stdout, stderr = bytearray(), bytearray()
            assert program.stdout is not None
            assert program.stderr is not None
            pipes.register(program.stdout, selectors.EVENT_READ, stdout)
            pipes.register(program.stderr, selectors.EVENT_READ, stderr)
            while (status := program.poll()) is None and not stop():
                _read(pipes, _POLL_SECONDS)
        # A process that left the group may still hold a pipe, so the end of it is not awaited.
        for _ in range(KEPT_BYTES // _CHUNK):
            _read(pipes, 0)
        return Ending(status, bytes(stdout), bytes(stderr))


@contextmanager
def ended_afterwards(program: subprocess.Popen[bytes]) -> Iterator[None]:
    """End the program's process group when the block ends, or when the lab's process dies."""
    with ExitStack() as stack:
        try:
            watchdog = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(program.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            stack.enter_context(watchdog)
            stack.callback(watchdog.kill)
            yield
        finally:
            _end_group(program)


def _read(pipes: selectors.BaseSelector, seconds: float) -> None:
    for pipe, _ in pipes.select(seconds):
        if chunk := os.read(pipe.fd, _CHUNK):
            pipe.data.extend(chunk)
            del pipe.data[:-KEPT_BYTES]
        else:
            pipes.unregister(pipe.fileobj)


def _end_group(program: subprocess.Popen[bytes]) -> None:
    """SIGTERM comes first, so that a launcher can stop what it runs elsewhere."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        # macOS answers with EPERM when only zombies are left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(program.pid, number)
        with suppress(subprocess.TimeoutExpired):
            program.wait(_GRACE_SECONDS)
