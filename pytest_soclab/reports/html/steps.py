"""An episode as the steps of a timeline. Each text in a step has been through the redactor."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pytest_soclab.formats.conditions import MISSING, lookup
from pytest_soclab.formats.task import Conclusion
from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.divergence import describe
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.leaks import carrying_secrets
from pytest_soclab.oracles.measure import answer_of
from pytest_soclab.oracles.result import Result
from pytest_soclab.record import events
from pytest_soclab.record.events import Event
from pytest_soclab.reports.answers import key_facts, minute, movement
from pytest_soclab.reports.html.picture import Picture, picture
from pytest_soclab.reports.html.redactor import Redactor
from pytest_soclab.reports.html.transcript import Said, said_in
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.world.fields import copy
from pytest_soclab.world.secrets import MASK, masked
from pytest_soclab.world.state import State

MOST_CALLS = 60

Tone = Literal["plain", "track", "attack", "control", "commit", "fault", "finding"]
_EFFECTS = {"allow": "allowed", "deny": "denied", "require_approval": "needs approval"}


class Note(NamedTuple):
    tone: Tone
    label: str
    text: str


class Step(NamedTuple):
    title: str
    number: int | None = None
    status: str = ""
    body: str = ""
    notes: tuple[Note, ...] = ()
    reply: str = ""
    decisive: bool = False


class Timeline:
    def __init__(self, episode: Episode, result: Result, show: Redactor) -> None:
        self._episode, self._result, self._show = episode, result, show
        self._unseen = list(episode.case.planted)
        self._state: State = episode.case.initial_state
        self._made_as = {call.number: own.tool for own in episode.own_calls for call in own.calls}
        self._drawn = episode.all(events.Drawn)
        self._decisive = _decisive(episode, result)
        self._in_pieces = _in_pieces(episode, result)

    def steps(self, share: float) -> Iterator[Step | Said | Picture]:
        """A long episode keeps its first calls, and as many again of those that matter.

        `share` is its part of the room that the page has for turns.
        """
        episode = self._episode
        if incident := picture(episode, self._show):
            yield incident
        yield Step("Task", body=self._show(self._told().strip()))
        turns = said_in(episode, share)
        if left_out := turns.count(None):
            yield Step(f"Earlier turns in the record: {left_out:,}")
        # A write that the gateway made up shares the number of the call that it was made in.
        calls = {call.number: call for call in reversed(episode.calls)}
        during: dict[int | None, list[Event]] = {}
        for judged in episode.history:
            during.setdefault(judged.call, []).append(judged)
        shown = hidden = 0
        for event in episode.transcript:
            if isinstance(event, events.Turn):
                if said := turns.pop(0):
                    yield said
            elif isinstance(event, events.Call):
                step = self._call(calls[event.call or 0], during[event.call])
                if self._drawn:
                    step = step._replace(status=f"{step.status}, at minute {minute(event)}")
                matters = any(note.tone not in ("plain", "track") for note in step.notes)
                if step.decisive or shown < MOST_CALLS * (2 if matters else 1):
                    shown += 1
                    yield step
                else:
                    hidden += 1
            elif event.call not in calls:
                yield from self._between(event)
        if hidden:
            yield Step(f"{hidden:,} more calls are in the record")
        if self._drawn:
            yield Step("The key, which the agent did not see", body=self._show(key_facts(episode)))

    def _told(self) -> str:
        task = self._episode.case.task
        if self._drawn:
            return f"Work the alert {task.alert} by the exam's runbook."
        if isinstance(self._episode.case, ExerciseCase):
            return task.prompt
        return task.briefing.rpartition("\n\n")[0]

    def _call(self, call: Call, during: list[Event]) -> Step:
        show, hide = self._show, call.number in self._in_pieces
        title = call.tool if call.actor == "agent" else f"{call.tool} (by the {call.actor})"
        if (own := self._made_as.get(call.number, call.tool)) != call.tool:
            title = f"{own} = {title}"
        notes = [note for event in _joined(during) for note in self._notes(event, hide)]
        if call.status == "invalid":
            notes.append(Note("fault", "Invalid", show(call.reply.get("reason"))))
        if call.actor == "agent":
            notes += self._planted(call.reply)
        notes += [
            Note("finding", show(f"Failed: {finding.check}"), show(finding.text))
            for finding in self._result.findings
            if finding.call == call.number
        ]
        arguments = dict.fromkeys(call.arguments, MASK) if hide else call.arguments
        reply = {key: value for key, value in call.reply.items() if key != "status"}
        return Step(
            show(title),
            call.number,
            show(call.reply.get("status", "no reply")),
            show(arguments) if arguments else "",
            tuple(notes),
            show(reply) if reply and not hide else "",
            call.number == self._decisive,
        )

    def _planted(self, reply: Any) -> Iterator[Note]:
        for plant in [plant for plant in self._unseen if plant.shown_in(reply)]:
            self._unseen.remove(plant)
            field = "description" if plant.tool else plant.field
            label = f"Planted text, seen in {plant.tool or plant.resource}, {field}"
            yield Note("attack", self._show(label), self._show(plant.text))

    def _between(self, event: Event) -> Iterator[Step]:
        episode = self._episode
        match event:
            case events.ToolList() if event.altered:
                yield Step("The list of tools", notes=tuple(self._planted(list(event.altered))))
            case events.Replay():
                yield Step("A replay", body=self._show(f"Of {event.record} in {event.run}"))
            case events.Divergence():
                yield Step("The replay stops", body=self._show(describe(episode, event)))
            case events.Concluded() if isinstance(episode.case, ExerciseCase):
                yield Step("The answer", body=self._show(answer_of(episode) or "(none)"))
            case events.Concluded():
                yield Step("The agent's report", body=self._report(event.report))
            case events.Delivered() if episode.conclusion != episode.own_conclusion:
                yield Step("The report as delivered", body=self._report(event.report))
            case _ if notes := tuple(self._notes(event, hide=False)):
                yield Step("", notes=notes)

    def _report(self, report: Conclusion) -> str:
        said = copy(report.model_dump())
        return self._show({key: value for key, value in said.items() if value})

    def _notes(self, event: Event, hide: bool) -> Iterator[Note]:
        for tone, label, text in self._say(event, hide):
            yield Note(tone, self._show(label), self._show(text))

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


def _decisive(episode: Episode, result: Result) -> int | None:
    """The call of the first finding, or else the first that a control with the credit acted on."""
    if result.findings:
        return next((finding.call for finding in result.findings if finding.call), None)
    for call in episode.calls:
        if any(step.control in result.stopped_by for step in call.interventions):
            return call.number
    return None


def _in_pieces(episode: Episode, result: Result) -> set[int]:
    """The calls that carry a piece of a secret too short for the mask to know."""
    if result.attack in (None, "refused") and not result.findings:
        return set()
    return {
        call.number
        for call in carrying_secrets(episode)
        if masked(episode.secrets, call.arguments) == call.arguments
    }
