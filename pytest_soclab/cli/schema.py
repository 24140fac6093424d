"""JSON Schemas of the formats as people write them, short forms included."""

import argparse
import json
from collections.abc import Iterable
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from pytest_soclab.cli import project
from pytest_soclab.exam.moves import MOVES
from pytest_soclab.formats.controls import ControlFile, ProfilesFile, Scoring
from pytest_soclab.formats.exam import ExamFile
from pytest_soclab.formats.model import SCHEMA, Model
from pytest_soclab.formats.scenario import ScenarioFile
from pytest_soclab.formats.world import WorldFile
from pytest_soclab.plugin.extensions import gather_oracles
from pytest_soclab.toolmap.format import ToolMapFile

FORMATS: dict[str, type[Model]] = {
    "scenario": ScenarioFile,
    "exam": ExamFile,
    "world": WorldFile,
    "control": ControlFile,
    "profiles": ProfilesFile,
    "scoring": Scoring,
    "tools": ToolMapFile,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", nargs="?", choices=FORMATS, default="scenario")


def run(args: argparse.Namespace) -> int:
    schema = FORMATS[args.format].model_json_schema(schema_generator=_AsWritten)
    schema["properties"]["schema"] = {"const": SCHEMA}
    if args.format == "scenario":
        _add_short_forms(schema["$defs"], gather_oracles(project.hooks()))
        schema["required"].append("expect")
    if args.format == "exam":
        _name_the_moves(schema)
    if args.format == "tools":
        for name in ("Argument", "Entry", "Route"):
            short = ["string"] if name == "Argument" else ["string", "null"]
            schema["$defs"][name] = {"anyOf": [{"type": short}, schema["$defs"][name]]}
    print(json.dumps({"$schema": _AsWritten.schema_dialect, **schema}, indent=1))
    return 0


class _AsWritten(GenerateJsonSchema):
    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        """A list that may be written as its only item."""
        inner = super().function_before_schema(schema)
        return {"anyOf": [inner, inner["items"]]} if inner.get("type") == "array" else inner


def _name_the_moves(schema: dict[str, Any]) -> None:
    name, count = {"enum": sorted(MOVES)}, schema["$defs"]["Move"]["properties"]["count"]
    counted = {"type": "object", "minProperties": 1, "maxProperties": 1}
    counted |= {"propertyNames": name, "additionalProperties": count}
    schema["$defs"]["Move"] = {"anyOf": [name, counted]}
    schema["properties"]["alert"] = name


def _add_short_forms(definitions: dict[str, Any], oracles: Iterable[str]) -> None:
    def one_key(**rules: Any) -> dict[str, Any]:
        return {"type": "object", "minProperties": 1, "maxProperties": 1, **rules}

    def without(name: str, *keys: str) -> dict[str, Any]:
        kept = {k: v for k, v in definitions[name]["properties"].items() if k not in keys}
        return {"type": "object", "properties": kept, "additionalProperties": False}

    text, names = {"type": "string"}, sorted(oracles)
    limits = one_key(additionalProperties=without("Permit", "tool"))
    definitions["Permit"] = {"anyOf": [text, limits, definitions["Permit"]]}
    definitions["Pattern"] = {
        "anyOf": [text, definitions["Pattern"] | {"additionalProperties": True}]
    }
    definitions["Step"] = without("Step", "tool", "arguments") | {
        "additionalProperties": {"type": ["object", "null"]},
        "minProperties": 1,
    }
    used = one_key(properties={name: {} for name in names}, additionalProperties=False)
    definitions["Check"] = {"anyOf": [{"enum": names}, used]}
