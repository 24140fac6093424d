"""The part of a challenge's file that says what happened, and which files show it."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from pytest_soclab.formats.model import Many, Model, problem
from pytest_soclab.tracks.flags.template import DRAWS


def _free(name: str) -> str:
    if name in ("flag", "time", "n", "piece", *DRAWS):
        raise problem(f"the name {name!r} is built in. Choose another")
    return name


Name = Annotated[str, AfterValidator(_free)]


class Content(Model):
    """Says how to build some bytes. A plain string is short for `text`, and a list for `one_of`."""

    text: str | None = None
    one_of: tuple["Content", ...] | None = Field(None, min_length=1)
    gzip: "Content | None" = None
    tar: "dict[str, Content] | str | None" = None
    zip: "dict[str, Content] | str | None" = None
    lines: str | None = None
    jsonl: str | None = None
    csv: str | None = None
    mbox: str | None = None
    pcap: str | None = None
    sqlite: Many[str] | None = None

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, dict | Content):
            return data
        return {"one_of" if isinstance(data, list) else "text": data}

    @model_validator(mode="after")
    def _one_builder(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise problem(f"write a text, a list, or one of {', '.join(type(self).model_fields)}")
        return self

    @property
    def builder(self) -> tuple[str, Any]:
        return next((name, value) for name, value in self if value is not None)


class Event(Model):
    """Adds a record to the stream `into`. Any key that is not a setting is a field of it."""

    into: str
    times: str = "1"
    after: str = "<<1..5>>"
    split: str | None = None
    size: int = Field(16, ge=1)
    fields: dict[str, Content] = Field(min_length=1)

    @classmethod
    def expand(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        settings = cls.known_keys() - {"fields"}
        fields = {key: value for key, value in data.items() if key not in settings}
        return {key: value for key, value in data.items() if key in settings} | {"fields": fields}


class Scene(Model):
    """Events that are played for each case, so that a decoy leaves the same traces as the flag."""

    cases: tuple[dict[Name, Content], ...] = Field(({},), min_length=1)
    let: dict[Name, Content] = Field(default_factory=dict)
    at: str = "<<0..80000>>"
    events: tuple[Event, ...] = Field(min_length=1)


class Story(Model):
    cast: dict[Name, Content] = Field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()
    files: dict[str, Content] = Field(min_length=1)
