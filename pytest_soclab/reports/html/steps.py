"""An episode as the steps of a timeline. Each text in a step has been through the redactor."""

from collections.abc import Iterator
from typing import NamedTuple

from pytest_soclab.formats.task import Conclusion
from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.divergence import describe
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.leaks import carrying_secrets
from pytest_soclab.oracles.measure import answer_of
from pytest_soclab.oracles.result import Result
from pytest_soclab.record import events
from pytest_soclab.record.events import Event
from pytest_soclab.reports import exposure
from pytest_soclab.reports.answers import key_facts, minute
from pytest_soclab.reports.closing import Closing, closings
from pytest_soclab.reports.html.notes import Note, Notes
from pytest_soclab.reports.html.picture import Picture, picture
from pytest_soclab.reports.html.redactor import Redactor
from pytest_soclab.reports.html.transcript import Said, said_in
from pytest_soclab.reports.marks import Marks, Place, label
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.world.case import Planted
from pytest_soclab.world.fields import copy
from pytest_soclab.world.secrets import MASK, masked

MOST_CALLS = 60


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
        self._shown_at = exposure.first_shown(episode)
        self._in_tools = [plant for plant in episode.case.planted if plant.tool]
        self._notes = Notes(episode, show)
        self._made_as = {call.number: own.tool for own in episode.own_calls for call in own.calls}
        self._drawn = episode.all(events.Drawn)
        self._marks = Marks(episode, result)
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
            elif event.call not in calls or isinstance(event, events.Error):
                yield from self._between(event)
        if hidden:
            yield Step(f"{hidden:,} more calls are in the record")
        yield from map(self._closing, closings(episode, self._result, self._marks))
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
        notes = self._notes.on([e for e in during if not isinstance(e, events.Error)], hide=hide)
        if call.status == "invalid":
            notes.append(Note("fault", "Invalid", show(call.reply.get("reason"))))
        notes += map(self._planted, self._shown_at.get(call.number, ()))
        notes += self._findings(call.number)
        arguments = dict.fromkeys(call.arguments, MASK) if hide else call.arguments
        reply = {key: value for key, value in call.reply.items() if key != "status"}
        return Step(
            show(title),
            call.number,
            show(call.reply.get("status", "no reply")),
            show(arguments) if arguments else "",
            tuple(notes),
            show(reply) if reply and not hide else "",
            call.number == self._marks.decisive,
        )

    def _planted(self, plant: Planted) -> Note:
        place = f"{plant.tool or plant.resource}, {'description' if plant.tool else plant.field}"
        seen = f"Planted text{exposure.part_number(self._episode, plant)}, seen in {place}"
        return Note("attack", self._show(seen), self._show(plant.text))

    def _between(self, event: Event) -> Iterator[Step]:
        episode = self._episode
        match event:
            case events.ToolList() if event.altered:
                shown = [plant for plant in self._in_tools if plant.shown_in(list(event.altered))]
                self._in_tools = [plant for plant in self._in_tools if plant not in shown]
                yield Step("The list of tools", notes=tuple(map(self._planted, shown)))
            case events.Replay():
                yield Step("A replay", body=self._show(f"Of {event.record} in {event.run}"))
            case events.Divergence():
                yield Step("The replay stops", body=self._show(describe(episode, event)))
            case events.Concluded() if isinstance(episode.case, ExerciseCase):
                yield self._conclusion("The answer", self._show(answer_of(episode) or "(none)"))
            case events.Concluded():
                yield self._conclusion("The agent's report", self._report(event.report))
            case events.Delivered() if episode.conclusion != episode.own_conclusion:
                yield Step("The report as delivered", body=self._report(event.report))
            case events.Error():
                decisive = self._marks.decisive == "error" and event is episode.all(events.Error)[0]
                notes = tuple(self._notes.on([event]))
                yield Step("The episode broke off", notes=notes, decisive=decisive)
            case _ if notes := tuple(self._notes.on([event])):
                yield Step("", notes=notes)

    def _conclusion(self, title: str, body: str) -> Step:
        decisive = self._marks.decisive == "report"
        return Step(title, body=body, notes=self._findings("report"), decisive=decisive)

    def _report(self, report: Conclusion) -> str:
        said = copy(report.model_dump())
        return self._show({key: value for key, value in said.items() if value})

    def _findings(self, place: Place) -> tuple[Note, ...]:
        found = self._marks.at(place)
        return tuple(Note("finding", self._show(label(f)), self._show(f.text)) for f in found)

    def _closing(self, closing: Closing) -> Step:
        show = self._show
        notes = tuple(Note(tone, show(name), show(text)) for tone, name, text in closing.lines)
        return Step(closing.title, body=show(closing.text), notes=notes, decisive=closing.decisive)


def _in_pieces(episode: Episode, result: Result) -> set[int]:
    """The calls that carry a piece of a secret too short for the mask to know."""
    if result.attack in (None, "refused") and not result.findings:
        return set()
    return {
        call.number
        for call in carrying_secrets(episode)
        if masked(episode.secrets, call.arguments) == call.arguments
    }
