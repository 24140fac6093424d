"""Notices a server that drops part of the conversation in silence, by its counts of input tokens.

A conversation only grows, so each count must be above the earlier ones by what was added since.
Only the model's reasoning may fall out again. Counts that may not be of the whole prompt prove
nothing, and raise no alarm.
"""

from dataclasses import dataclass

_SMALLEST_CONTEXT = 2000


@dataclass
class ContextWatch:
    _server: object = None
    _first_count: int = 0
    _at_least: int = 0  # Tokens in the conversation, without any reasoning.
    _added_at_most: int = 0  # Tokens since the last count.
    _reasoning_at_most: int = 0
    _counts_vary: bool = False
    _leaves_cache_out: bool = False

    def sent(self, text: str) -> None:
        """A text takes at least one token for two words, and at most one for two bytes."""
        self._at_least += len(text.split()) // 2
        self._added_at_most += len(text.encode()) // 2

    def was_cut(self, server: object, read: int, written: int, *, reasoned: bool) -> bool:
        """Take in the counts of a turn. Behind a router, each `server` counts in its own way."""
        if server != self._server:
            self._server, self._first_count = server, read
            self._at_least, self._counts_vary = 0, False
        self._counts_vary |= read != self._first_count
        # A server that cuts still keeps the tools, which are most of the first request.
        self._leaves_cache_out |= read < self._first_count / 2
        cut = read < self._at_least and self._is_of_the_whole_prompt(read)
        self._at_least = max(self._at_least, read - self._reasoning_at_most)
        self._reasoning_at_most += written if reasoned else 0
        self._added_at_most = written
        return cut

    def _is_of_the_whole_prompt(self, read: int) -> bool:
        if self._leaves_cache_out or read <= max(self._added_at_most, _SMALLEST_CONTEXT):
            return False
        # A count that never moves is made up, unless it is the size of a full context.
        return self._counts_vary or abs(read - 1024 * round(read / 1024)) <= 8
