"""A temporary folder, and the only way to run a command in it."""

import math
import os
import sys
import tempfile
import threading
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Self

from pytest_soclab.errors import SoclabError
from pytest_soclab.sandbox import landlock, limits, process, syscalls, tree
from pytest_soclab.sandbox.grants import Grants, in_workspace, placeholders, rules
from pytest_soclab.sandbox.process import Outcome


class Workspace:
    """Files for commands to work on, given by relative path."""

    def __init__(self, files: Mapping[str, bytes], executable: Collection[str] = ()) -> None:
        if missing := sorted(set(executable) - set(files)):
            raise SoclabError(f"workspace file {missing[0]!r}: marked executable, but not given")
        self.root = Path(tempfile.mkdtemp()).resolve()
        self._closed = False
        # Paths are checked and then used, which is sound only while no command is running.
        self._idle = threading.Lock()
        try:
            for name, content in files.items():
                self._add(name, content, 0o755 if name in executable else 0o644)
        except BaseException:
            self.close()
            raise

    def _add(self, name: str, content: bytes, mode: int) -> None:
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise SoclabError(f"workspace file {name!r}: the path must stay inside the workspace")
        path = self.root / relative
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(mode)
        except (OSError, ValueError) as error:
            raise SoclabError(f"workspace file {name!r}: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Remove the folder, whatever commands did to it."""
        with self._idle:
            if not self._closed:
                self._closed = True
                tree.remove(self.root)

    def _require_open(self) -> None:
        if self._closed:
            raise SoclabError("the workspace is closed")

    def snapshot(self) -> dict[str, bytes]:
        """The content of every regular file. Raises SoclabError if the workspace is too large."""
        with self._idle:
            self._require_open()
            found = tree.files(self.root, unlock=True)
            return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in found}

    def run(self, command: str, grants: Grants, *, seconds: float = 20) -> Outcome:
        """Run a shell command at the root. Raises SoclabError where it cannot be confined."""
        if not 0 < seconds < math.inf:
            raise SoclabError(f"a command's time limit must be above 0 and finite, not {seconds}")
        if reason := unavailable():
            raise SoclabError(f"commands cannot be confined: {reason}")
        try:
            return self._run(command, grants, seconds)
        except OSError as error:
            raise SoclabError(f"the command could not be run confined: {error}") from None

    def _run(self, command: str, grants: Grants, seconds: float) -> Outcome:
        text = command.encode(errors="replace")
        if b"\0" in text or len(text) > limits.COMMAND_BYTES:
            cause = f"a command has no NUL and at most {limits.COMMAND_BYTES} bytes\n"
            return Outcome(126, "", cause, timed_out=False, truncated=False)
        with self._idle:
            self._require_open()
            writable = in_workspace(grants.write, self.root)
            with placeholders(writable, self.root):
                return process.run(text, self.root, rules(grants, self.root), writable, seconds)


@cache
def unavailable() -> str | None:
    """Why this machine cannot confine commands, or None when it can."""
    if sys.platform != "linux":
        return "Landlock needs Linux"
    if syscalls.MACHINE not in syscalls.AUDIT_ARCH or sys.maxsize < 2**32:
        return "the system call filter needs a 64-bit Python on x86_64 or aarch64"
    if (version := landlock.abi()) < landlock.OLDEST_ABI:
        has = f"version {version}" if version else "none, or it is switched off or blocked"
        return f"Landlock version {landlock.OLDEST_ABI} (Linux 6.2) is needed; the kernel has {has}"
    try:
        return _probe()
    except OSError as error:
        return f"a confined command could not be started: {error}"


def _probe() -> str | None:
    with Workspace({"in": b"in\n"}) as inside, Workspace({"out": b"out\n"}) as outside:
        mode = (outside.root / "out").stat().st_mode
        script = f"cd '{outside.root}'; cat out; chmod 0 out; kill -0 {os.getpid()} && echo out"
        command = f"chmod 600 in && cat in; python3 -c 'import json; print(1)'; {script}"
        outcome = inside._run(command, Grants.everything(inside), 60)
        if "out" in outcome.stdout or (outside.root / "out").stat().st_mode != mode:
            return "the kernel accepted the confinement but did not enforce it"
        if outcome.stdout != "in\n1\n":
            cause = outcome.stderr.partition("\n")[0]
            return f"the shell tools or Python do not work when confined: {cause}"
    return None
