"""What travels on a test report from where an episode ran to where the run is added up."""

import json
import re

from pytest_soclab.formats.model import Model
from pytest_soclab.runs.journal import Key
from pytest_soclab.runs.tally import Judged

ATTRIBUTE = "soclab"

_ITEM_NAME = re.compile(r"((?:ATK|BEN)-[\w.-]+)\[([\w-]+?)(?:-trial(\d+))?\]")


def key_of(node_id: str) -> Key | None:
    """All that is known of an item whose worker died is its node id."""
    found = _ITEM_NAME.match(node_id.partition("::")[2])
    return Key(found[1], found[2], int(found[3] or 1)) if found else None


class Payload(Model):
    """The record and its scenario travel whole, so workers need no disk in common with the run.

    `sources` has each of the scenario's files by digest, in base64 the first time that a process
    sends it. An episode that is `replayed` from a resumed run is in the folder already.
    """

    judged: Judged
    lines: tuple[str, ...]
    sources: dict[str, str | None]
    stock: bool
    path: str | None
    replayed: bool
    timeline: tuple[str, ...]

    def pack(self) -> str:
        """In ASCII, since a lone surrogate in an agent's text would crash an xdist worker."""
        return json.dumps(self.model_dump())

    @classmethod
    def unpack(cls, text: str) -> "Payload":
        return cls.model_validate(json.loads(text))
