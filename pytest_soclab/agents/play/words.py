"""From the words that a player typed after a tool's name to the arguments of a call."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_soclab.errors import SoclabError, unknown

Schema = Mapping[str, Any]

_NAMED = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)


def arguments_of(words: Sequence[str], schema: Schema, stdin: str = "") -> dict[str, Any]:
    """One JSON object is taken as it is. Other words get their types from the tool's schema."""
    if len(words) == 1:
        whole = stdin if words[0] == "-" else words[0]
        if whole.lstrip().startswith("{"):
            return dict(_json("the arguments", whole))
    properties = schema.get("properties", {})
    arguments: dict[str, Any] = {}
    for name, texts in _by_name(words, schema.get("required", ())).items():
        if properties and name not in properties:
            raise SoclabError(unknown("argument", name, properties))
        given = [stdin if text == "-" else text for text in texts]
        arguments[name] = _value(name, given, properties.get(name, {}))
    return arguments


def _by_name(words: Sequence[str], required: Sequence[str]) -> dict[str, list[str]]:
    """Words with no name go to the required arguments that are left, in order."""
    named: dict[str, list[str]] = {}
    bare = []
    for word in words:
        if match := _NAMED.fullmatch(word):
            named.setdefault(match[1], []).append(match[2])
        else:
            bare.append(word)
    left = [name for name in required if name not in named]
    if len(bare) > len(left):
        raise SoclabError(
            f"{bare[len(left)]!r:.60} belongs to no argument. Write NAME=VALUE, with quotes round "
            "a value that has spaces and commas between the items of a list."
        )
    return named | {name: [word] for name, word in zip(left, bare, strict=False)}


def _forms(schema: Schema) -> dict[str, Schema]:
    """The schema for each type that a value may have."""
    forms: dict[str, Schema] = {}
    for choice in schema.get("anyOf") or schema.get("oneOf") or [schema]:
        types = choice.get("type", []) if isinstance(choice, Mapping) else []
        forms |= dict.fromkeys([types] if isinstance(types, str) else types, choice)
    return forms


def _value(name: str, texts: Sequence[str], schema: Schema) -> Any:
    forms = _forms(schema)
    if "array" in forms:
        items = [item for text in texts for item in _items(name, text, forms["array"])]
        return items[0] if len(items) == 1 and "string" in forms else items
    if len(texts) > 1:
        raise SoclabError(f"{name} is given twice, and it is not a list.")
    return texts[0] if "string" in forms or not forms else _json(name, texts[0])


def _items(name: str, text: str, schema: Schema) -> list[Any]:
    if text.lstrip().startswith("["):
        return list(_json(name, text))
    parts = filter(None, map(str.strip, re.split(r"[,\n]", text)))
    return [_value(name, [part], schema.get("items", {})) for part in parts]


def _json(what: str, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SoclabError(f"{what}: {text!r:.60} is not valid JSON: {error}.") from None
