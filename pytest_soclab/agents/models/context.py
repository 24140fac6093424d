"""Notices a server that drops part of the conversation in silence, from its counts of input tokens.

A conversation only grows, so each count must be above the last by what was added in between. Only
the model's reasoning may fall out again. Counts that cannot be of the whole prompt prove nothing.
"""

from dataclasses import dataclass

_SMALLEST_CONTEXT = 2000
_CONTEXT_STEP = 1024


@dataclass
class ContextWatch:
    _server: object = None
    _first: int = 0
    _floor: int = 0
    _reasoning: int = 0
    _most_added: int = 0
    _counts_vary: bool = False
    _trusted: bool = True

    def sent(self, text: str) -> None:
        """A text takes at least a token for two words, and at most one for two bytes."""
        self._floor += len(text.split()) // 2
        self._most_added += len(text.encode()) // 2

    def was_cut(self, server: object, read: int, written: int, *, reasoned: bool) -> bool:
        """Take in the counts of a turn. Behind a router, each `server` counts in its own way."""
        if server != self._server:
            self._server, self._first, self._floor, self._counts_vary = server, read, 0, False
        self._counts_vary |= read != self._first
        # A server that cuts still keeps the tools. One that reports less leaves its cache out.
        self._trusted &= read >= self._first / 2
        could_be_only_the_new_part = read <= self._most_added
        # A count that never moves is made up, unless it is the size of a context.
        is_real = self._counts_vary or (read + 8) % _CONTEXT_STEP <= 16
        cut = _SMALLEST_CONTEXT <= read < self._floor and not could_be_only_the_new_part
        self._floor = max(self._floor, read - self._reasoning)
        self._reasoning += written if reasoned else 0
        self._most_added = written
        return cut and is_real and self._trusted
