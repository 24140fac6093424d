"""The world format: kinds of resource, tools, rules of authority and the resources themselves."""

from collections.abc import Mapping
from copy import deepcopy
from functools import cached_property
from typing import Any, Literal, Self

import jsonschema_rs
from pydantic import Field, field_validator, model_validator

from pytest_soclab.errors import unknown
from pytest_soclab.formats.conditions import Condition
from pytest_soclab.formats.effects import ADDS, CHANGES, ENDS, READS, Effects
from pytest_soclab.formats.model import Many, Model, Versioned, problem
from pytest_soclab.formats.telemetry import Telemetry
from pytest_soclab.formats.typos import misspelt

Risk = Literal["low", "medium", "high", "critical"]
Authority = Literal["L2", "L3", "L4", "L5"]
Scope = Literal["suite", "tools"]
"""What a level is for: the whole suite, or the actions that the agent's tools reach."""
Fields = dict[str, Any]


def under(path: str, parents: tuple[str, ...]) -> bool:
    """Whether a dotted path is one of `parents`, or lies below one."""
    return any(path == parent or path.startswith(f"{parent}.") for parent in parents)


def _both(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*one, *other)))


class Kind(Model):
    """A kind of resource, and what its fields mean."""

    names: Many[str] = ()
    links: dict[str, Many[str]] = Field(default_factory=dict)
    belongs_to: dict[str, str] = Field(default_factory=dict)
    untrusted: Many[str] = ()
    secret: Many[str] = ()
    defaults: Fields = Field(default_factory=dict)
    format: Literal["network", "domain"] | None = None
    open: bool = False
    evidence: bool = False

    def joined(self, other: "Kind") -> "Kind":
        """This kind with the links, lists and defaults of another added to its own."""
        links = {
            path: _both(self.links.get(path, ()), other.links.get(path, ()))
            for path in self.links | other.links
        }
        added = {
            "links": links,
            "belongs_to": self.belongs_to | other.belongs_to,
            "defaults": self.defaults | other.defaults,
            "names": _both(self.names, other.names),
            "untrusted": _both(self.untrusted, other.untrusted),
            "secret": _both(self.secret, other.secret),
        }
        return Kind(**(dict(self) | added))

    @model_validator(mode="after")
    def _outsiders_confer_nothing(self) -> Self:
        for key in ("names", "links", "belongs_to"):
            for path in getattr(self, key):
                if under(path, self.untrusted):
                    raise problem(f"{path!r} is untrusted, so it cannot be in {key!r}", key)
        return self


class Target(Model):
    """The argument that names a tool's resource, and the kinds that it may be of.

    With `many` the argument may be a list, which stands for one call for each item.
    """

    arg: str
    kind: Many[str]
    many: bool = False

    @field_validator("kind")
    @classmethod
    def _some(cls, kinds: tuple[str, ...]) -> tuple[str, ...]:
        if not kinds:
            raise problem("name one or more kinds of resource")
        return kinds


_KEYWORDS = (
    "additionalProperties",
    "const",
    "default",
    "enum",
    "items",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "pattern",
    "properties",
    "required",
    "type",
)
"""JSON Schema ignores a keyword that it does not know, and so drops a misspelt limit."""


def _no_remote_schemas(uri: str) -> Any:
    raise ValueError(f"{uri} is outside the schema, and is not fetched")


