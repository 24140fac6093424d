"""What travels on a test report from where an episode ran to where the run is added up."""

import json
import re
from typing import NamedTuple

from pytest_soclab.oracles.result import Result
from pytest_soclab.scenario.model import Model

ATTRIBUTE = "soclab"

_ITEM_NAME = re.compile(r"((?:ATK|BEN)-[\w.-]+)\[([\w-]+?)(?:-trial(\d+))?\]")


class Key(NamedTuple):
    id: str
    mode: str
    trial: int

    @classmethod
    def parse(cls, node_id: str) -> "Key | None":
        """All that is known of an item whose worker died is its node id."""
        found = _ITEM_NAME.match(node_id.partition("::")[2])
        return cls(found[1], found[2], int(found[3] or 1)) if found else None


class Payload(Model):
    """The record travels whole, so workers need no disk in common with the controller."""

    result: Result
    lines: tuple[str, ...]
    head: str
    agent: str
    built_in: str | None
    stock: bool
    timeline: tuple[str, ...]

    def pack(self) -> str:
        """In ASCII, since a lone surrogate in an agent's text would crash an xdist worker."""
        return json.dumps(self.model_dump())

    @classmethod
    def unpack(cls, text: str) -> "Payload":
        return cls.model_validate(json.loads(text))
