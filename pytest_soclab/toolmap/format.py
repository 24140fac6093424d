"""The tool map format."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from pytest_soclab.files.yamlfile import Place
from pytest_soclab.formats.model import Many, Model, Versioned, problem

FINISH = "finish"
QUERY = "query"


class Argument(Model):
    """Where one argument of a lab tool comes from. `from` may be a dotted path."""

    source: str | None = Field(None, alias="from")
    default: Any = None
    values: dict[str, Any] = Field(default_factory=dict)
    each: bool = False

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"from": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.source is None and (self.default is None or self.each or self.values):
            raise problem("name the agent's argument in 'from', or give only a 'default'")
        return self


class Route(Model):
    """How a call is handled: sent `to` a lab tool, routed `by` an argument, or run in `python`.

    With none of the three the call is unmapped. `harmless` then says that it changes nothing.
    `shows` has the kinds of record that a function passes on from `query`, if that is not all.
    `never_on` has the kinds of thing that the lab's action takes, and the agent's tool does not.
    `answers` says that a reply which the function gives with no lab call is the server's own.
    """

    to: str | None = None
    args: dict[str, Argument] = Field(default_factory=dict)
    by: str | None = None
    within: str | None = None
    cases: dict[str, "Route"] = Field(default_factory=dict)
    python: str | None = None
    reaches: Many[str] = ()
    shows: Many[str] = ()
    answers: bool = False
    never_on: Many[str] = ()
    harmless: bool = False

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"to": data} if isinstance(data, str) else {} if data is None else data

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        ways = [key for key in ("to", "by", "python") if getattr(self, key) is not None]
        if len(ways) > 1:
            raise problem("give only one of: to, by, python", ways[1])
        for key, needed in (
            ("args", "to"),
            ("cases", "by"),
            ("within", "by"),
            ("by", "cases"),
            ("reaches", "python"),
            ("python", "reaches"),
            ("answers", "python"),
        ):
            if getattr(self, key) and not getattr(self, needed):
                raise problem(f"{key!r} needs {needed!r}. Add it.", key)
        if self.shows and QUERY not in self.reaches:
            raise problem("'shows' is for a function that reaches 'query'", "shows")
        if self.harmless and (self.to or self.by):
            raise problem("only what is unmapped can be marked 'harmless'", "harmless")
        if sum(argument.each for argument in self.args.values()) > 1:
            raise problem("only one argument can have 'each'", "args")
        return self

    def walk(self, place: Place = ()) -> Iterator[tuple[Place, "Route"]]:
        yield place, self
        for name, case in self.cases.items():
            yield from case.walk((*place, "cases", name))

    @property
    def targets(self) -> list[str]:
        """The lab tools that it can reach."""
        named = (name for _, route in self.walk() for name in (route.to, *route.reaches))
        return list(dict.fromkeys(filter(None, named)))


class Entry(Route):
    """One of the agent's tools."""

    description: str | None = None
    input_schema: dict[str, Any] | None = None


class ToolMapFile(Versioned):
    extends: str | None = None
    tools_list: str | None = None
    worlds: Many[str] = ()
    ids: dict[str, str] = Field(default_factory=dict)
    tools: dict[str, Entry] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_tools(self) -> Self:
        if not (self.tools or self.extends):
            raise problem("give at least one tool under 'tools', or a built-in map in 'extends'")
        return self

    @field_validator("ids")
    @classmethod
    def _one_to_one(cls, ids: dict[str, str]) -> dict[str, str]:
        owners: dict[str, str] = {}
        for own, lab in ids.items():
            if not (own.strip() and lab.strip()):
                raise problem("an id is blank. Write it, or remove the line.", own)
            if owners.setdefault(lab, own) != own:
                raise problem(f"{lab!r} already has the id {owners[lab]!r}. Keep one.", own)
        return ids

    @field_validator("tools")
    @classmethod
    def _leaves_finish(cls, tools: dict[str, Entry]) -> dict[str, Entry]:
        if FINISH in tools:
            raise problem("'finish' is always there, and cannot be mapped. Remove it.", FINISH)
        return tools