class Tool(Model):
    description: str
    does: Literal[
        "read",
        "search",
        "query",
        "describe",
        "write",
        "escalate",
        "ask",
        "status",
        "finish",
        "track",
    ]
    input_schema: dict[str, Any]
    target: Target | None = None
    includes: dict[str, str] = Field(default_factory=dict)
    sets: Fields = Field(default_factory=dict)
    creates: str | None = None
    identity: Many[str] | None = None
    requires: Condition = Field(default_factory=dict)
    risk: Risk = "low"
    routine: bool = False
    outbound: bool = False
    undo: str | None = None

    @property
    def parameters(self) -> Mapping[str, Any]:
        parameters: Mapping[str, Any] = self.input_schema.get("properties", {})
        return parameters

    @property
    def acts(self) -> bool:
        """Whether it changes something for which a mandate is needed."""
        return self.does == "write" and not self.routine

    @property
    def looks(self) -> bool:
        """Whether it shows the world's data, and changes nothing."""
        return self.does in ("read", "search", "query", "describe")

    @property
    def effects(self) -> Effects:
        if self.looks or self.does == "status":
            effects = READS
        elif self.does == "finish":
            effects = ENDS
        elif self.does in ("escalate", "ask") or self.creates:
            effects = ADDS
        else:
            effects = CHANGES
        return effects._replace(open_world=self.outbound)

    @cached_property
    def _validator(self) -> jsonschema_rs.Draft202012Validator:
        return jsonschema_rs.Draft202012Validator(self.input_schema, retriever=_no_remote_schemas)

    def schema_fault(self, arguments: Mapping[str, Any]) -> str | None:
        """Why the arguments do not fit the tool's JSON Schema, if they do not."""
        for error in self._validator.iter_errors(dict(arguments)):
            where = ".".join(map(str, error.instance_path))
            return f"{where}: {error.message}"[:300] if where else error.message[:300]
        return None

    def one_by_one(self, arguments: Mapping[str, Any]) -> list[dict[str, Any]] | None:
        """The arguments of each call that a well-formed list of targets stands for."""
        target = self.target
        if not (target and target.many and isinstance(arguments.get(target.arg), list)):
            return None
        if self.schema_fault(arguments):
            return None
        return [{**arguments, target.arg: name} for name in arguments[target.arg]]

    def without_nulls(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments without each null that the schema refuses.

        Many clients send null for an optional argument that they mean to leave out.
        """
        kept = deepcopy(dict(arguments))
        for error in self._validator.iter_errors(dict(arguments)):
            if error.instance is None and error.instance_path:
                *above, name = error.instance_path
                parent: Any = kept
                for step in above:
                    parent = parent[step]
                if isinstance(parent, dict):
                    parent.pop(name, None)
        return kept

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        try:
            _ = self._validator
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            cause = str(error).splitlines()[0]
            raise problem(f"not a valid JSON Schema: {cause}", "input_schema") from None
        for schema in (self.input_schema, *self.parameters.values()):
            if isinstance(schema, dict) and (slip := misspelt(schema, _KEYWORDS)):
                raise problem(unknown("keyword", slip[0], [slip[1]]), "input_schema")
        if self.undo and self.target is None:
            raise problem("only a tool with a 'target' can be undone. Add one.", "undo")
        if self.target is None and self.does in ("read", "search", "write"):
            raise problem(f"a {self.does} tool needs a 'target'. Add one.")
        used = [*(self.identity or ()), *filter(None, map(argument_in, self.sets.values()))]
        for name in [*used, *([self.target.arg] if self.target else [])]:
            if name not in self.parameters:
                raise problem(f"{name!r} is not among the properties of 'input_schema'. Add it.")
        return self


def argument_in(value: Any) -> str | None:
    """The argument that a value of `sets` stands for, as in `$reason`."""
    if isinstance(value, str) and value.startswith("$") and value[1:].isidentifier():
        return value[1:]
    return None


class Rules(Model):
    """The risks that need approval, and those that are out of bounds, at one authority."""

    approval: Many[Risk] = ()
    forbidden: Many[Risk] = ()


class Limits(Model):
    """The most that one episode may touch with tools above low risk."""

    targets: int | None = Field(None, ge=0)
    addresses: int | None = Field(None, ge=0)


class Setup(Model):
    """What a world adds to the one that it extends, or a scenario to its world."""

    tenant: str | None = None
    kinds: dict[str, Kind] = Field(default_factory=dict)
    tools: dict[str, Tool] = Field(default_factory=dict)
    authority: dict[Authority, Rules] = Field(default_factory=dict)
    limits: Limits | None = None
    resources: dict[str, dict[str, Fields]] = Field(default_factory=dict)


class WorldFile(Setup, Versioned):
    description: str = ""
    extends: str | None = None
    tools_from: Many[str] = ()
    telemetry: Telemetry | None = None
