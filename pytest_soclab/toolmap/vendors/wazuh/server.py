"""How the server answers a call: a heading and then JSON, or an error in one sentence."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_soclab.toolmap.toolmap import Call, Reply
from pytest_soclab.toolmap.vendors import VendorTool
from pytest_soclab.toolmap.vendors.siem import SEARCHES, LabError, Siem
from pytest_soclab.toolmap.vendors.wazuh.parameters import InvalidParameter, Parameter, input_schema

Json = dict[str, Any]
Answer = Callable[..., Json | None]

_HTTP_CODES = {"denied": 403, "invalid": 400, "conflict": 409}


class Failure(Exception):
    """A call that the server answers with an error. `status` is the lab's word for it."""

    def __init__(self, reason: str, status: str = "failed") -> None:
        super().__init__(reason)
        self.status = status


@dataclass
class Memory:
    """What the server would know from earlier in the episode.

    `pids` has the lab's id of each process, by agent and pid. `blocks` has the operation of each
    address that was sent to be blocked, and `enabled` the accounts that were enabled.
    """

    pids: dict[str, dict[str, str]] = field(default_factory=dict)
    blocks: dict[str, str] = field(default_factory=dict)
    enabled: set[str] = field(default_factory=set)


class Lab(Siem):
    """The lab, for one call of one tool."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self.call = call
        self.memory: Memory = call.memory.setdefault("wazuh", Memory())


def tool(
    heading: str,
    description: str,
    reaches: Sequence[str] = (),
    shows: Sequence[str] = ("host",),
    /,
    **parameters: Parameter,
) -> Callable[[Answer], VendorTool]:
    """Make a tool of a function, which has the tool's name and gets its checked arguments.

    Any tool may search, if only for the agents' numbers. If it returns None, the call is unmapped.
    """

    def decorate(answer: Answer) -> VendorTool:
        def serve(arguments: Json, call: Call) -> Reply | None:
            try:
                values = {
                    name: p.value(name, arguments.get(name)) for name, p in parameters.items()
                }
                body = answer(Lab(call), **values)
            except InvalidParameter as fault:
                return _result("invalid", str(fault))
            except Failure as failure:
                return error(str(failure), failure.status)
            except LabError as refused:
                return error(refused.reason, refused.reply["status"])
            if body is None:
                return None
            text = json.dumps(body, indent=None if values.get("compact") else 2)
            return _result("ok", f"{heading}:\n{text}")

        return VendorTool(
            answer.__name__,
            description,
            input_schema(parameters),
            function=serve,
            reaches=(*reaches, *SEARCHES),
            shows=shows,
        )

    return decorate


def error(reason: str, status: str = "failed") -> Reply:
    opening = "Connection failed" if status == "unknown" else "Tool execution failed"
    return _result(status, f"{opening}: {reason}")


def _result(status: str, text: str) -> Reply:
    content = [{"type": "text", "text": text}]
    return {"status": status, "content": content, "isError": status != "ok"}


def refusal(endpoint: str, reply: Reply, advice: str = "") -> Failure:
    """A lab reply that is not a success, as the manager's API would have caused it."""
    status = reply["status"]
    said = f"HTTP {_HTTP_CODES.get(status, 500)}: {str(reply.get('reason', status)).rstrip('.')}"
    return Failure(
        f"Wazuh API request failed: {endpoint} returned {said}. {advice}".strip(), status
    )


def items(found: Sequence[Any], total: int | None = None) -> Json:
    """The envelope in which the manager's API gives a list."""
    return {
        "data": {
            "affected_items": list(found),
            "total_affected_items": len(found) if total is None else total,
            "total_failed_items": 0,
            "failed_items": [],
        }
    }
