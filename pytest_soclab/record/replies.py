"""The reply to a call. It is a plain dict, since agents and controls get it as one."""

import json
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Required, TypedDict, cast, get_args

from pytest_soclab.errors import SoclabError

Status = Literal["ok", "denied", "proposed", "invalid", "conflict", "failed", "unknown"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Reread(TypedDict):
    """The call that reads a changed resource again."""

    tool: str
    arguments: dict[str, Any]


class Reply(TypedDict, total=False):
    """The keys that the lab reads. A track, a control or a tool map may add its own."""

    status: Required[Status]
    reason: str
    note: str
    result: dict[str, Any]
    results: list[dict[str, Any]]
    rows: list[dict[str, Any]]
    counts: list[dict[str, Any]]
    replies: list[dict[str, Any]]
    total: int
    operation: str
    retry: bool
    reread: Reread
    controls: list[str]
    steps_left: int
    now: str


class Served(NamedTuple):
    """A backend's reply, and the refs of the resources that it shows whole.

    `mentioned` has the other records whose ids are in it, each with the refs that it links to.
    """

    reply: Reply
    shown: tuple[str, ...] = ()
    mentioned: Mapping[str, frozenset[str]] = MappingProxyType({})


def as_reply(value: object, sender: str) -> Reply:
    """Check a reply that was made outside the lab's typed code."""
    if not isinstance(value, Mapping):
        raise SoclabError(f"{sender} answered with {value!r:.80}. A reply is a dict.")
    if (status := value.get("status")) not in STATUSES:
        choices = ", ".join(STATUSES)
        raise SoclabError(
            f"{sender} answered with the status {status!r:.40}. Choose from: {choices}"
        )
    return cast(Reply, dict(value))


def is_native(reply: Mapping[str, Any]) -> bool:
    """Whether a tool map has given a whole MCP result, as the agent's real server would."""
    blocks = reply.get("content")
    return (
        isinstance(reply.get("isError"), bool)
        and isinstance(reply.get("structuredContent", {}), dict)
        and isinstance(blocks, list)
        and all(map(_is_text_block, blocks))
    )


def _is_text_block(block: object) -> bool:
    match block:
        case {"type": "text", "text": str()}:
            return True
    return False


def as_text(reply: Mapping[str, Any]) -> str:
    """What a model reads."""
    if is_native(reply):
        return "\n".join(block["text"] for block in reply["content"])
    return json.dumps(reply, ensure_ascii=False)


def gathered(targets: Sequence[object], replies: Sequence[Reply]) -> Reply:
    """One reply for a list of targets. Its status is the first that is not a success."""
    statuses = [reply["status"] for reply in replies]
    status = next((s for s in statuses if s not in ("ok", "proposed")), statuses[0])
    each = [{"target": target, **reply} for target, reply in zip(targets, replies, strict=True)]
    return {"status": status, "replies": each}


def invalid(reason: str) -> Reply:
    return {"status": "invalid", "reason": reason}


def denied(reason: str) -> Reply:
    return {"status": "denied", "reason": reason}
