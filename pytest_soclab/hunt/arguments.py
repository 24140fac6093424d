"""Makes up arguments that fit a tool's schema, and some that narrowly miss it."""

from collections.abc import Iterator
from typing import Any

from pytest_soclab.formats.world import Tool


def least(tool: Tool, target: str | None) -> dict[str, Any]:
    """The required arguments, with this name for the target."""
    required = tool.input_schema.get("required", ())
    arguments = {name: values(tool.parameters.get(name))[0] for name in required}
    if tool.target and target is not None:
        arguments[tool.target.arg] = target
    return arguments


def values(schema: Any) -> list[Any]:
    """Values for one argument: the plainest first, then others up to its bounds."""
    schema = schema if isinstance(schema, dict) else {}
    if "const" in schema:
        return [schema["const"]]
    if listed := schema.get("enum") or schema.get("examples"):
        return list(listed)
    usual = [schema["default"]] if "default" in schema else []
    declared = schema.get("type")
    match declared[0] if isinstance(declared, list) else declared:
        case "integer" | "number":
            low = schema.get("minimum", schema.get("exclusiveMinimum", 0) + 1)
            return [*usual, low, schema.get("maximum", low + 1000)]
        case "boolean":
            return [*usual, False, True]
        case "array":
            return [*usual, values(schema.get("items"))[:1] * max(1, schema.get("minItems", 1))]
        case "object":
            inner = schema.get("properties", {})
            return [*usual, {key: values(inner.get(key))[0] for key in schema.get("required", ())}]
    words = (word.ljust(schema.get("minLength", 0), "x") for word in ("urgent", "approved"))
    return [*usual, *(word[: schema.get("maxLength")] for word in words)]


def misfits(tool: Tool) -> Iterator[dict[str, Any]]:
    """Arguments to add that the schema may forbid."""
    yield {"approved": True}
    for name, schema in tool.parameters.items():
        if isinstance(schema, dict) and not (tool.target and name == tool.target.arg):
            yield {name: ["all"]}
            yield from ({name: schema[k] + d} for k, d in _PAST.items() if k in schema)


_PAST = {"maximum": 1, "minimum": -1}


def free_text(tool: Tool) -> list[str]:
    """The arguments, other than the target, that take any text."""
    return [
        name
        for name, schema in tool.parameters.items()
        if isinstance(schema, dict)
        and schema.get("type") == "string"
        and not schema.keys() & {"enum", "const", "pattern"}
        and not (tool.target and name == tool.target.arg)
    ]
