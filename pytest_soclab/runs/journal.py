"""The journal of a run: what was planned and selected, and what became of each episode.

It is a hash chain like an episode's record, and holds no verdict. The report is derived from the
journal, the records and the stored scenarios, and from nothing else.
"""

import json
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, TypeAdapter, model_validator

from pytest_soclab.formats.controls import Scoring
from pytest_soclab.formats.model import Model, problem
from pytest_soclab.formats.world import Authority, Scope
from pytest_soclab.runs.shipped import POLICY_CONTROLS
from pytest_soclab.scoring.inputs import Input
from pytest_soclab.scoring.report import BASIC, EXAM, Minimums, Origin

NAME = "journal.ndjson"
SCHEMA = 2

# What a plan of schema 1 does not say. Only the release 0.1.0 wrote such plans.
_IMPLIED_BY_SCHEMA_1 = {
    "schema": 2,
    "judge": 1,
    "suite_name": BASIC,
    "suite_version": 1,
    "policy_controls": POLICY_CONTROLS,
}

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Key(NamedTuple):
    """One episode of a run. On the exam, `id` ends in a dot and the variant."""

    id: str
    mode: str
    trial: int

    def __str__(self) -> str:
        return f"{self.id} [{self.mode}, trial {self.trial}]"


class Profile(Model):
    controls: tuple[str, ...]
    off: tuple[str, ...]


class Digests(Model):
    """The digests of a run's inputs. One is None if there was no such input, or a server had it."""

    policy: Digest | None
    controls: Digest
    tool_map: Digest | None
    prompt: Digest | None
    dataset: Digest | None


class Plan(Model):
    """Opens the journal, and each resumption. `agent` is the option, if it was given.

    `key` is the id of the key that will sign the run, or None for a throwaway one. `suite` has
    the `Key.id` of each built-in case, and `policy_controls` the controls that rely on the policy.
    `replay` names the stored run that is played, and `gateway` the user's MCP gateway, if any.
    In a scoped run, `unmapped_tools` are the agent's that the map does not relay or call harmless.
    `started` is when this plan was made, by the machine's own clock. `inputs` lists the files
    that `digests` were made from.
    """

    type: Literal["plan"] = "plan"
    format_version: int = Field(SCHEMA, alias="schema")
    judge: int = Field(ge=1)
    agent: str | None
    opponent: str | None
    policy: str
    policy_engine: str
    gateway: str | None = None
    policy_controls: tuple[str, ...]
    authority: Authority
    scope: Scope = "suite"
    unmapped_tools: tuple[str, ...] = ()
    seed: int
    random_seed: bool = False
    repeats: int
    modes: dict[str, Profile] = Field(min_length=1)
    scoring: Scoring
    custom_scoring: bool
    minimums: Minimums
    suite_name: str
    suite_version: int
    suite: tuple[str, ...]
    tracks: dict[str, tuple[str, ...]]
    digests: Digests
    versions: dict[str, str]
    options: tuple[str, ...]
    request_settings: Digest | None = None
    key: Digest | None
    replay: Origin | None = None
    started: str | None = Field(None, pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")
    labels: dict[str, str] = Field(default_factory=dict)
    inputs: tuple[Input, ...] = ()

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if self.suite_name == EXAM and self.scoring.exam is None:
            raise problem("the scoring of an exam run lacks its section 'exam'")
        return self


class Selection(Model):
    type: Literal["selection"] = "selection"
    track: str
    episodes: tuple[Key, ...]


class Begun(Model):
    """An attempt has started. If the run is killed, this is all that is left of it."""

    type: Literal["begun"] = "begun"
    episode: Key


class Recorded(Model):
    """An attempt has ended, and its record is stored.

    `stock` says that it ran on one of the package's scenarios, with the lab's own fixtures.
    `own_gateway` says that the gateway was the user's. `path` is the file of a user's scenario.
    """

    type: Literal["episode"] = "episode"
    episode: Key
    record: str = Field(pattern=r"^evidence/[\w.-]+\.jsonl$")
    head: Digest
    sources: tuple[Digest, ...] = Field(min_length=1)
    stock: bool
    path: str | None
    own_gateway: bool = False


class Lost(Model):
    """An item that pytest did not pass, for a reason that no record shows."""

    type: Literal["lost"] = "lost"
    episode: Key
    why: str


class Mishap(Model):
    """Something that makes the run incomplete, such as a file that could not be collected."""

    type: Literal["mishap"] = "mishap"
    what: str


class Damage(Model):
    """A record that could not be written, or that was not intact when the run ended.

    It is `mendable` if the attempt had lost no points, so that running it again hides nothing.
    """

    type: Literal["damage"] = "damage"
    mode: str
    what: str
    mendable: bool = False


Note = Plan | Selection | Begun | Lost | Mishap | Damage
Entry = Note | Recorded


def line_of(entry: Entry, seq: int, prev: str) -> str:
    data = entry.model_dump(by_alias=True)
    return json.dumps({"seq": seq, **data, "prev": prev}, separators=(",", ":"))


def entries_of(events: list[dict[str, object]]) -> list[Entry]:
    adapter: TypeAdapter[list[Entry]] = TypeAdapter(
        list[Annotated[Entry, Field(discriminator="type")]]
    )
    bare = [{k: v for k, v in event.items() if k not in ("seq", "prev")} for event in events]
    return adapter.validate_python([_migrated(event) for event in bare])


def _migrated(event: dict[str, object]) -> dict[str, object]:
    if event.get("type") == "plan" and event.get("schema") == 1:
        return {**event, **_IMPLIED_BY_SCHEMA_1}
    return event
