"""The server's tools with their arguments, read from the table in `tools.yaml`.

The server checks arguments with pydantic, so one model gives a tool's schema and its errors.
"""

import json
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from pytest_soclab.files import yamlfile

PREFIX = "falcon_"

_ARGUMENT = re.compile(
    r"(?P<name>\w+)(?P<nullable>\?)?(?::(?P<type>[\w|]+))?"
    r"(?:\((?P<least>.+?)\.\.(?P<most>.*)\))?(?:=(?P<default>.+))?"
)
_TYPES: dict[str, Any] = {
    "text": str,
    "int": int,
    "number": float,
    "bool": bool,
    "object": dict[str, Any],
    "any": Any,
    "texts": list[str],
    "numbers": list[float],
    "objects": list[dict[str, Any]],
    "labels": list[dict[str, str]],
    "text_or_texts": str | list[str],
}
_HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
_GROUPS = {
    "reads": (True, False, True, True),
    "adds": (False, False, False, True),
    "changes": (False, True, False, True),
    "sets": (False, True, True, True),
}


@dataclass(frozen=True)
class Signature:
    model: type[BaseModel]
    annotations: Mapping[str, bool]

    def checked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments with their defaults. Wrong ones raise pydantic's `ValidationError`."""
        given = {name: self._decoded(name, value) for name, value in arguments.items()}
        return self.model.model_validate(given).model_dump()

    def _decoded(self, name: str, value: Any) -> Any:
        """As on the server, a list, an object or a null may come as JSON text."""
        field = self.model.model_fields.get(name)
        if field and field.annotation is not str and isinstance(value, str):
            with suppress(ValueError, RecursionError):
                if isinstance(decoded := json.loads(value), list | dict | None):
                    return decoded
        return value


@cache
def signatures() -> dict[str, Signature]:
    """Each tool by its name without the prefix."""
    table = yamlfile.read(Path(__file__).with_name("tools.yaml")).data
    return {
        name: Signature(_model(name, arguments), dict(zip(_HINTS, _GROUPS[group], strict=True)))
        for group, tools in table.items()
        for name, arguments in tools.items()
    }


def _model(tool: str, arguments: str) -> type[BaseModel]:
    fields: dict[str, Any] = dict(map(_field, shlex.split(arguments)))
    return create_model(f"{tool}Arguments", **fields)


def _field(written: str) -> tuple[str, tuple[Any, Any]]:
    parts = _ARGUMENT.fullmatch(written)
    assert parts is not None, written
    kind = parts["type"] or "text"
    choices = tuple(int(choice) if choice.isdigit() else choice for choice in kind.split("|"))
    annotation = Literal[choices] if len(choices) > 1 else _TYPES[kind]
    keys = ("min_length", "max_length") if kind == "texts" else ("ge", "le")
    ends = zip(keys, (parts["least"], parts["most"]), strict=True)
    settings = {key: json.loads(end) for key, end in ends if end}
    if default := parts["default"]:
        value = json.loads(default) if kind in ("int", "number", "bool") else default
        settings["default"] = [value] if kind == "texts" else value
    elif parts["nullable"]:
        settings["default"] = None
    return parts["name"], (
        annotation | None if parts["nullable"] else annotation,
        Field(**settings),
    )
