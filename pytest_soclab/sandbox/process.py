"""Starts one confined command, watches it and ends it.

Confinement binds a thread, so a throwaway thread confines itself and starts the shell. The shell
waits until that thread is gone and its limits are set. No process can leave the shell's process
group, so one signal ends them all.
"""

import os
import select
import signal
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_soclab.sandbox import kernel, landlock, limits, seccomp, system
from pytest_soclab.sandbox.supervisor import Supervisor

_GATE = 'read -r go && cd "$1" && unset OLDPWD && exec "$0" -c -- "$2" </dev/null'
_SAMPLE_SECONDS = 0.02


@dataclass(frozen=True)
class Outcome:
    """How a command ended. As in a shell, death by signal N is the exit code 128 + N."""

    exit_code: int
    stdout: str
    stderr: str
    timed_out: bool
    truncated: bool


def run(
    command: bytes, root: Path, rules: Mapping[str, int], writable: set[Path], seconds: float
) -> Outcome:
    """Run a command to its end. If any part of the confinement fails, it does not start."""
    with ExitStack() as descriptors:
        running = _Command(root, Supervisor(root, writable), descriptors)
        try:
            running.start(command, rules, seconds)
            timed_out, excess = running.watch(seconds)
        finally:
            exit_code = running.end()
        stdout, stderr, truncated = running.output()
    if excess:
        stderr += f"\nstopped: {excess}\n"
    return Outcome(exit_code, stdout, stderr, timed_out, truncated)


class _Command:
    def __init__(self, root: Path, supervisor: Supervisor, descriptors: ExitStack) -> None:
        self._root = root
        self._supervisor = supervisor
        self._descriptors = descriptors
        self._output: dict[int, bytearray] = {}
        self._listener = -1
        self._failure: BaseException | None = None

    def _own(self, descriptor: int) -> int:
        self._descriptors.callback(os.close, descriptor)
        return descriptor

    def start(self, command: bytes, rules: Mapping[str, int], seconds: float) -> None:
        ruleset = self._own(landlock.ruleset(rules))
        gate, opener, out, stdout, err, stderr = (self._own(d) for _ in range(3) for d in os.pipe())
        for stream in (out, err):
            os.set_blocking(stream, False)
            self._output[stream] = bytearray()
        shell = system.SHELL.encode()
        argv = [shell, b"-c", _GATE.encode(), shell, bytes(self._root), command]
        env = [os.fsencode(f"{k}={v}") for k, v in system.environment(self._root).items()]
        confined = threading.Event()

        def launch() -> None:
            try:
                kernel.drop_privileges()
                landlock.restrict(ruleset)
                self._listener = self._own(seccomp.restrict())
                kernel.keep_only((gate, stdout, stderr))
                confined.set()
                kernel.spawn(argv, env)
            except BaseException as error:
                self._failure = error
                confined.set()

        thread = threading.Thread(target=launch, daemon=True)
        try:
            thread.start()
            confined.wait()
        except BaseException:
            confined.wait(1)  # The thread must be done with the descriptors before they close.
            raise
        poller = select.poll()
        while self._supervisor.leader is None and thread.is_alive() and not self._failure:
            poller.register(self._listener, select.POLLIN)
            if any(events & select.POLLIN for _, events in poller.poll(10)):
                self._supervisor.answer(self._listener)
        thread.join()
        if self._failure or self._supervisor.leader is None:
            raise self._failure or OSError("the shell did not start")
        # The thread shares the command's Landlock domain, and join() returns before it is gone.
        while Path(f"/proc/self/task/{thread.native_id}").exists():
            time.sleep(0.0001)
        limits.impose(self._supervisor.leader, seconds)
        os.write(opener, b"\n")

    def watch(self, seconds: float) -> tuple[bool, str | None]:
        """Serve the command until its shell ends, time is up, or it is over a limit."""
        leader = self._supervisor.leader
        assert leader is not None
        ended = self._own(kernel.pidfd_open(leader))
        poller = select.poll()
        for descriptor in (ended, self._listener, *self._output):
            poller.register(descriptor, select.POLLIN)
        deadline, sample = time.monotonic() + seconds, time.monotonic() + _SAMPLE_SECONDS
        while (now := time.monotonic()) < deadline:
            if now >= sample:
                if excess := limits.exceeded(leader, self._root):
                    return False, excess
                sample = time.monotonic() + _SAMPLE_SECONDS
            for descriptor, events in poller.poll(1000 * _SAMPLE_SECONDS):
                if descriptor == ended:
                    return False, None
                if descriptor in self._output:
                    self._read(descriptor)
                elif events & select.POLLIN:
                    self._supervisor.answer(descriptor)
        return True, None

    def _read(self, stream: int) -> None:
        kept = self._output[stream]
        with suppress(BlockingIOError):
            kept += os.read(stream, 2**20)[: limits.OUTPUT_BYTES + 1 - len(kept)]

    def end(self) -> int:
        """Kill whatever is left, wait until it is dead, and return the shell's exit code."""
        leader = self._supervisor.leader
        if leader is None:
            return -1
        # The shell is reaped only afterwards, so the id cannot have passed to another process.
        for kill in (os.killpg, os.kill):
            with suppress(ProcessLookupError):
                kill(leader, signal.SIGKILL)
        code = -signal.SIGKILL.value
        with suppress(ChildProcessError):  # posix_spawn reaps a shell that failed to start.
            code = os.waitstatus_to_exitcode(os.waitpid(leader, 0)[1])
        while limits.alive(leader):
            time.sleep(0.001)
        return code if code >= 0 else 128 - code

    def output(self) -> tuple[str, str, bool]:
        """Standard output, standard error, and whether either was cut short."""
        for stream in self._output:
            self._read(stream)
        most = limits.OUTPUT_BYTES
        stdout, stderr = (kept[:most].decode(errors="replace") for kept in self._output.values())
        return stdout, stderr, any(len(kept) > most for kept in self._output.values())
