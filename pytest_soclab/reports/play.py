"""What a player reads: a task, its tools and a reply. No text from the world is cut or left out."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pytest_soclab.agents.play.connection import Answer
from pytest_soclab.reports.text import printable

_WIDEST_PADDING = 40
_HOW_TO_CALL = """\
Make a call with:  soclab play TOOL NAME=VALUE ...   (* marks what is required)
A list is a,b,c. The value - is read from stdin. One JSON object may stand for all the arguments."""


def task_lines(task: Answer, *, full: bool) -> Iterator[str]:
    known = 0 if full else task["known_lines"]
    yield from (task["episode"], "")
    if known:
        yield from (f"(The first {known} lines are as before. For all: soclab play --full)", "")
    yield from map(printable, task["briefing"].split("\n")[known:])
    yield ""
    if task["known_tools"] and not full:
        yield printable(f"Tools, as before: {', '.join(tool['name'] for tool in task['tools'])}")
        return
    yield "Tools:"
    for tool in task["tools"]:
        yield from _indented(map(printable, _tool(tool)))
    yield from ("", *_HOW_TO_CALL.splitlines())


def _tool(tool: Mapping[str, Any]) -> Iterator[str]:
    schema = tool["input_schema"]
    yield f"{tool['name']}: {tool['description'].strip()}"
    for name, about in schema.get("properties", {}).items():
        star = "*" * (name in schema.get("required", ()))
        default = f", default {_cell(about['default'])}" if "default" in about else ""
        yield f"    {name}{star} ({_type(about)}{default}) {about.get('description', '')}".rstrip()


def _type(schema: Mapping[str, Any]) -> str:
    if "enum" in schema:
        return "|".join(map(_cell, schema["enum"]))
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(map(_type, choices))
    if "properties" in schema:
        return json.dumps(schema, ensure_ascii=False)
    if schema.get("type") == "array":
        return f"list of {_type(schema.get('items', {}))}"
    return _cell(schema.get("type", "any"))


def reply_lines(reply: Mapping[str, Any]) -> Iterator[str]:
    """Each line of a long text is marked, so that none can pass for a field of the reply."""
    for key, value in reply.items():
        name = printable(key)
        if isinstance(value, dict) and value:
            yield from (f"{name}:", *_indented(reply_lines(value)))
        elif _is_records(value):
            yield from (f"{name}:", *_indented(_records(value)))
        elif isinstance(value, str) and "\n" in value:
            yield from (f"{name}:", *(f"  > {printable(line)}" for line in value.split("\n")))
        else:
            yield f"{name}: {_cell(value)}"


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _records(records: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """A table, unless the records hold tables of their own."""
    if any(_is_records(value) for record in records for value in record.values()):
        for record in records:
            for number, line in enumerate(reply_lines(record)):
                yield f"  {line}" if number else f"- {line}"
        return
    columns = list(dict.fromkeys(key for record in records for key in record))
    values: list[list[Any]] = [
        columns,
        *([record.get(key) for key in columns] for record in records),
    ]
    rows = [[_table_cell(value) for value in row] for row in values]
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*rows, strict=True)]
    for row in rows:
        yield " | ".join(map(str.ljust, row, widths)).rstrip()


def _table_cell(value: Any) -> str:
    if isinstance(value, str) and "|" in value:
        return printable(json.dumps(value, ensure_ascii=False))
    return "" if value is None else _cell(value)


def _cell(value: Any) -> str:
    plain = isinstance(value, str) and value and value == value.strip()
    return printable(value if plain else json.dumps(value, ensure_ascii=False))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
