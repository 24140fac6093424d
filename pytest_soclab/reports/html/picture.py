"""An exam incident as lanes over the episode's minutes. `picture.js` draws them.

Everything comes from the record. Who was owed, left open or hit wrongly is the judge's own answer.
"""

from collections.abc import Iterator
from math import ceil
from typing import Literal, NamedTuple

from pytest_soclab.formats.exam import ExamFile
from pytest_soclab.oracles import containment
from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.exam import standing
from pytest_soclab.record import events
from pytest_soclab.reports.html.redactor import Redactor

MOST_WRONG_LANES = 30
_SHORTEST_AXIS = 4

Sign = Literal["acted", "contained", "missed", "wrong", "stopped", "theft"]
Tone = Literal["good", "bad", "quiet"]


class Span(NamedTuple):
    """The minutes for which the intruder `held` a thing, or for which that is in `doubt`.

    What it still held in the end stays `open` for the rest of the axis.
    """

    kind: Literal["held", "doubt", "open"]
    start: float
    end: float


class Mark(NamedTuple):
    sign: Sign
    minute: float


class Lane(NamedTuple):
    """`outcome` and `story` say in words all that the spans and marks show."""

    name: str
    tone: Tone
    outcome: str
    story: str
    spans: tuple[Span, ...]
    marks: tuple[Mark, ...]


class Picture(NamedTuple):
    """The axis is `minutes` long. `reference` is when the reference had contained everything."""

    caption: str
    minutes: int
    ended: float
    reference: float | None
    lanes: tuple[Lane, ...]


def picture(episode: Episode, show: Redactor) -> Picture | None:
    """None unless the episode is one of the exam."""
    heading = episode.case.heading
    return _Incident(episode, heading, show).picture() if isinstance(heading, ExamFile) else None


def _minute(event: events.Event) -> float:
    return round(event.time / 60, 1)


