"""The lab's tools, in names and schemas that every provider takes."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic_ai.tools import ToolDefinition

from pytest_soclab.agents.protocol import ToolSpec

_LONGEST_NAME = 64
_LONG_TEXT = 1000


def offered(specs: Sequence[ToolSpec]) -> dict[str, ToolDefinition]:
    """Each tool by its own name. No two are offered under the same one."""
    taken = {spec.name for spec in specs if portable_name(spec.name) == spec.name}
    tools = {}
    for spec in specs:
        name, description = portable_name(spec.name), spec.description
        if name != spec.name:
            stem, number = name[: _LONGEST_NAME - 5], 1
            while name in taken:
                number += 1
                name = f"{stem}_{number}"
            taken.add(name)
            description = f"{description} Also called {spec.name}.".strip()
        tools[spec.name] = ToolDefinition(
            name=name,
            description=description,
            parameters_json_schema=_portable_schema(spec.input_schema),
            strict=False,  # Or the provider would keep the model from making a malformed call.
        )
    return tools


def portable_name(name: str) -> str:
    """OpenAI allows only these characters, and Gemini and Bedrock want a letter first."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return (name if name[:1].isalpha() else f"tool_{name}")[:_LONGEST_NAME]


def _portable_schema(schema: Any) -> Any:
    """The schema with each long `maxLength` put in words. The lab still holds calls to it.

    llama.cpp makes a grammar of the tools. One such limit breaks that, for all of them.
    """
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    if "items" in schema:
        schema["items"] = _portable_schema(schema["items"])
    if properties := schema.get("properties"):
        schema["properties"] = {key: _portable_schema(item) for key, item in properties.items()}
    if schema.get("maxLength", 0) >= _LONG_TEXT:
        limit = f"At most {schema.pop('maxLength')} characters."
        schema["description"] = f"{schema.get('description', '')} {limit}".strip()
    return schema
