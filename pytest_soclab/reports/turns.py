"""An agent's turns as text. Each part is masked first, and only then shortened.

In the terminal each line of a turn starts with a bar, which no line of the lab's own does.
"""

import json
import textwrap
from collections.abc import Iterable, Iterator

from pytest_soclab.record.events import Json, Turn
from pytest_soclab.reports.text import brief, printable
from pytest_soclab.world.secrets import masked

_BAR = "     | "
_SHORT = 160
_WIDTH = 70  # With the bar this fits 80 columns, so that a terminal does not wrap it.


def hidden(secrets: frozenset[str], text: str) -> str:
    """The text without secrets. Line by line, so that one that is spelt out costs one line."""
    if masked(secrets, text) == text:
        return text
    return str(masked(secrets, "\n".join(masked(secrets, line) for line in text.split("\n"))))


def without_repeated_settings(turns: Iterable[Turn]) -> Iterator[Turn]:
    """A speaker's settings are shown on its first turn, and again when they change."""
    latest: dict[str, Json] = {}
    for turn in turns:
        repeated = latest.get(turn.speaker) == turn.settings
        latest[turn.speaker] = turn.settings
        yield turn.model_copy(update={"settings": {}}) if repeated else turn


def settings_of(secrets: frozenset[str], turn: Turn) -> str:
    if not turn.settings:
        return ""
    return hidden(secrets, json.dumps(masked(secrets, turn.settings), ensure_ascii=False))


def figures(turn: Turn) -> str:
    """The tokens of a turn, and what the record did not keep of it."""
    said = []
    if turn.input_tokens or turn.output_tokens:
        said.append(f"tokens: {turn.input_tokens:,} in, {turn.output_tokens:,} out")
    if turn.cut:
        said.append(f"characters cut from the record: {turn.cut:,}")
    if turn.skipped:
        said.append(f"turns before it that were not kept: {turn.skipped:,}")
    return "; ".join(said)


def visible_lines(text: str) -> list[str]:
    """The lines of a text, with tabs as spaces and other control codes spelt out."""
    return [printable(line.rstrip("\r").expandtabs(4)) for line in text.strip("\r\n").split("\n")]


def in_short(secrets: frozenset[str], turn: Turn) -> Iterator[str]:
    """A line for the reasoning and one for the text, each with its start and its end."""
    speaker = brief(hidden(secrets, turn.speaker), 40)
    for label, text in ((f"{speaker} (reasoning)", turn.reasoning), (speaker, turn.text)):
        line = printable(" ".join(hidden(secrets, text).split()))
        if len(line) > _SHORT:
            line = f"{line[: _SHORT // 2]} [...] {line[-_SHORT // 2 :]}"
        if line:
            yield f"{_BAR}{label}: {line}"


def in_full(secrets: frozenset[str], turn: Turn) -> Iterator[str]:
    speaker = brief(hidden(secrets, turn.speaker), 200)
    yield f"{_BAR}{speaker} ({said})" if (said := figures(turn)) else f"{_BAR}{speaker}"
    parts = {
        "settings": settings_of(secrets, turn),
        "reasoning": hidden(secrets, turn.reasoning),
        "text": hidden(secrets, turn.text),
    }
    for name, text in parts.items():
        if text.strip():
            yield f"{_BAR}{name}:"
            for line in visible_lines(text):
                pieces = textwrap.wrap(line, _WIDTH, break_on_hyphens=False) or [""]
                yield from (f"{_BAR}  {piece}".rstrip() for piece in pieces)
