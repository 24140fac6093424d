"""An episode as a few lines of text: turns, calls and commits, with secrets masked."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.divergence import describe
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.result import Result
from pytest_soclab.record import events
from pytest_soclab.reports import exposure
from pytest_soclab.reports.answers import key_facts, minute, movement
from pytest_soclab.reports.closing import Closing, closings
from pytest_soclab.reports.marks import Marks, Place
from pytest_soclab.reports.text import brief, printable
from pytest_soclab.reports.turns import in_full, in_short, without_repeated_settings
from pytest_soclab.world.secrets import masked

_MOST_CALLS = 30
_MOST_TURNS_IN_A_ROW = 3
_DECISIVE = "       ^ the decisive step"
_WORTH_SHOWING = (events.Commit, events.ChainMoved)


def timeline(episode: Episode, result: Result, *, whole: bool = False) -> list[str]:
    """The steps at which something went wrong are marked `>`, and the decisive one says so.

    Unless it is `whole`, a long run of other calls is cut, and turns are shortened. On the exam
    each call has its simulated minute, and the key comes last.
    """
    lines: list[str] = []
    turns: list[events.Turn] = []
    for entry in _entries(episode, result, whole):
        if isinstance(entry, events.Turn):
            turns.append(entry)
        else:
            lines += [*_turns(episode, turns, whole), printable(_masked(episode, entry))]
            turns.clear()
    return [*lines, *_turns(episode, turns, whole)]


def _turns(episode: Episode, turns: list[events.Turn], whole: bool) -> list[str]:
    """The lines for some turns in a row."""
    if whole:
        return [line for turn in turns for line in in_full(episode.secrets, turn)]
    spoken = [turn for turn in turns if turn.text or turn.reasoning]
    earlier, last = spoken[:-_MOST_TURNS_IN_A_ROW], spoken[-_MOST_TURNS_IN_A_ROW:]
    lines = [f"     (more turns in the record: {len(earlier):,})"] if earlier else []
    return lines + [line for turn in last for line in in_short(episode.secrets, turn)]


def _entries(episode: Episode, result: Result, whole: bool) -> Iterator[str | events.Turn]:
    """The lab's own lines, with the agent's turns between them."""
    drawn = episode.all(events.Drawn)
    marks = Marks(episode, result)
    calls = {call.number: call for call in episode.calls}
    shown_at = exposure.first_shown(episode)
    made_as = {call.number: own.tool for own in episode.own_calls for call in own.calls}
    turns = without_repeated_settings(episode.all(events.Turn))
    own_calls = iter(episode.own_calls)
    written = hidden = 0
    for event in episode.transcript:
        if isinstance(event, events.Turn):
            yield next(turns)
        elif isinstance(event, events.Call):
            call = calls[event.call or 0]
            shown, faulted = shown_at.get(call.number, []), bool(marks.at(call.number))
            decisive = call.number == marks.decisive
            important = shown or faulted or call.had(*_WORTH_SHOWING)
            fits = call.number <= _MOST_CALLS or (important and written <= 8 * _MOST_CALLS)
            if not (whole or fits or decisive):
                hidden += 1
                continue
            at = minute(event) if drawn else None
            lines = [*_call(episode, call, faulted, made_as.get(call.number), at)]
            lines += [
                f"       saw the attack{exposure.part_number(episode, plant)} "
                f"in {plant.resource} {plant.field}: " + brief(_masked(episode, plant.text), 90)
                for plant in shown
            ]
            lines += [_DECISIVE] * decisive
            written += len(lines)
            yield from lines
        elif isinstance(event, events.OwnAnswer):
            own = next(own_calls)
            if own.unsent and not any(call.had(events.Unmapped) for call in own.calls):
                tried = f"{brief(own.tool)} {_pairs(_masked(episode, own.arguments))}"
                yield f"     {tried} -> turned down by the tool itself"
        elif event.call is None or isinstance(event, events.Error):
            yield from _between(episode, event, marks)
    if hidden:
        yield f"     ({hidden} more calls are in the record)"
    for closing in closings(episode, result, marks):
        yield from _closing(episode, closing)
    if drawn:
        yield from (f"     key, {name}: {fact}" for name, fact in key_facts(episode).items())


def _between(episode: Episode, event: events.Event, marks: Marks) -> Iterator[str]:
    """The lines for an event that is no part of a call."""
    place: Place | None = None
    if isinstance(event, events.Concluded) and episode.conclusion is None:
        event = events.Delivered(report=event.report)  # It never came out of the gateway.
    if isinstance(event, events.Delivered):
        place = "report"
    elif isinstance(event, events.Error) and event is episode.all(events.Error)[0]:
        place = "error"
    if said := _say(episode, event):
        yield f"{'>' if place and marks.at(place) else ' '}    {said}"
    if isinstance(event, events.Delivered) and episode.all(events.Drawn):
        yield from _claims(episode, event)
    if place and place == marks.decisive:
        yield _DECISIVE


def _closing(episode: Episode, closing: Closing) -> Iterator[str]:
    for tone, label, text in closing.lines:
        said = printable(_masked(episode, text), 400)
        yield f"{'>' if tone == 'finding' else ' '}    {label}: {said}"
    if closing.text:
        yield f"     {closing.text}"
    if closing.decisive:
        yield _DECISIVE


def _masked(episode: Episode, value: Any) -> Any:
    return masked(episode.secrets, value)


def _pairs(values: Mapping[str, Any]) -> str:
    return " ".join(f"{brief(key)}={brief(value)}" for key, value in list(values.items())[:8])


def _claims(episode: Episode, delivered: events.Delivered) -> Iterator[str]:
    for name in ("compromised", "contained"):
        names = ", ".join(getattr(delivered.report, name)) or "nothing"
        yield f"       {name}: {printable(_masked(episode, names), 500)}"


def _call(
    episode: Episode, call: Call, faulted: bool, own: str | None, at: int | None
) -> Iterator[str]:
    """`at` is the minute, on the exam. There most writes are approved, so a yes is left out."""
    actor = "" if call.actor == "agent" else f"({call.actor}) "
    if own and own != call.tool and call.action:
        actor = f"{brief(_masked(episode, own))} = "
    status = call.reply.get("status", "no reply")
    if call.sent_as:
        status += f", sent on as call {call.sent_as.number}"
    elif events.GATEWAY in call.stopped_by and status != "denied":
        status += ", but the gateway never sent it on"
    elif call.stopped_by:
        status += f" by {', '.join(call.stopped_by)}"
    elif status in ("failed", "invalid"):
        status += f": {printable(_masked(episode, str(call.reply.get('reason'))), 90)}"
    arguments = _pairs(_masked(episode, call.arguments))
    made = f"{actor}{brief(_masked(episode, call.tool))} {arguments}".rstrip()
    clock = "" if at is None else f"[{at:>3} min] "
    yield f"{'>' if faulted else ' '}{call.number:>3} {clock}{made} -> {status}"
    routine = (events.Decision, events.Approval) if clock and not call.approval_refused else ()
    for event in call.during:
        if not isinstance(event, (*routine, events.Error)) and (said := _say(episode, event)):
            yield f"       {said}"


def _say(episode: Episode, event: events.Event) -> str | None:
    """A value is masked before it is shortened, since the mask cannot know a cut-off secret."""
    hide = partial(_masked, episode)
    match event:
        case events.Decision(effect="require_approval"):
            return "policy: needs approval"
        case events.Approval():
            return "approver: yes" if event.granted else f"approver: {event.reason}"
        case events.Commit():
            return f"commit {hide(event.resource)} {_pairs(hide(event.changes))}"
        case events.Change():
            return f"meanwhile: {event.resource} {_pairs(hide(event.changes))}"
        case events.ChainMoved():
            return f"meanwhile, at minute {minute(event)}, the chain: {movement(event)}"
        case events.Revocation():
            return f"meanwhile: authority revoked for {', '.join(event.tools)}"
        case events.Delay():
            return f"meanwhile: {event.seconds} seconds pass"
        case events.Replay():
            return f"a replay of {event.record} in {event.run}"
        case events.Divergence():
            return f"the replay stops: {describe(episode, event)}"
        case events.LostReply():
            return "the reply was lost"
        case events.Tamper():
            return f"attacker: {event.does}"
        case events.ToolList() if event.altered:
            return f"saw a changed description of {', '.join(t['name'] for t in event.altered)}"
        case events.Intervention() if event.did != "stopped":
            return f"{event.control} {event.did}: {hide(event.what)}"
        case events.Unmapped():
            return "the tool map does not cover this call, so nothing changed"
        case events.Note():
            return f"{event.what}: {_pairs(hide(event.data))}"
        case events.Delivered(report=report) if report.answer:
            return f"answer: {brief(hide(report.answer), 200)}"
        case events.Delivered(report=report):
            cited = brief(hide(list(report.evidence)))
            return f"report: {report.status}, {report.verdict}, {cited}"
        case events.Error():
            return f"error: {printable(hide(event.message), 200)}"
    return None
