"""The system call filter: an allow list that closes what Landlock leaves open.

A call that is not listed fails with ENOSYS, so one that a later kernel adds is denied too.
"""

import ctypes
import errno
import struct
from collections.abc import Iterable
from functools import cache

from pytest_soclab.sandbox.kernel import syscall
from pytest_soclab.sandbox.syscalls import AUDIT_ARCH, GUARDED, HARMLESS, MACHINE

# Forks are not among these: a signal interrupts a call that waits for the supervisor, and dash
# gives up when SIGCHLD interrupts a fork.
_SUPERVISED = ("setsid", "kill", "tkill", "tgkill", "utimensat")

_ALLOW, _ASK, _ERRNO, _KILL = 0x7FFF0000, 0x7FC00000, 0x00050000, 0x80000000
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8

_NAMESPACES_OR_PARENT = 0x7E028000
# Duplicate, flags, locks and pipe size. Not F_SETOWN or leases, which signal or stall others.
_FCNTLS = (*range(8), 1030, 1032)
# FIONREAD, FIONBIO, FIONCLEX and FIOCLEX. Others can change a file that is only open to read.
_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)


def _op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _only(argument: int, values: Iterable[int], otherwise: int) -> list[bytes]:
    body = [_op(_LOAD, _ARGUMENTS + 8 * argument)]
    for value in values:
        body += [_op(_IF_EQUAL, value, 0, 1), _op(_RETURN, _ALLOW)]
    return [*body, _op(_RETURN, _ERRNO | otherwise)]


def _rule(name: str) -> list[bytes]:
    deny = _op(_RETURN, _ERRNO | errno.EPERM)
    if name in HARMLESS:
        return [_op(_RETURN, _ALLOW)]
    if name in _SUPERVISED or "chmod" in name or "chown" in name:
        return [_op(_RETURN, _ASK)]
    if name.endswith("xattr"):
        return [_op(_RETURN, _ERRNO | errno.ENOTSUP)]
    match name:
        case "clone":
            test = _op(_IF_ANY_BIT, _NAMESPACES_OR_PARENT, 0, 1)
            return [_op(_LOAD, _ARGUMENTS), test, deny, _op(_RETURN, _ALLOW)]
        case "fcntl":
            return _only(1, _FCNTLS, errno.EINVAL)
        case "ioctl":
            return _only(1, _IOCTLS, errno.ENOTTY)
        case "prlimit64":
            return _only(0, [0], errno.EPERM)
    return [deny]


@cache
def _program() -> bytes:
    ops = [_op(_LOAD, _ARCH), _op(_IF_EQUAL, AUDIT_ARCH[MACHINE], 1, 0), _op(_RETURN, _KILL)]
    ops.append(_op(_LOAD, _NUMBER))
    for name, number in (HARMLESS | GUARDED).items():
        rule = _rule(name)
        ops += [_op(_IF_EQUAL, number, 0, len(rule)), *rule]
    return b"".join([*ops, _op(_RETURN, _ERRNO | errno.ENOSYS)])


def restrict() -> int:
    """Apply the filter to this thread, and return the descriptor on which supervised calls wait."""
    program = ctypes.create_string_buffer(_program())
    header = struct.pack("HP", len(_program()) // 8, ctypes.addressof(program))
    return syscall(GUARDED["seccomp"], _SET_MODE_FILTER, _NEW_LISTENER, header)