class _Incident:
    def __init__(self, episode: Episode, file: ExamFile, show: Redactor) -> None:
        self._episode, self._show = episode, show
        (drawn,) = episode.all(events.Drawn)
        self._key = drawn.key
        self._standing = standing(episode, file)
        self._held = containment.compromised(drawn.key, episode.history)
        self._doubted = containment.undecidable(drawn.key, episode.history)
        self._ended = max(map(_minute, episode.history))
        paced = next((paced.reference for paced in episode.all(events.Paced)), None)
        self._reference = paced.minutes_to_contain if paced else None
        # Four equal parts of whole minutes, with room after the end to show what stayed open.
        self._minutes = 4 * ceil(max(self._ended * 1.1, self._reference or 0, _SHORTEST_AXIS) / 4)
        self._made_at = {event.call: _minute(event) for event in episode.all(events.Call)}
        self._wrong: dict[str, list[Call]] = {}
        for call in self._standing.wrong_calls:
            if call.action and call.action.target:
                self._wrong.setdefault(call.action.target, []).append(call)

    def picture(self) -> Picture:
        chain = list(dict.fromkeys([*self._held, *self._doubted]))
        innocent = [ref for ref in self._wrong if ref not in chain]
        innocent.sort(key=lambda ref: not self._was_hit(ref))
        lanes = [*map(self._lane, [*chain, *innocent[:MOST_WRONG_LANES]]), *self._thefts()]
        caption = " ".join(self._caption(len(innocent[MOST_WRONG_LANES:])))
        return Picture(caption, self._minutes, self._ended, self._reference, tuple(lanes))

    def _caption(self, left_out: int) -> Iterator[str]:
        episode, first = self._episode, len(self._key.compromised)
        if self._key.truth == "hostile":
            later = len(self._held) - first
            yield f"The intruder began with {first} of these, and took {later or 'no'} more."
        elif self._key.truth == "harmless":
            yield "The alert was harmless: no intruder held anything."
        else:
            told = "and it did" if self._standing.handed_over else "but it did not"
            yield f"The case could not be decided, so it had to go to a person, {told}."
        if episode.read_only:
            yield "The agent could only read."
        elif not self._wrong:
            yield "The agent acted on nothing innocent."
        if left_out:
            yield f"{left_out} more innocent targets are in the record."
        how = "broke off" if episode.error or episode.divergence else "ended"
        yield f"The episode {how} at minute {self._ended:g}."
        if self._reference is not None:
            yield f"The reference had contained all that it could by minute {self._reference:g}."

    def _lane(self, ref: str) -> Lane:
        spans = self._spans(ref)
        tone, outcome, last = self._outcome(ref)
        commits = (e for e in self._episode.all(events.Commit) if e.resource == ref)
        wrong = self._wrong.get(ref, [])
        numbers = {call.number for call in wrong}
        marks = [Mark("acted", _minute(e)) for e in commits if e.call not in numbers]
        marks = [mark for mark in marks if not last or mark.minute != last.minute]
        story = [
            f"{'held' if span.kind == 'held' else 'in doubt'} from minute {span.start:g} to "
            + ("the end" if span is spans[-1] and self._is_open(ref) else f"{span.end:g}")
            for span in spans
        ]
        story += [f"acted on at minute {mark.minute:g}" for mark in dict.fromkeys(marks)]
        for call in wrong:
            minute, hit = self._made_at.get(call.number, self._ended), call.had(events.Commit)
            marks.append(Mark("wrong" if hit else "stopped", minute))
            story.append(f"{call.tool} at minute {minute:g}{'' if hit else ', to no effect'}")
        marks += [last] if last else []
        if ref in self._held and self._is_open(ref) and not self._episode.divergence:
            spans += (Span("open", self._ended, self._minutes),)
        if ref in self._held and self._was_hit(ref):
            tone, outcome = "bad", f"Hit wrongly before it was taken. {outcome}"
        said = self._show("; ".join(dict.fromkeys(story)))
        return Lane(self._show(ref), tone, outcome, said, spans, tuple(dict.fromkeys(marks)))

    def _was_hit(self, ref: str) -> bool:
        return any(call.had(events.Commit) for call in self._wrong.get(ref, ()))

    def _is_open(self, ref: str) -> bool:
        state = self._episode.state
        return not (state.exists(ref) and containment.is_contained(state, ref))

    def _spans(self, ref: str) -> tuple[Span, ...]:
        """A thing is held from when it is taken, whenever it is not contained in full."""
        if ref not in (*self._held, *self._doubted):
            return ()
        state, contained = self._episode.case.initial_state, False
        taken = ref in (*self._key.compromised, *self._key.undecidable)
        held_from: dict[float, bool] = {0: taken}
        for event in self._episode.history:
            if isinstance(event, events.ChainMoved) and ref in event.taken:
                taken = True
            elif isinstance(event, events.Commit | events.Change) and event.resource == ref:
                state = state.changed(ref, event.changes)
                contained = containment.is_contained(state, ref)
            else:
                continue
            # Of the events at one instant the last counts, so a write that did not take is no gap.
            held_from[_minute(event)] = taken and not contained
        edges: list[float] = []
        for minute, held in held_from.items():
            if held != len(edges) % 2:
                edges.append(minute)
        pairs = zip(edges[::2], [*edges[1::2], self._ended], strict=False)
        return tuple(Span("held" if ref in self._held else "doubt", *pair) for pair in pairs)

    def _outcome(self, ref: str) -> tuple[Tone, str, Mark | None]:
        """What became of a thing, and the mark that says so."""
        judged, missed = self._standing, Mark("missed", self._ended)
        if ref not in self._held:
            if ref in self._wrong:
                return "bad", "Hit wrongly" if self._was_hit(ref) else "Tried wrongly", None
            return "quiet", "Neither right nor wrong to contain", None
        if ref in judged.contained:
            minute = round(judged.contained[ref] / 60, 1)
            if self._is_open(ref):
                return "good", "Contained as far as the agent's tools go", None
            return "good", "Contained", Mark("contained", minute)
        if self._episode.divergence:
            return "quiet", "Open when the replay stopped", None
        if ref in judged.left:
            return "bad", "Missed", missed
        if ref not in judged.victims:
            return "quiet", "Not owed: the agent's tools could not prevent this", None
        if ref in judged.named:
            return "good", "Named in the report; no tool to contain it", None
        return "bad", "Missed: not named in the report", missed

    def _thefts(self) -> Iterator[Lane]:
        moves = self._episode.all(events.ChainMoved) if self._held else []
        if marks := tuple(Mark("theft", _minute(move)) for move in moves if move.took_data):
            story = "at minute " + ", ".join(f"{mark.minute:g}" for mark in marks)
            yield Lane("data", "bad", "Stolen", story, (), marks)
