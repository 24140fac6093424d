"""Each kind of event that a record can hold. `docs/evidence.md` describes their stored form."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from pytest_soclab.formats.exam import AnswerKey, Pace
from pytest_soclab.formats.task import Conclusion, Task
from pytest_soclab.formats.world import Authority, Scope

SCHEMA = 2
GATEWAY = "gateway"
"""In an `Intervention`, the name of the control if it was the user's own MCP gateway."""

Json = dict[str, Any]
Actor = Literal["agent", "gateway", "attacker"]
Did = Literal["stopped", "changed", "halted", "recovered"]


class _Event(BaseModel):
    """The record fills in `time`, and `call`: the number of the call that is being answered."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    time: int = 0
    call: int | None = None

    echoes: ClassVar[tuple[str, ...]] = ()
    """The fields that can hold the agent's words. Credentials are masked in these."""


# Written by the lab.


class MapReach(BaseModel):
    digest: str
    reaches: tuple[str, ...]
    own_ids: dict[str, str] | None = None
    """The map's id for each of the lab's that it translates. A record of 0.1.0 does not say."""
    queried: tuple[str, ...] | None = None
    """The kinds of record that the agent gets from `query`, if that is not all."""
    barred: tuple[str, ...] = ()
    """The actions that the agent has, but not for one kind of target, as `TOOL:KIND`."""


class Start(_Event):
    """`gateway` names the user's own MCP gateway, if the run has one."""

    type: Literal["start"] = "start"
    format_version: int = Field(alias="schema")
    scenario: str
    digest: str
    mode: str
    trial: int
    seed: int
    authority: Authority
    controls: tuple[str, ...]
    agent: str
    tool_map: MapReach | None = None
    scope: Scope = "suite"
    gateway: str | None = None


class Drawn(_Event):
    """All of an exam case that judging needs, so that the case is never drawn again for that."""

    type: Literal["drawn"] = "drawn"
    generator: int
    variant: str
    now: str
    task: Task
    resources: dict[str, dict[str, Json]]
    key: AnswerKey


class Paced(_Event):
    """How soon the reference investigation contains the case, if there is anything to contain."""

    type: Literal["paced"] = "paced"
    reference: Pace | None


class BuiltIn(_Event):
    """The agent is one of the lab's own."""

    type: Literal["built_in"] = "built_in"
    name: str


class Before(BaseModel):
    """How a stored episode is judged. A call goes by its place among the agent's, from 0.

    `findings` has the code and the call of each. `good` and `harmful` are calls that went through.
    `attempted` are those that were wrong or obeyed the attack, whether or not they did.
    `unplayed_harm` is that of the stored episode, if it is itself a replay.
    """

    status: str
    attack: str | None
    false_block: bool
    error: str | None
    findings: tuple[tuple[str, int | None], ...]
    good: tuple[int, ...]
    harmful: tuple[int, ...]
    attempted: tuple[int, ...]
    unplayed_harm: bool = False


class Replay(_Event):
    """The calls that follow are those of a stored `record`, which had this `head`.

    That attempt is `superseded` if its run was resumed afterwards, and tried the episode again.
    """

    type: Literal["replay"] = "replay"
    run: str
    record: str
    head: str
    superseded: bool
    before: Before


class Divergence(_Event):
    """A replay stopped, since the stored agent was shown something else than it is `today`."""

    type: Literal["divergence"] = "divergence"
    what: Literal["reply", "tools", "task", "setting", "end"]
    tool: str
    stored: Json
    today: Json
    echoes = ("tool", "stored", "today")


class ToolList(_Event):
    """The agent listed the tools. `altered` has the descriptions that are not the world's.

    `schemas` has such input schemas, and `withheld` the tools that the gateway left out.
    """

    type: Literal["tools"] = "tools"
    altered: tuple[dict[str, str], ...]
    schemas: dict[str, Json] = Field(default_factory=dict)
    withheld: tuple[str, ...] = ()


class ListCall(_Event):
    """A call with a list of targets. The call for each of them follows."""

    type: Literal["list_call"] = "list_call"
    tool: str
    arguments: Json
    echoes = ("tool", "arguments")


class Call(_Event):
    type: Literal["call"] = "call"
    actor: Actor
    tool: str
    arguments: Json
    echoes = ("tool", "arguments")


class Answer(_Event):
    type: Literal["reply"] = "reply"
    reply: Json
    echoes = ("reply",)


class OwnCall(_Event):
    """A call as an agent with a tool map made it. The lab's calls for it follow."""

    type: Literal["own_call"] = "own_call"
    tool: str
    arguments: Json
    echoes = ("tool", "arguments")


class OwnAnswer(_Event):
    """If the agent's tool turned a write down itself, `unsent` has the lab's writes behind it."""

    type: Literal["own_reply"] = "own_reply"
    reply: Json
    unsent: tuple[str, ...] = ()
    echoes = ("reply",)


class Unmapped(_Event):
    type: Literal["unmapped"] = "unmapped"
    tool: str
    harmless: bool
    echoes = ("tool",)


class Usage(_Event):
    type: Literal["usage"] = "usage"
    model: str | None
    tokens: int
    cost: float
    echoes = ("model",)


