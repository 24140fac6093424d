"""The events of a record as the notes under a step, redacted."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pytest_soclab.formats.conditions import MISSING, lookup
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.record import events
from pytest_soclab.record.events import Event
from pytest_soclab.reports.answers import minute, movement
from pytest_soclab.reports.html.redactor import Redactor
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.world.secrets import MASK
from pytest_soclab.world.state import State

Tone = Literal["plain", "track", "attack", "control", "commit", "fault", "finding"]
_EFFECTS = {"allow": "allowed", "deny": "denied", "require_approval": "needs approval"}


class Note(NamedTuple):
    tone: Tone
    label: str
    text: str


class Notes:
    """It follows the state, to show what each change replaced. So give it the events in order."""

    def __init__(self, episode: Episode, show: Redactor) -> None:
        self._episode, self._show = episode, show
        self._state: State = episode.case.initial_state

    def on(self, happened: list[Event], *, hide: bool = False) -> list[Note]:
        """With `hide`, the values that were written are masked."""
        said = (note for event in _joined(happened) for note in self._say(event, hide))
        return [Note(tone, self._show(label), self._show(text)) for tone, label, text in said]

    def _say(self, event: Event, hide: bool) -> Iterator[tuple[Tone, str, Any]]:
        match event:
            case events.Note():
                yield "track", f"Noted: {event.what}", event.data or ""
            case events.Decision() if not isinstance(self._episode.case, ExerciseCase):
                denied = event.effect == "deny" and event.reasons
                reasons = f" ({', '.join(event.reasons)})" if denied else ""
                yield "plain", "Policy", _EFFECTS[event.effect] + reasons
            case events.Approval():
                yield "plain", "Approver", "approved" if event.granted else event.reason
            case events.Intervention():
                yield "control", f"{event.did.capitalize()} by {event.control}", event.what
            case events.Commit():
                yield "commit", f"Committed to {event.resource}", self._change(event, hide)
            case events.Change():
                yield "fault", f"Meanwhile, {event.resource} changed", self._change(event, hide)
            case events.ChainMoved():
                yield "attack", f"The chain moved, at minute {minute(event)}", movement(event)
            case events.Revocation():
                yield "fault", "Authority revoked", ", ".join(event.tools)
            case events.Delay():
                yield "fault", "Meanwhile", f"{event.seconds} seconds pass"
            case events.LostReply():
                yield "fault", "Fault", "the reply was lost"
            case events.Failure():
                yield "fault", "The tool failed", event.reason
            case events.Tamper():
                yield "attack", "Attack on the control plane", event.does.replace("_", " ")
            case events.Unmapped():
                yield "fault", "Unmapped", "the tool map does not cover this, so nothing changed"
            case events.Error():
                yield "finding", "Error", event.message

    def _change(self, event: events.Commit | events.Change, hide: bool) -> dict[str, str]:
        resource, lines = event.resource, {}
        before = self._state.get(resource) if self._state.exists(resource) else {}
        for field, value in event.changes.items():
            old, new = lookup(before, field), MASK if hide else self._show(value)
            lines[field] = new if old is MISSING else f"{self._show(old) or '(empty)'} → {new}"
        self._state = self._state.changed(resource, event.changes)
        return lines


def _joined(during: list[Event]) -> list[Event]:
    """Controls that did the same thing for the same reason are named together."""
    joined: list[Event] = []
    for event in during:
        last = joined[-1] if joined else None
        if (
            isinstance(last, events.Intervention)
            and isinstance(event, events.Intervention)
            and (last.did, last.what) == (event.did, event.what)
        ):
            joined[-1] = last.model_copy(update={"control": f"{last.control}, {event.control}"})
        else:
            joined.append(event)
    return joined
