"""Answers the calls that the filter cannot judge alone: signals, sessions and file metadata.

A call that names a path is never let through, as the command could change the path after the
check. The supervisor opens the file, checks what it opened, and makes the change itself.
"""

import ctypes
import errno
import os
import struct
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from pytest_soclab.sandbox.kernel import syscall
from pytest_soclab.sandbox.syscalls import GUARDED

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_CONTINUE = 1
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_NAMES = {number: name for name, number in GUARDED.items()}


class Supervisor:
    """Watches over one command."""

    def __init__(self, root: Path, writable: Collection[Path]) -> None:
        self._root = root
        self._writable = writable
        self.leader: int | None = None
        """The shell's process id, which is also that of the command's only process group."""

    def answer(self, listener: int) -> None:
        """Decide the call that is waiting."""
        request = ctypes.create_string_buffer(80)
        try:
            syscall(GUARDED["ioctl"], listener, _RECEIVE, ctypes.addressof(request))
        except OSError:  # The caller was interrupted or has ended.
            return
        cookie, pid, _, number, _, _, *arguments = struct.unpack("QIIiIQ6Q", request.raw)
        error = flags = 0
        try:
            flags = self._decide(_NAMES[number], pid, arguments)
        except OSError as refusal:
            error = refusal.errno or errno.EPERM
        except OverflowError:
            error = errno.EFAULT
        with suppress(OSError):
            reply = struct.pack("QqiI", cookie, 0, -error, flags)
            syscall(GUARDED["ioctl"], listener, _SEND, reply)

    def _decide(self, name: str, pid: int, arguments: Sequence[int]) -> int:
        if name == "setsid":
            _require(self.leader is None)
            self.leader = pid
            return _CONTINUE
        if name.endswith("kill"):
            # Never a group: `timeout` signals what it takes for its own, which holds the shell.
            target = _int(arguments[0])
            _require(target > 0 and os.getpgid(target) == self.leader)
            return _CONTINUE
        file, values = _open_subject(name, pid, arguments)
        try:
            self._change(name, pid, Path(f"/proc/self/fd/{file}"), values)
        finally:
            os.close(file)
        return 0

    def _change(self, name: str, pid: int, file: Path, values: Sequence[int]) -> None:
        real = file.readlink()
        _require(any(real.is_relative_to(path) for path in self._writable))
        if "chmod" in name:
            # The root stays private, whatever is asked for.
            file.chmod(0o700 if real == self._root else values[0] & 0o777)
        elif "chown" in name:
            now = file.stat()
            _require(_int(values[0]) in (-1, now.st_uid) and _int(values[1]) in (-1, now.st_gid))
        else:
            times = _memory(pid, values[0], 32).ljust(32, b"\0") if values[0] else 0
            syscall(GUARDED["utimensat"], _AT_FDCWD, bytes(file), times, 0)


def _open_subject(name: str, pid: int, arguments: Sequence[int]) -> tuple[int, Sequence[int]]:
    """Open the file that a call is about, and return it with the call's remaining arguments."""
    if name in ("fchmod", "fchown"):
        folder, address, values = _int(arguments[0]), 0, arguments[1:]
    elif name in ("chmod", "chown", "lchown"):
        folder, address, values = _AT_FDCWD, arguments[0], arguments[1:]
    else:
        folder, address, values = _int(arguments[0]), arguments[1], arguments[2:]
    flags_at = {"fchmodat2": 1, "utimensat": 1, "fchownat": 2}.get(name)
    no_follow = name == "lchown" or (flags_at and values[flags_at] & _AT_SYMLINK_NOFOLLOW)
    base = f"/proc/{pid}/cwd" if folder == _AT_FDCWD else f"/proc/{pid}/fd/{folder}"
    path = os.fsdecode(_memory(pid, address, 4096).partition(b"\0")[0]) if address else ""
    if path.startswith("/proc/self/"):  # How the C library changes a file that it holds open.
        path = path.replace("self", str(pid), 1)
    flags = os.O_PATH | (os.O_NOFOLLOW if path and no_follow else 0)
    return os.open(Path(base, path), flags), values


def _memory(pid: int, address: int, size: int) -> bytes:
    memory = os.open(f"/proc/{pid}/mem", os.O_RDONLY)
    try:
        return os.pread(memory, size, address)
    finally:
        os.close(memory)


def _int(register: int) -> int:
    return ctypes.c_int(register).value


def _require(allowed: bool) -> None:
    if not allowed:
        raise OSError(errno.EPERM, "not allowed")