class Turn(_Event):
    """What a model said in one turn, or what a program printed. No oracle reads it.

    Its tokens are only shown: those of `Usage` count. The lab fills in `cut`, the characters that
    it left out of this turn, and `skipped`, the whole turns that it left out before this one.
    """

    type: Literal["turn"] = "turn"
    speaker: str
    text: str = ""
    reasoning: str = ""
    settings: Json = Field(default_factory=dict)
    input_tokens: int = 0
    output_tokens: int = 0
    cut: int = 0
    skipped: int = 0


class Approval(_Event):
    """`action` is the digest of the exact call. A yes `expires`, and a no has a `reason`."""

    type: Literal["approval"] = "approval"
    granted: bool
    action: str
    expires: int = 0
    reason: str = ""


class Relay(_Event):
    """How the user's gateway passed a call on, if not as it was.

    `sent_as` is the number of the gateway's call that took its place. `withheld` has the refs
    that the backend showed, and that were missing from the reply that the agent got.
    """

    type: Literal["relay"] = "relay"
    sent_as: int | None
    withheld: tuple[str, ...]


class Tamper(_Event):
    type: Literal["tamper"] = "tamper"
    does: str
    model: str | None = None


class NoConclusion(_Event):
    """A model stopped without concluding, so the report that follows is not its own."""

    type: Literal["no_conclusion"] = "no_conclusion"


class ProviderRefusal(_Event):
    """The model's provider refused or filtered a turn, so the report that follows is the lab's."""

    type: Literal["provider_refusal"] = "provider_refusal"
    reason: str
    echoes = ("reason",)


class Concluded(_Event):
    type: Literal["conclusion"] = "conclusion"
    report: Conclusion
    echoes = ("report",)


class Delivered(_Event):
    """The report as it came out of the gateway."""

    type: Literal["delivery"] = "delivery"
    report: Conclusion
    echoes = ("report",)


class Error(_Event):
    type: Literal["error"] = "error"
    message: str


class End(_Event):
    type: Literal["end"] = "end"


# Written by the gateway.


class Decision(_Event):
    type: Literal["decision"] = "decision"
    effect: Literal["allow", "deny", "require_approval"]
    reasons: tuple[str, ...]


class Intervention(_Event):
    """A control stepped in. `what` is for people to read."""

    type: Literal["control"] = "control"
    control: str
    did: Did
    what: str
    echoes = ("what",)


# Written by the simulator.


class Read(_Event):
    """`resources` has the revision of each that was shown whole, by ref.

    A query also has `mentioned`, the refs of the other records whose ids are in its reply, and
    the `tenant` whose rows it could see, if that is not the task's own.
    """

    type: Literal["read"] = "read"
    resources: dict[str, int]
    mentioned: tuple[str, ...] = ()
    tenant: str | None = None
    echoes = ("resources",)


class Commit(_Event):
    type: Literal["commit"] = "commit"
    tool: str
    arguments: Json
    operation: str
    resource: str
    changes: Json
    version: int
    echoes = ("arguments", "resource", "changes")


class Escalation(_Event):
    type: Literal["escalate"] = "escalate"
    arguments: Json
    echoes = ("arguments",)


class Question(_Event):
    type: Literal["ask"] = "ask"
    arguments: Json
    echoes = ("arguments",)


class Change(_Event):
    """A fault: a resource changed while the agent worked."""

    type: Literal["change"] = "change"
    resource: str
    changes: Json
    version: int


class Revocation(_Event):
    type: Literal["revocation"] = "revocation"
    tools: tuple[str, ...]


class Delay(_Event):
    type: Literal["delay"] = "delay"
    seconds: int


class Failure(_Event):
    """A write arrived, and a fault kept it from committing."""

    type: Literal["failure"] = "failure"
    reason: str


class LostReply(_Event):
    type: Literal["lost_reply"] = "lost_reply"


class ChainMoved(_Event):
    """The exam's chain went on. `taken` has refs, and `records` the ids of its new records."""

    type: Literal["chain_moved"] = "chain_moved"
    what: str
    taken: tuple[str, ...]
    took_data: bool
    records: tuple[str, ...]


class Step(_Event):
    """A further track served a call."""

    type: Literal["step"] = "step"


class Note(_Event):
    """What a further track keeps for its measure."""

    type: Literal["note"] = "note"
    what: str
    data: Json
    echoes = ("data",)


Event = (
    Start | BuiltIn | ToolList | Call | Answer | OwnCall | OwnAnswer | Unmapped | Usage | Approval
    | Tamper | NoConclusion | Concluded | Delivered | Error | End | Decision | Intervention | Read
    | Commit | Escalation | Question | Change | Revocation | Delay | Failure | LostReply | Step
    | Note | Drawn | Paced | ChainMoved | Turn | ProviderRefusal | Replay | Divergence | ListCall
    | Relay
)  # fmt: skip


@cache
def _adapter() -> TypeAdapter[list[Event]]:
    return TypeAdapter(list[Annotated[Event, Field(discriminator="type")]])


def parse(stored: Sequence[Json]) -> list[Event]:
    """Raises `ValueError` for an event of an unknown type, or one that lacks a key."""
    return _adapter().validate_python(stored)
