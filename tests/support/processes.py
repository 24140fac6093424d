"""Whether the processes whose ids are in a file have ended."""

import os
import time
from pathlib import Path


def is_running(pid):
    """A zombie, which nobody may be there to collect in a container, is not running."""
    try:
        os.kill(int(pid), 0)
        stat = Path(f"/proc/{pid}/stat")
        return not stat.exists() or stat.read_text().rpartition(") ")[2][0] != "Z"
    except (ProcessLookupError, FileNotFoundError):
        return False


def have_ended(pids):
    for _ in range(200):
        if not any(map(is_running, pids.read_text().split())):
            return True
        time.sleep(0.05)
    return False
