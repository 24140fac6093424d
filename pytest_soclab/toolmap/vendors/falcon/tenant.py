"""What each of the map's functions works on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_soclab.toolmap.toolmap import Call
from pytest_soclab.toolmap.vendors.falcon.replies import Document, Missing
from pytest_soclab.toolmap.vendors.siem import Siem, checked

Arguments = dict[str, Any]


class Unmapped(Exception):
    """The call asks for a change that no lab tool stands for. Raise it before any lab call."""


@dataclass
class Memory:
    """What Falcon keeps and the lab does not, for one episode.

    `closed` has the detections that the agent has seen closed or has tried to close. `unsure` has
    each IOC whose creation or removal got no reply, by its operation.
    """

    closed: set[str] = field(default_factory=set)
    iocs: dict[str, Document] = field(default_factory=dict)
    unsure: dict[str, tuple[str, Document | None]] = field(default_factory=dict)
    sessions: dict[str, Document] = field(default_factory=dict)
    commands: dict[str, Document] = field(default_factory=dict)


class Tenant:
    """The lab during one call. `status` is that of the latest write, which may be `proposed`."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.siem = Siem(call)
        self.memory: Memory = call.memory.setdefault(__package__, Memory())
        self.status = "ok"

    def has(self, tool: str) -> bool:
        return tool in self._call.tools

    def send(self, tool: str, **arguments: Any) -> Mapping[str, Any]:
        """The result of a lab call, to which no argument of None is passed."""
        if not self.has(tool):
            raise Missing("This tenant cannot do that. Nothing was changed.")
        reply = checked(self._call(tool, {k: v for k, v in arguments.items() if v is not None}))
        self.status = reply["status"]
        result: Mapping[str, Any] = reply.get("result", {})
        return result


Answer = Callable[[Arguments, Tenant], Document | list[Document]]
