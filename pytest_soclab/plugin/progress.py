"""Says how far a long run has come, and how long it may still take."""

import time
from collections.abc import Callable

FIRST_SECONDS = 15
EVERY_SECONDS = 60


class Progress:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._began = self._due = 0.0
        self._total = self._done = self._worked = 0

    def begin(self, total: int) -> None:
        self._total, self._began = total, self._clock()
        self._due = self._began + FIRST_SECONDS

    def step(self, *, worked: bool, tokens: int) -> str | None:
        """Count an episode, and return a line if one is due. Only `worked` ones set the pace."""
        self._done += 1
        self._worked += worked
        now, left = self._clock(), self._total - self._done
        if now < self._due or left <= 0 or not self._worked:
            return None
        self._due = now + EVERY_SECONDS
        spent = now - self._began
        return (
            f"soclab: {self._done} of {self._total} episodes in {_span(spent)}"
            + (f", {tokens:,} tokens" if tokens else "")
            + f"; about {_span(spent / self._worked * left)} to go"
        )


def _span(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
