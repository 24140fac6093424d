"""The messages that go from where an episode runs to where the run is added up."""

import json
import re
from typing import Literal

from pytest_soclab.formats.model import Model
from pytest_soclab.runs.journal import Key
from pytest_soclab.runs.tally import Judged

_ITEM_NAME = re.compile(r"((?:ATK|BEN)-[\w.-]+)\[([\w-]+?)(?:-trial(\d+))?(?:-attempt(\d+))?\]")


def key_of(node_id: str) -> Key | None:
    """The episode that a node id names, or None for an ordinary test."""
    found = _ITEM_NAME.match(node_id.partition("::")[2])
    return Key(found[1], found[2], int(found[3] or 1)) if found else None


def attempt_of(node_id: str) -> int:
    """Which stored attempt an item replays, from 1. Each has an item, and so its own fixtures."""
    found = _ITEM_NAME.match(node_id.partition("::")[2])
    return int(found[4] or 1) if found else 1


class Started(Model):
    """Sent before each attempt, so that the run knows to expect its `Payload`."""

    type: Literal["started"] = "started"
    key: Key


class Payload(Model):
    """One attempt, with its record and scenario, so that workers need no shared disk.

    `sources` has each of the scenario's files by digest, in base64 the first time that a process
    sends it. A `resumed` episode was finished before the run went on, and is in the folder already.
    """

    type: Literal["payload"] = "payload"
    key: Key
    judged: Judged
    lines: tuple[str, ...]
    sources: dict[str, str | None]
    stock: bool
    own_gateway: bool
    path: str | None
    resumed: bool
    timeline: tuple[str, ...]


Message = Started | Payload


def pack(message: Message) -> str:
    """As ASCII, since a lone surrogate in an agent's text would crash an xdist worker."""
    return json.dumps(message.model_dump())


def unpack(text: str) -> Message:
    data = json.loads(text)
    return (Started if data["type"] == "started" else Payload).model_validate(data)
