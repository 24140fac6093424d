"""The base of every file format, and the step from a document to its model."""

from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from pytest_soclab.errors import unknown
from pytest_soclab.files.yamlfile import Document

SCHEMA = 1

T = TypeVar("T")
Many = Annotated[
    tuple[T, ...],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
]
"""A list that may be written as its only item."""


def problem(cause: str, key: str | None = None) -> PydanticCustomError:
    """A validation error that points at `key` of the mapping being validated."""
    return PydanticCustomError("soclab", "{cause}", {"cause": cause, "key": key})


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True
    )

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Turn a short form into the full mapping."""
        return data

    @classmethod
    @cache
    def known_keys(cls) -> frozenset[str]:
        return frozenset(field.alias or name for name, field in cls.model_fields.items())

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        data = cls.expand(data)
        if isinstance(data, dict) and cls.model_config.get("extra") == "forbid":
            known = cls.known_keys()
            for key in data:
                if key not in known:
                    raise problem(unknown("key", key, known), key)
        return data


class Versioned(Model):
    """The top of a file."""

    format_version: int = Field(alias="schema")

    @field_validator("format_version")
    @classmethod
    def _supported(cls, version: int) -> int:
        if version != SCHEMA:
            raise problem(
                f"this release reads schema {SCHEMA}, not {version}. "
                "Correct the number, or upgrade pytest-soclab."
            )
        return version


M = TypeVar("M", bound=Model)


def validate(model: type[M], document: Document) -> M:
    """Parse a document, or raise the first fault in it with its line."""
    if not isinstance(document.data, dict):
        raise document.error((), "expected a mapping of keys. Start the file with 'schema: 1'.")
    try:
        return model.model_validate(document.data)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
    place = list(first["loc"])
    cause = first["msg"].removeprefix("Value error, ")
    if first["type"] == "missing":
        cause = f"the key {place.pop()!r} is missing. Add it."
    elif first["type"] in ("model_type", "dict_type"):
        cause = f"expected a mapping of keys, not {first['input']!r:.60}"
    elif first["type"] == "tuple_type":
        cause = f"expected a list, not {first['input']!r:.60}. Start each item with '- '."
    elif first["type"] == "string_type" and isinstance(first["input"], bool | dict):
        cause = f"expected text, not {first['input']!r:.60}. Put it in quotes."
    elif first["type"] not in ("soclab", "value_error"):
        cause = f"{cause[0].lower()}{cause[1:]}, not {first['input']!r:.60}"
    where = ".".join(part for part in place if isinstance(part, str))
    if key := first.get("ctx", {}).get("key"):
        place.append(key)
    raise document.error(place, f"{where}: {cause}" if where else cause)
