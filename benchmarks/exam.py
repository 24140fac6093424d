"""Times the exam's generator. As a pytest plugin, it notes each xdist worker's peak memory."""

import json
import os
import resource
import sys
import time
from pathlib import Path

from pytest_soclab.lab.lab import Lab
from pytest_soclab.telemetry.store import close_store
from pytest_soclab.tracks.suites import SUITES


def generate() -> dict[str, float]:
    """One variant of each file. Twins share most of their events, and would flatter the rate."""
    loader = Lab().loader
    events, seconds = 0, 0.0
    for path in SUITES["exam"].files():
        file = loader.load(path)
        began = time.process_time()
        incident = file.for_trial(1, 0).incident
        seconds += time.process_time() - began
        events += sum(map(len, incident.rows.values()))
    return {"events": events, "seconds": seconds}


def pytest_sessionfinish() -> None:
    if worker := os.environ.get("PYTEST_XDIST_WORKER"):
        close_store()  # A child's memory is counted only once it has ended.
        both = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        peak = sum(resource.getrusage(who).ru_maxrss for who in both)
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        Path(f"{worker}.megabytes").write_text(str(megabytes))


if __name__ == "__main__":
    print(json.dumps(generate()))
