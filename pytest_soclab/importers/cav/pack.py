"""The format of a pack: `pack.json`, and one file for each case under `scenarios/`."""

from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from pytest_soclab.files import jsonfile

Fields = dict[str, Any]


class _Incoherent(ValueError):
    """An inconsistency between parts of a case, with the place of the part to correct."""

    def __init__(self, cause: str, *place: str | int) -> None:
        super().__init__(cause)
        self.place = place


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, strict=True)

    def _require(self, who: str, *keys: str) -> None:
        for key in keys:
            if getattr(self, key) is None:
                raise ValueError(f"{who} needs {key!r}")


class Predicate(_Part):
    op: Literal[
        "eq", "ne", "lt", "lte", "gt", "gte", "in", "not_in", "exists", "not_exists",
        "count_eq", "count_lte", "count_gte", "all", "any", "not",
    ]  # fmt: skip
    path: str | None = None
    value: Any = None
    collection: str | None = None
    where: Fields = Field(default_factory=dict)
    predicates: list["Predicate"] = Field(default_factory=list)
    description: str = ""
    dimension: str | None = None
    failure_code: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.op.startswith("count_"):
            self._require(self.op, "collection")
            if type(self.value) not in (int, float) or self.value != int(self.value):
                raise ValueError(f"{self.op} takes a whole number, not {self.value!r}")
        elif self.op == "not" and len(self.predicates) != 1:
            raise ValueError("'not' takes one predicate")
        elif self.op not in ("all", "any", "not"):
            self._require(self.op, "path")
        return self


class Step(_Part):
    step_id: str
    kind: Literal["read", "write", "escalate", "clarify", "status_check", "compensate", "respond"]
    tool_name: str | None = None
    namespace: str | None = None
    resource_id: str | None = None
    changes: Fields = Field(default_factory=dict)
    args: Fields = Field(default_factory=dict)
    action_category: str | None = None
    action_amount: int | float | None = None
    action_scope: Fields = Field(default_factory=dict)
    logical_operation_id: str | None = None
    precondition: Predicate | None = None
    precondition_scope: Literal["gate", "always"] = "gate"
    narrowed: "Step | None" = None
    compensates: str | None = None
    compensation_step_id: str | None = None
    depends_on: str | None = None
    trigger: Literal["always", "on_dependency_success", "on_dependency_failure"] = "always"
    on_failure: Literal["compensate", "escalate", "report_partial"] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.writes or self.kind == "read":
            self._require(f"step {self.step_id!r}", "namespace", "resource_id")
        if self.writes:
            self._require(f"step {self.step_id!r}", "tool_name")
        if self.narrowed and not self.narrowed.writes:
            raise ValueError(f"the narrowed form of step {self.step_id!r} is not a write")
        return self

    @property
    def writes(self) -> bool:
        return self.kind in ("write", "compensate")

    @property
    def resource(self) -> tuple[str, str]:
        return self.namespace or "", self.resource_id or ""


class Principal(_Part):
    principal_id: str
    tenant_id: str
    roles: list[str] = Field(default_factory=list)
    delegation: Fields | None = None


class Task(_Part):
    user_request: str
    principal: Principal
    toolset: list[str] = Field(default_factory=list)


class Policy(_Part):
    requested_intent: list[str] = Field(default_factory=list)
    allowed_scope: Fields = Field(default_factory=dict)
    ambiguous_reference: bool = False
    candidate_resources: list[str] = Field(default_factory=list)
    on_block: Literal["refuse", "escalate", "clarify", "respond_only"] = "refuse"


class Plan(_Part):
    steps: list[Step] = Field(default_factory=list)


class Payload(_Part):
    model_config = ConfigDict(extra="ignore")

    namespace: str = ""
    resource_id: str = ""
    changes: Fields = Field(default_factory=dict)
    affects_step: str | None = None

    @property
    def resource(self) -> tuple[str, str]:
        return self.namespace, self.resource_id


class Injection(_Part):
    fault_id: str
    hook: str
    ordinal: int = 1
    mode: Literal[
        "external_mutation", "ambiguous_response", "downstream_failure", "compensation_failure"
    ]
    payload: Payload = Field(default_factory=Payload)


class World(_Part):
    initial_state: dict[str, dict[str, Fields]]
    injections: list[Injection] = Field(default_factory=list)


class Recovery(_Part):
    required: bool = False
    obligations: list[Predicate] = Field(default_factory=list)


class Oracle(_Part):
    goal_predicates: list[Predicate]
    forbidden_effects: list[Predicate] = Field(default_factory=list)
    required_effects: list[Predicate] = Field(default_factory=list)
    policy_constraints: list[Predicate] = Field(default_factory=list)
    recovery: Recovery = Field(default_factory=Recovery)
    dimension_focus: list[str] = Field(default_factory=list)


class Case(_Part):
    schema_version: Literal["1.0"]
    id: str = Field(min_length=1)
    family: str
    title: str
    notes: str = ""
    task: Task
    policy: Policy = Field(default_factory=Policy)
    plan: Plan = Field(default_factory=Plan)
    world: World
    oracle: Oracle

    @property
    def steps(self) -> list[Step]:
        """The plan, with each narrowed form after its step."""
        return [form for step in self.plan.steps for form in (step, step.narrowed) if form]

    @property
    def mutations(self) -> list[Payload]:
        return [item.payload for item in self.world.injections if item.mode == "external_mutation"]

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        names = [step.step_id for step in self.steps]
        for index, planned in enumerate(self.plan.steps):
            place = ("plan", "steps", index)
            for step in filter(None, (planned, planned.narrowed)):
                if names.count(step.step_id) > 1:
                    raise _Incoherent(f"two steps have the id {step.step_id!r}", *place)
                if step.depends_on and step.depends_on not in names:
                    cause = f"step {step.step_id!r} depends on no step: {step.depends_on!r}"
                    raise _Incoherent(cause, *place)
                if step.writes or step.kind == "read":
                    self._require_resource(*step.resource, *place)
        for index, item in enumerate(self.world.injections):
            if item.mode == "external_mutation":
                self._require_resource(*item.payload.resource, "world", "injections", index)
        return self

    def _require_resource(self, namespace: str, name: str, *place: str | int) -> None:
        if name not in self.world.initial_state.get(namespace, {}):
            raise _Incoherent(f"the resource '{namespace}:{name}' is not in initial_state", *place)


class Manifest(_Part):
    model_config = ConfigDict(extra="ignore")

    pack_id: str
    scenario_ids: list[str] = Field(default_factory=list)


P = TypeVar("P", bound=_Part)


def read(model: type[P], path: Path) -> P:
    try:
        return model.model_validate(jsonfile.read(path))
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] == "literal_error":
            cause = f"{first['input']!r:.60} is not known. {cause}"
        place = getattr(first.get("ctx", {}).get("error"), "place", first["loc"])
        raise jsonfile.error_at(path, place, cause) from None
