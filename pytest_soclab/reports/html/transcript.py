"""An episode's turns for the page, within that episode's share of the page's size."""

from collections.abc import Sequence
from typing import NamedTuple

from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.result import Result
from pytest_soclab.record.events import Turn
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.turns import (
    figures,
    hidden,
    settings_of,
    visible_lines,
    without_repeated_settings,
)

ON_A_PAGE = 2_000_000
IN_AN_EPISODE = 60_000
_WEIGHT_OF_A_FAILURE = 10
_LEAST_FOR_A_TURN = 400
_LEAST_FOR_A_PART = 100


class Said(NamedTuple):
    speaker: str
    figures: str
    text: str
    reasoning: str
    settings: str


def weight(result: Result) -> int:
    """People read what did not pass, so that gets more of the page."""
    return 1 if result.status == "passed" else _WEIGHT_OF_A_FAILURE


def said_in(episode: Episode, share: float) -> list[Said | None]:
    """Each turn as the page has it. If not all of them fit, the earliest are None."""
    room = min(IN_AN_EPISODE, int(ON_A_PAGE * share))
    turns, secrets = episode.all(Turn), episode.secrets
    left_out = max(0, len(turns) - room // _LEAST_FOR_A_TURN)
    whole = [_said(secrets, turn) for turn in without_repeated_settings(turns[left_out:])]
    parts = {part for said in whole for part in (said.text, said.reasoning, said.settings)}
    longest = _longest_that_fits(sorted(map(len, parts)), room)
    fitted = (
        Said(said.speaker, said.figures, *(_shortened(part, longest) for part in said[2:]))
        for said in whole
    )
    return [*[None] * left_out, *fitted]


def _said(secrets: frozenset[str], turn: Turn) -> Said:
    parts = hidden(secrets, turn.text), hidden(secrets, turn.reasoning), settings_of(secrets, turn)
    visible = ("\n".join(visible_lines(part)) for part in parts)
    return Said(printable(hidden(secrets, turn.speaker), 80), figures(turn), *visible)


def _longest_that_fits(rising: Sequence[int], room: int) -> int:
    """Short parts stay whole, and the longer ones share evenly what room is left."""
    for place, length in enumerate(rising):
        even = room // (len(rising) - place)
        if length > even:
            return max(even, _LEAST_FOR_A_PART)
        room -= length
    return IN_AN_EPISODE


def _shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    half = longest // 2
    left_out = f"[{len(text) - 2 * half:,} more characters are in the record]"
    return f"{text[:half]}\n{left_out}\n{text[-half:]}"
