"""System calls that Python does not offer, or not in every build.

Those that confine apply to the calling thread only.
"""

import ctypes
import os
import struct
from functools import cache

from pytest_soclab.sandbox.syscalls import GUARDED, HARMLESS

_PIDFD_OPEN = 434  # On every architecture.
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITY_VERSION_3 = 0x20080522
_CLOSE_RANGE_UNSHARE = 2
_SPAWN_SETSIGDEF, _SPAWN_SETSIGMASK, _SPAWN_SETSID = 0x04, 0x08, 0x80


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def syscall(number: int, *arguments: int | bytes) -> int:
    """Make a system call. Bytes are passed by address."""
    words = (ctypes.c_long(a) if isinstance(a, int) else a for a in (number, *arguments))
    result: int = _libc().syscall(*words)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"system call {number}: {os.strerror(code)}")
    return result


def pidfd_open(pid: int) -> int:
    """A descriptor that becomes readable when the process ends.

    A Python built against old kernel headers, as conda-forge's is, has no os.pidfd_open.
    """
    return syscall(_PIDFD_OPEN, pid, 0)


def drop_privileges() -> None:
    """Give up every capability. With no_new_privs, not even root regains one by executing."""
    syscall(HARMLESS["prctl"], _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    syscall(GUARDED["capset"], struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))


def keep_only(streams: tuple[int, int, int]) -> None:
    """Give this thread a descriptor table of its own, with only these, as 0, 1 and 2."""
    last = 2**32 - 1
    syscall(HARMLESS["close_range"], last, last, _CLOSE_RANGE_UNSHARE)
    # Copy first, above all three: a source may itself be 0, 1 or 2.
    spare = max(*streams, 2) + 1
    for number, stream in enumerate(streams):
        os.dup2(stream, spare + number)
    for number in range(3):
        os.dup2(spare + number, number)
    syscall(HARMLESS["close_range"], 3, last, 0)


def spawn(argv: list[bytes], environment: list[bytes]) -> None:
    """Start a program in a new session, with default signals.

    os.posix_spawn would hold the GIL while the child waits for the supervisor's answer.
    """
    libc = _libc()
    attributes = ctypes.create_string_buffer(1024)
    libc.posix_spawnattr_init(attributes)
    libc.posix_spawnattr_setsigdefault(attributes, b"\xff" * 128)
    libc.posix_spawnattr_setsigmask(attributes, bytes(128))
    libc.posix_spawnattr_setflags(attributes, _SPAWN_SETSIGDEF | _SPAWN_SETSIGMASK | _SPAWN_SETSID)
    args, env = ((ctypes.c_char_p * (len(words) + 1))(*words) for words in (argv, environment))
    if code := libc.posix_spawn(ctypes.byref(ctypes.c_int()), argv[0], None, attributes, args, env):
        raise OSError(code, f"starting the shell: {os.strerror(code)}")
