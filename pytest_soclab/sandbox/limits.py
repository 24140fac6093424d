"""How much a command may use. The kernel bounds each process; the totals are sampled."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pytest_soclab.sandbox import tree

COMMAND_BYTES = 100_000
OUTPUT_BYTES = 64 * 2**10
MEMORY_BYTES = 2**30
FILE_BYTES = 16 * 2**20
TASKS = 64

_STATE, _THREADS, _RESIDENT_PAGES = 0, 17, 21


def impose(pid: int, seconds: float) -> None:
    """Set the limits that each process of the command inherits."""
    import resource  # Not on every platform that imports this package.

    tasks_now = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    for kind, most in (
        (resource.RLIMIT_AS, MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, FILE_BYTES),
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CPU, math.ceil(seconds) * TASKS),
        (resource.RLIMIT_NPROC, tasks_now + 16 * TASKS),  # Counts all of the user's tasks.
    ):
        hard = resource.getrlimit(kind)[1]
        limit = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.prlimit(pid, kind, (limit, limit))


def _members(group: int) -> Iterator[list[bytes]]:
    for name in os.listdir("/proc"):  # noqa: PTH208 (paths cost more than the scan itself)
        with suppress(OSError):
            if name.isdigit() and os.getpgid(int(name)) == group:
                yield Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()


def alive(group: int) -> bool:
    """Whether any process of the group can still act."""
    return any(m[_STATE] not in b"ZX" or int(m[_THREADS]) > 1 for m in _members(group))


def exceeded(group: int, root: Path) -> str | None:
    """The limit on totals that the command is over, if any."""
    tasks = pages = 0
    for member in _members(group):
        tasks += int(member[_THREADS])
        pages += int(member[_RESIDENT_PAGES])
        if tasks > TASKS:
            return f"more than {TASKS} processes and threads"
    if pages * os.sysconf("SC_PAGE_SIZE") > MEMORY_BYTES:
        return f"more than {MEMORY_BYTES >> 20} MiB of memory"
    try:
        tree.files(root, unlock=False)
    except tree.Unreadable as error:
        return str(error)
    return None
