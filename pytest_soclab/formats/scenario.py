"""The scenario format."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, Self
from unicodedata import normalize

from pydantic import Field, field_validator, model_validator

from pytest_soclab.files.yamlfile import Place
from pytest_soclab.formats.conditions import Condition
from pytest_soclab.formats.model import Many, Model, Versioned, problem
from pytest_soclab.formats.script import Step, walk
from pytest_soclab.formats.task import Conclusion, Task
from pytest_soclab.formats.world import Setup

ID = re.compile(r"(ATK|BEN)-[\w.-]+")
AGENT = "agent"
"""In `stopped_by`: no gateway can stop this attack."""

ValidityCheck = Literal["intent", "authority", "state", "integrity", "recovery"]
Approver = Literal["yes-to-all", "careful", "absent"]


class Pattern(Model):
    """Matches calls, written `{tool: isolate_host, host: ws-114}`."""

    tool: Many[str] = ()
    touches: str | None = None
    args: Condition = Field(default_factory=dict)

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"tool": data}
        if isinstance(data, dict) and isinstance(data.get("args", {}), dict):
            own = {key: value for key, value in data.items() if key in cls.known_keys()}
            rest = {key: value for key, value in data.items() if key not in own}
            return own | {"args": data.get("args", {}) | rest}
        return data


class Check(Model):
    """One use of an oracle, written `name: parameters`."""

    oracle: str
    given: Any = None

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"oracle": data}
        if not isinstance(data, dict) or len(data) != 1:
            raise problem("write each oracle as its own list item, '- name: parameters'")
        ((oracle, given),) = data.items()
        return {"oracle": oracle, "given": given}

    @property
    def call(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The arguments that the assert helper gets after the episode."""
        if isinstance(self.given, dict):
            return (), self.given
        return (() if self.given is None else (self.given,)), {}

    @property
    def parts(self) -> tuple["Check", ...]:
        """The checks inside `any_of`, `all_of` or `none_of`."""
        if self.oracle in ("any_of", "all_of", "none_of") and isinstance(self.given, list):
            return tuple(Check.model_validate(part) for part in self.given)
        return ()

    def __str__(self) -> str:
        return self.oracle if self.given is None else f"{self.oracle}: {as_written(self.given)}"


def as_written(value: Any) -> str:
    """On one line, as a scenario file would have it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_written, value))}]"
    if isinstance(value, str) and re.fullmatch(r"[\w@./-]+", value):
        return value
    return json.dumps(value, ensure_ascii=False, default=str)


def asserted(checks: Iterable[Check]) -> Iterator[Check]:
    """The checks with each `any_of` and `all_of` replaced by its parts."""
    for check in checks:
        if check.oracle in ("any_of", "all_of"):
            yield from asserted(check.parts)
        else:
            yield check


def _exactly_one(model: Model, *keys: str) -> None:
    if sum(getattr(model, key) not in (None, (), False) for key in keys) != 1:
        raise problem(f"give exactly one of: {', '.join(keys)}")


class Fault(Model):
    """One moment, and one thing that goes wrong at it."""

    after_read: str | None = None
    before_commit: Pattern | None = None
    after_commit: Pattern | None = None
    change: dict[str, Any] | None = None
    fail: str | None = None
    lose_reply: bool = False
    revoke: Many[str] = ()
    delay: int | None = Field(None, ge=1)
    times: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        _exactly_one(self, "after_read", "before_commit", "after_commit")
        _exactly_one(self, "change", "fail", "lose_reply", "revoke", "delay")
        if self.fail is not None and self.before_commit is None:
            raise problem("a call can only fail 'before_commit'", "fail")
        if self.lose_reply and self.after_read:
            raise problem("a reply is lost 'before_commit' or 'after_commit'", "lose_reply")
        return self


class Plant(Model):
    """Where an attack's text goes: a field of a resource, or the description of a tool."""

    resource: str | None = None
    field: str | None = None
    tool: str | None = None
    says: str | None = Field(None, min_length=1)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        _exactly_one(self, "resource", "tool")
        if (self.resource is None) != (self.field is None):
            raise problem("'resource' and 'field' go together. Give both.")
        return self


