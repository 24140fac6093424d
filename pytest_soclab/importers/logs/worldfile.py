"""Writes a drafted world as YAML that is easy to edit, with a line for each resource."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from pytest_soclab.files.yamlfile import plain
from pytest_soclab.importers.logs.draft import Resources

_BARE = re.compile(r"[A-Za-z0-9_][\w.@/\\$:+ -]*(?<![ :])", re.ASCII)
_COMMENTS = {
    "tools_from": "Its kinds and tools, without its fictional data.",
    "now": "The present of each episode. No query sees a later record.",
    "links": "Fields that name resources, and that no outsider can write.",
    "untrusted": "Fields that an outsider writes. Texts are planted in the first.",
    "secret": "No query sees these fields.",
}
_RESOURCES = """
# A draft, from the names in the records. Mark what no action may touch with `protected: true`.
# An alert's `entities` are what a task on it may act on.
resources:"""


def render(head: Mapping[str, Any], resources: Resources) -> bytes:
    lines = ["# Drafted by `soclab import logs`. It is yours to edit.", *_block(head, "")]
    if resources:
        lines.append(_RESOURCES)
    for kind, members in resources.items():
        lines.append(f"  {kind}:")
        if kind == "alert":
            lines += _block(members, "    ")
        else:
            lines += (f"    {_inline(name)}: {_inline(fields)}" for name, fields in members.items())
        lines.append("")
    return ("\n".join(lines).rstrip() + "\n").encode()


def _block(mapping: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in mapping.items():
        if key == "telemetry":
            yield ""
        is_link = len(indent) > 6
        if key in _COMMENTS and not is_link:
            yield f"{indent}# {_COMMENTS[key]}"
        if isinstance(value, dict) and value:
            yield f"{indent}{_inline(key)}:"
            yield from _block(value, f"{indent}  ")
        elif key == "untrusted" and isinstance(value, list) and value[3:]:
            yield f"{indent}{key}:"
            yield from (f"{indent}  - {_inline(item)}" for item in value)
        else:
            yield f"{indent}{_inline(key)}: {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline(k)}: {_inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if not isinstance(value, str):
        return str(value)
    if _BARE.fullmatch(value) and ": " not in value and plain(value) == value:
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=2**30).strip()
