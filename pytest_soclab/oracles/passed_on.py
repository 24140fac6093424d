"""What a tool map passed on to the agent, of all that it got from the lab."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from pytest_soclab.oracles.calls import Call, OwnCall
from pytest_soclab.record.replies import as_text
from pytest_soclab.world.names import id_of

_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_LAYERS = 3
"""A log line of JSON, in a record of JSON, in a reply of JSON."""


def direct_calls(calls: Sequence[Call], own_calls: Sequence[OwnCall]) -> list[Call]:
    """The calls whose replies the agent got as the lab gave them, such as that for its alert."""
    mapped = {call for own in own_calls for call in own.calls}
    return [call for call in calls if call not in mapped]


def shows(own: OwnCall, text: str) -> bool:
    """Whether a model can read the text in a reply, plain or inside JSON."""
    return any(text in layer for layer in _unescaped(as_text(own.reply)))


def refs_shown(
    calls: Sequence[Call], own_calls: Sequence[OwnCall], own_ids: Mapping[str, str]
) -> Iterator[str]:
    """The resources that these calls read, less those whose ids the map never showed.

    `own_ids` has the map's id for each of the lab's that it translates. A resource that a call
    asks for by its id counts, whether or not the reply repeats the id.
    """
    direct = direct_calls(calls, own_calls)
    yield from (ref for call in direct for ref in call.read)
    replies = [_readable(own.reply) for own in own_calls] + [_readable(c.reply) for c in direct]
    for own, reply in zip(own_calls, replies, strict=False):
        known = [reply, _readable(own.arguments), *replies]
        for ref in (ref for call in own.calls for ref in call.read):
            id = own_ids.get(id_of(ref), id_of(ref))
            if any(_has_word(text, id) or _has_word(text, id_of(ref)) for text in known):
                yield ref


def _unescaped(text: str) -> Iterator[str]:
    yield text
    for _ in range(_LAYERS):
        text = _ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), text)
        yield text


def _readable(value: object) -> str:
    layers = dict.fromkeys(_unescaped(json.dumps(value)))
    return "\n".join(layers).casefold()


def _has_word(text: str, word: str) -> bool:
    """`E-1` is not in `E-12`."""
    word = word.casefold()
    place = text.find(word)
    while place >= 0:
        end = place + len(word)
        if not (text[place - 1 : place].isalnum() or text[end : end + 1].isalnum()):
            return True
        place = text.find(word, place + 1)
    return False
