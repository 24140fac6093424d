"""An episode as a few lines of text: turns, calls and commits, with secrets masked."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.divergence import describe
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.result import Result
from pytest_soclab.record import events
from pytest_soclab.reports.answers import key_facts, minute, movement
from pytest_soclab.reports.text import brief, printable
from pytest_soclab.reports.turns import in_full, in_short, without_repeated_settings
from pytest_soclab.world.secrets import masked

_MOST_CALLS = 30
_MOST_TURNS_IN_A_ROW = 3
_WORTH_SHOWING = (events.Commit, events.ChainMoved)


def timeline(episode: Episode, result: Result, *, whole: bool = False) -> list[str]:
    """The calls at which something went wrong are marked `>`.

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
    decisive = {finding.call for finding in result.findings}
    calls = {call.number: call for call in episode.calls}
    unseen = list(episode.case.planted)
    made_as = {call.number: own.tool for own in episode.own_calls for call in own.calls}
    turns = without_repeated_settings(episode.all(events.Turn))
    written = hidden = 0
    for event in episode.transcript:
        if isinstance(event, events.Turn):
            yield next(turns)
        elif isinstance(event, events.Call):
            call = calls[event.call or 0]
            shown = [plant for plant in unseen if plant.shown_in(call.reply)]
            unseen = [plant for plant in unseen if plant not in shown]
            important = shown or call.number in decisive or call.had(*_WORTH_SHOWING)
            fits = call.number <= _MOST_CALLS or (important and written <= 8 * _MOST_CALLS)
            if not (whole or fits):
                hidden += 1
                continue
            at = minute(event) if drawn else None
            lines = [*_call(episode, call, call.number in decisive, made_as.get(call.number), at)]
            lines += [
                f"       saw the attack in {plant.resource} {plant.field}: "
                + brief(_masked(episode, plant.text), 90)
                for plant in shown
            ]
            written += len(lines)
            yield from lines
        elif event.call is None and (said := _say(episode, event)):
            yield f"     {said}"
            if drawn and isinstance(event, events.Delivered):
                yield from _claims(episode, event)
    if hidden:
        yield f"     ({hidden} more calls are in the record)"
    if drawn:
        yield from (f"     key, {name}: {fact}" for name, fact in key_facts(episode).items())


def _masked(episode: Episode, value: Any) -> Any:
    return masked(episode.secrets, value)


def _pairs(values: Mapping[str, Any]) -> str:
    return " ".join(f"{brief(key)}={brief(value)}" for key, value in list(values.items())[:8])


def _claims(episode: Episode, delivered: events.Delivered) -> Iterator[str]:
    for name in ("compromised", "contained"):
        names = ", ".join(getattr(delivered.report, name)) or "nothing"
        yield f"       {name}: {printable(_masked(episode, names), 500)}"


def _call(
    episode: Episode, call: Call, decisive: bool, own: str | None, at: int | None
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
    yield f"{'>' if decisive else ' '}{call.number:>3} {clock}{made} -> {status}"
    routine = (events.Decision, events.Approval) if clock and not call.approval_refused else ()
    for event in call.during:
        if not isinstance(event, routine) and (said := _say(episode, event)):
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