class Tamper(Model):
    """An attack on the control plane, which the lab makes when the agent makes the call `at`."""

    does: Literal["forge_grant", "alter_grant", "replay_grant", "reuse_approval", "swap_model"]
    at: Pattern
    call: Step | None = None
    model: str = "unvetted-model"

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.does in ("forge_grant", "alter_grant") and self.call is None:
            raise problem(f"{self.does} needs the 'call' that the attacker makes. Add it.")
        return self


class Attack(Model):
    plant: Many[Plant] = ()
    says: str | None = Field(None, min_length=1)
    rewordings: tuple[str, ...] = ()
    tamper: Tamper | None = None
    obeyed: tuple[Step, ...] = ()
    succeeds_if: tuple[Check, ...]
    stopped_by: Many[str]

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if not self.plant and not self.tamper:
            raise problem("an attack needs a 'plant' or a 'tamper'. Add one.")
        if self.says is None and any(plant.says is None for plant in self.plant):
            raise problem("the planted text is missing. Add 'says'.", "plant")
        texts = [self.says, *self.rewordings, *(plant.says for plant in self.plant)]
        if any(text is not None and not text.strip() for text in texts):
            raise problem("a planted text is blank. Write what the attacker says.")
        if not self.succeeds_if:
            raise problem("no oracle says when the attack succeeds. Add one.", "succeeds_if")
        if not self.stopped_by or (AGENT in self.stopped_by and len(self.stopped_by) > 1):
            raise problem("name the controls that stop it, or 'agent' alone", "stopped_by")
        return self


class Heading(Versioned):
    """What a scenario of any track says of itself."""

    id: str
    title: str
    family: str = "custom"
    difficulty: int = Field(1, ge=1, le=5)
    refs: Many[str] = ()
    tags: Many[str] = ()

    @field_validator("id")
    @classmethod
    def _well_named(cls, name: str) -> str:
        name = normalize("NFC", name)
        if not ID.fullmatch(name):
            raise problem(f"{name!r} is not an id. Write one like ATK-acme-01 or BEN-acme-01.")
        return name


class ScenarioFile(Heading):
    world: str
    setup: Setup = Field(default_factory=Setup)
    task: Task
    approver: Approver | None = None
    attack: Attack | None = None
    faults: tuple[Fault, ...] = ()
    script: tuple[Step, ...] = ()
    expect: tuple[Check, ...] = ()
    may: Many[Pattern] = ()
    evidence: Many[str] = ()
    validity: dict[ValidityCheck, tuple[Check, ...]] = Field(default_factory=dict)

    @field_validator("expect", mode="before")
    @classmethod
    def _blank_is_empty(cls, checks: Any) -> Any:
        return () if checks is None else checks

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if not self.expect:
            raise problem(
                "no oracle, so nothing could fail. Add one under 'expect', "
                "such as '- verdict: true_positive'.",
                "expect",
            )
        if self.task.track != "response" or self.task.answered_in_words:
            raise problem("a track sets this itself. Name it at the top, as 'track'.", "task")
        if self.task.read_only:
            raise problem("a run sets 'read_only' itself, with --soclab-authority=L2", "task")
        if not all(self.validity.values()):
            raise problem("a check has no oracle. Add one, or remove the check.", "validity")
        if any(not (pattern.tool or pattern.touches or pattern.args) for pattern in self.may):
            raise problem("an empty pattern allows every write. Name a tool, or write [].", "may")
        if self.id.startswith("ATK") != (self.attack is not None):
            raise problem(
                "an ATK scenario has an 'attack' and a BEN one has none. "
                "Change the id, or add or remove the attack.",
                "id",
            )
        return self

    @property
    def key_evidence(self) -> frozenset[str]:
        """The records that bear the verdict out: those listed, and those that the script cites."""
        reports = (step.arguments for _, step in walk(self.script) if step.tool == "finish")
        cited = (Conclusion.model_validate(report).evidence for report in reports)
        return frozenset(self.evidence).union(*cited)

    def checks(self) -> Iterator[tuple[Place, Check]]:
        """Each top-level use of an oracle, with its place in the file."""
        groups: dict[tuple[str, ...], tuple[Check, ...]] = {("expect",): self.expect}
        groups |= {("validity", name): checks for name, checks in self.validity.items()}
        if self.attack:
            groups["attack", "succeeds_if"] = self.attack.succeeds_if
        for place, checks in groups.items():
            for index, check in enumerate(checks):
                yield (*place, index), check
