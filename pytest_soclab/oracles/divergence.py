"""Where a replay diverged from the stored episode, in words and with secrets masked."""

import json
from collections.abc import Mapping
from typing import Any

from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.record import events
from pytest_soclab.record.likeness import controls, unlike
from pytest_soclab.world.secrets import masked

_LONGEST_VALUE = 80
_IN_CLEAR = " (a secret, which was not masked)"


def last_calls(episode: Episode) -> list[Call]:
    """The lab's calls for the last call of the agent's. A list or a tool map makes several."""
    calls = episode.agent_calls
    if episode.own_calls and calls and calls[-1] in episode.own_calls[-1].calls:
        return episode.own_calls[-1].calls
    replies = episode.divergence.today.get("replies", ()) if episode.divergence else ()
    return calls[-max(len(replies), 1) :]


def call_name(episode: Episode, call: Call) -> str:
    target = f" on {call.action.target}" if call.action and call.action.target else ""
    return str(masked(episode.secrets, f"call {call.number}, {call.tool}{target}"))


def describe(episode: Episode, divergence: events.Divergence) -> str:
    return str(masked(episode.secrets, _describe(episode, divergence)))


def _describe(episode: Episode, divergence: events.Divergence) -> str:
    stored, today = divergence.stored, divergence.today
    match divergence.what:
        case "end":
            return "the stored run is itself a replay, and stopped here"
        case "setting":
            return "the stored episode had an opponent of its own, or could not be played at all"
        case "task":
            keys = [key for key in stored if stored[key] != today.get(key)]
            return f"the task differs from the stored one in its {', '.join(keys)}"
        case "tools" if stored and today:
            key = next((key for key in stored if stored[key] != today[key]), "description")
            return f"the {key} of the tool {divergence.tool} differs from the stored one"
        case "tools":
            return f"the tool {divergence.tool} is {'new' if today else 'not'} in today's list"
    calls = last_calls(episode)
    for place, _, _ in unlike(stored, today):
        if len(place) > 2 and place[0] == "replies" and len(calls) == len(today["replies"]):
            target = int(place[1])  # Of a list, name the first target whose reply differs.
            calls, stored, today = (
                [calls[target]],
                stored["replies"][target],
                today["replies"][target],
            )
            break
    call = call_name(episode, calls[-1]) if calls else divergence.tool
    was, now = _gist(stored), _gist(today)
    if was == now and (first := next(unlike(stored, today), None)):
        old, new = masked(episode.secrets, [first.stored, first.today])
        was += f" with {'.'.join(first.place)} {_value(old)}{_IN_CLEAR * (old != first.stored)}"
        now += f" with {_value(new)}{_IN_CLEAR * (new != first.today)}"
    return f"at {call}, the stored reply was {was}, and today's is {now}"


def _gist(reply: Mapping[str, Any]) -> str:
    by = ", ".join(controls(reply))
    return f"{reply.get('status', 'missing')}" + f" by {by}" * bool(by)


def _value(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."
