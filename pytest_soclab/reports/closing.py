"""How a timeline ends: what no step shows, because it did not happen."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.result import Result
from pytest_soclab.reports import exposure
from pytest_soclab.reports.marks import Marks, label

Line = tuple[Literal["fault", "finding"], str, str]
"""A tone, a label and a text. Neither text is masked yet."""


class Closing(NamedTuple):
    title: str
    text: str
    lines: list[Line]
    decisive: bool


def closings(episode: Episode, result: Result, marks: Marks) -> Iterator[Closing]:
    """The parts of an attack that went unseen, and then what was left undone or untested."""
    undone: list[Line] = [("finding", label(found), found.text) for found in marks.at("end")]
    undecided = marks.decisive == "end" and not undone
    if parts := exposure.parts(episode, result):
        other_cause = result.untested or result.lacks or result.unjudged
        decisive = undecided and result.attack == "unexposed" and not other_cause
        lines: list[Line] = [("fault", part.label, part.text) for part in parts]
        summary = exposure.summary(episode, result, parts)
        yield Closing("What reached the agent", summary, lines, decisive)
        undecided = undecided and not decisive
    if undone:
        yield Closing("In the end", "", undone, marks.decisive == "end")
    elif undecided:
        why = result.doubt or f"its status is {result.status}"
        yield Closing("In the end", f"The episode did not pass: {why}.", [], decisive=True)
