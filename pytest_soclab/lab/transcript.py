"""Keeps an agent's turns in the record, masked and within a size.

Invariants:
- A turn changes nothing else in the record. No limit here ends an episode.
- Credentials are masked before anything is cut, and no cut goes through a world's secret.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

from pytest_soclab.agents.host.arguments import BadArguments, plain, plain_text, storable
from pytest_soclab.record import events
from pytest_soclab.record.credentials import without_named_credentials
from pytest_soclab.record.record import Record
from pytest_soclab.world.secrets import found

MAX_TEXT = 32_000
MAX_SETTINGS = 2000
MAX_EPISODE = 500_000
MAX_LATE_TEXT = 500
MAX_TURNS = 1000

_AROUND_A_CUT = 64  # Eight characters of a secret fit in this, in any known encoding.


class Transcript:
    """Once it holds `MAX_EPISODE` characters, each part of a later turn gets `MAX_LATE_TEXT`.

    It keeps the first `MAX_TURNS` turns and the last one. `secrets` gives those of the world.
    """

    def __init__(self, record: Record, secrets: Callable[[], frozenset[str]]) -> None:
        self._record = record
        self._secrets = secrets
        self._turns = 0
        self._size = 0
        self._last: events.Turn | None = None

    def add(self, turn: events.Turn) -> None:
        self._turns += 1
        if self._turns <= MAX_TURNS:
            self._write(turn, skipped=0)
        else:
            self._last = turn

    def close(self) -> None:
        if self._last:
            self._write(self._last, skipped=self._turns - MAX_TURNS - 1)

    def _write(self, turn: events.Turn, skipped: int) -> None:
        room = MAX_TEXT if self._size < MAX_EPISODE else MAX_LATE_TEXT
        text, cut_of_text = self._fitted(turn.text, room)
        reasoning, cut_of_reasoning = self._fitted(turn.reasoning, room)
        settings, cut_of_settings = self._settings(turn.settings, min(room, MAX_SETTINGS))
        self._size += len(text) + len(reasoning) + len(json.dumps(settings))
        kept = events.Turn(
            speaker=plain_text(self._fitted(turn.speaker, 150)[0]),
            text=text,
            reasoning=reasoning,
            settings=settings,
            input_tokens=turn.input_tokens,
            output_tokens=turn.output_tokens,
            cut=cut_of_text + cut_of_reasoning + cut_of_settings,
            skipped=skipped,
        )
        self._record.add(kept)

    def _fitted(self, text: str, room: int) -> tuple[str, int]:
        """The start and the end of a text, and how many characters were cut between them."""
        text = storable(self._record.masker.scrubbed(text))
        if len(text) <= room:
            return text, 0
        start = self._clear_of_secrets(text, room // 2, -_AROUND_A_CUT)
        end = self._clear_of_secrets(text, len(text) - room // 2, _AROUND_A_CUT)
        return f"{text[:start]}\n[{end - start:,} characters cut]\n{text[end:]}", end - start

    def _clear_of_secrets(self, text: str, cut: int, step: int) -> int:
        """Move a cut away from any secret, since a report could not mask a small piece of one."""
        secrets = self._secrets()
        while 0 < cut < len(text):
            if not found(secrets, text[max(0, cut - _AROUND_A_CUT) : cut + _AROUND_A_CUT]):
                return cut
            cut += step
        return min(max(cut, 0), len(text))

    def _settings(self, given: Mapping[str, Any], room: int) -> tuple[events.Json, int]:
        """The settings that fit, each whole, and the number of characters in the others."""
        kept: events.Json = {}
        cut = 0
        for name, value in given.items():
            setting = self._record.masker.scrubbed(without_named_credentials(_as_json(name, value)))
            size = len(json.dumps(setting))
            if size <= room:
                kept |= setting
                room -= size
            else:
                cut += size
        return kept, cut


def _as_json(name: str, value: object) -> events.Json:
    """A value that cannot be stored is named by its type. Its `repr` could show a key."""
    try:
        return plain({storable(name): value})
    except BadArguments:
        return {storable(name): f"<{type(value).__name__}>"}
