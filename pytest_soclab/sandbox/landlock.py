"""Landlock rulesets: which files a command may open. Whatever no rule names is denied."""

import os
import stat
import struct
from collections.abc import Mapping

from pytest_soclab.sandbox.kernel import syscall

OLDEST_ABI = 3
"""Older versions of Landlock let a command truncate any file."""

EXECUTE, _WRITE_FILE, READ, LIST = 1, 2, 4, 8
_MAKE_DEVICE_OR_SOCKET = 1 << 6 | 1 << 9 | 1 << 11
_TRUNCATE = 1 << 14
_HANDLED = (1 << 15) - 1
_ON_A_FILE = EXECUTE | _WRITE_FILE | READ | _TRUNCATE
WRITE = _HANDLED & ~(EXECUTE | READ | LIST | _MAKE_DEVICE_OR_SOCKET)

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446


def abi() -> int:
    """The kernel's version of Landlock, or 0 where it has none."""
    try:
        return syscall(_CREATE_RULESET, 0, 0, 1)
    except OSError:
        return 0


def ruleset(rules: Mapping[str, int]) -> int:
    """A descriptor that holds these rights. A path that is missing, or a link, gets none."""
    version = abi()
    # The system call filter denies these too; a newer kernel adds a second fence.
    tcp, signals_and_abstract_sockets = (3 if version >= 4 else 0), (3 if version >= 6 else 0)
    handled = struct.pack("QQQ", _HANDLED, tcp, signals_and_abstract_sockets)
    result = syscall(_CREATE_RULESET, handled, len(handled), 0)
    try:
        for path, rights in rules.items():
            _add(result, path, rights)
    except BaseException:
        os.close(result)
        raise
    return result


def _add(ruleset: int, path: str, rights: int) -> None:
    try:
        target = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except OSError:
        return
    try:
        mode = os.fstat(target).st_mode
        if not stat.S_ISDIR(mode):
            rights &= _ON_A_FILE
        if rights and not stat.S_ISLNK(mode):
            syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, target), 0)
    finally:
        os.close(target)


def restrict(ruleset: int) -> None:
    """Confine the calling thread and every process that it starts. This cannot be undone."""
    syscall(_RESTRICT_SELF, ruleset, 0)
