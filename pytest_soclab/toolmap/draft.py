"""Drafts a tool map from the names in a `tools/list`.

Each guess is marked. A guess at anything but a read is left as a comment, so that it does nothing
until the user has looked at it.
"""

import json
import re
from collections.abc import Iterator, Mapping

from pytest_soclab.formats.model import SCHEMA
from pytest_soclab.formats.world import Tool
from pytest_soclab.toolmap.format import FINISH
from pytest_soclab.toolmap.listing import Listed
from pytest_soclab.toolmap.toolmap import lab_tools

_SAME = {
    "get": "read fetch show describe lookup check list search query find hunt",
    "host": "agent device endpoint machine computer hostname asset",
    "account": "user username identity upn principal",
    "alert": "detection incident offense",
    "event": "log telemetry udm",
    "indicator": "ip ioc address domain hash",
    "mail": "email",
    "ticket": "case",
    "process": "pid",
    "isolate": "contain",
    "release": "unisolate uncontain",
    "kill": "terminate",
    "disable": "suspend",
    "reason": "comment justification",
}
_MEANING = {word: usual for usual, words in _SAME.items() for word in words.split()}
_CHANGES = (
    "add and apply block clear close create delete disable drop enable execute isolate kill modify "
    "purge quarantine release remove reset restart restore revoke run send set stop unblock update "
    "wipe write"
)
_OF_A_THING = {"id", "uuid", "name", "value", "detail", "info", "by", "get", "status"}
_HEADER = """\
# A draft. Check each line marked GUESS. A guess at a tool that changes something is commented
# out: that tool stays unmapped until you remove the '# ' before 'to' and 'args'.
"""


def draft(listed: Mapping[str, Listed], tools_list: str) -> str:
    known = {name: forms[0] for name, forms in lab_tools().items() if name != FINISH}
    lines = [f"schema: {SCHEMA}", f"tools_list: {_quoted(tools_list)}", "tools:"]
    for name, tool in listed.items():
        if name != FINISH:
            lines += _entry(name, tool, known)
    return _HEADER + "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    if re.fullmatch(r"[A-Za-z][\w./-]*", text) and text.lower() not in ("true", "false", "null"):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _words(name: str) -> set[str]:
    return set(_in_order(name))


def _thing(name: str) -> str | None:
    """What a name is about: `host_group_id` names a group, and `source_ip` an indicator."""
    return next((word for word in reversed(_in_order(name)) if word not in _OF_A_THING), None)


def _in_order(name: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    singular = (re.sub(r"(?<=s[sh])es$|(?<!s)s$", "", word) for word in words)
    return [_MEANING.get(word, word) for word in singular]


def _is_named_like(name: str, lab: str) -> bool:
    """Each read says "get" in some way, so `query` and `describe_data` must be named in full."""
    return lab in name.lower() if _words(lab) <= {"get", "data"} else _words(lab) <= _words(name)


def _entry(name: str, listed: Listed, known: Mapping[str, Tool]) -> Iterator[str]:
    words = _words(name)
    reads = listed.read_only is not False and words.isdisjoint(_CHANGES.split())
    reads = reads and bool(listed.read_only or "get" in words)
    fitting = [
        lab
        for lab, tool in known.items()
        if _is_named_like(name, lab) and reads == (tool.looks or tool.does == "status")
    ]
    if not fitting:
        yield f"  {_quoted(name)}:  # Unmapped: no lab tool has a name like it."
        if listed.read_only:
            yield "    harmless: true  # The server says that it only reads."
        return
    lab = max(fitting, key=lambda lab: (lab == name, len(_words(lab))))
    sources = dict(_sources(known[lab], name, listed))
    unfilled = [argument for argument, source in sources.items() if source is None]
    if not reads:
        note = "GUESS at a WRITE. Unmapped until you confirm it."
    elif unfilled:
        note = f"GUESS. Unmapped until you say what gives {', '.join(unfilled)}."
    else:
        note = "GUESS"
    off = "# " if unfilled or not reads else ""
    yield f"  {_quoted(name)}:  # {note}"
    yield f"    {off}to: {lab}"
    if sources:
        pairs = (f"{argument}: {source or 'OWN_NAME'}" for argument, source in sources.items())
        yield f"    {off}args: {{{', '.join(pairs)}}}"


def _sources(tool: Tool, own_name: str, listed: Listed) -> Iterator[tuple[str, str | None]]:
    """What to write for each argument that the lab needs and the agent calls something else."""
    own = listed.parameters
    free = [name for name in own if name not in tool.parameters and name.isprintable()]
    for argument in tool.input_schema.get("required", ()):
        if argument in own:
            continue
        if tool.target and tool.target.arg == argument and tool.does != "search":
            things = _words(" ".join([argument, *tool.target.kind])) - _OF_A_THING
            ids = [name for name in free if not _is_a("boolean", own[name])]
            source = _naming(things, ids, own_name)
        else:
            wanted = {"filter", "q", "get"} if argument == "query" else _words(argument)
            fitting = (name for name in free if _words(name) & wanted)
            source = max(fitting, key=lambda name: len(_words(name) & wanted), default=None)
        if source is None:
            yield argument, None
            continue
        free.remove(source)
        many = _is_a("array", own[source])
        yield argument, f"{{from: {_quoted(source)}, each: true}}" if many else _quoted(source)


def _naming(things: set[str], arguments: list[str], tool: str) -> str | None:
    """The argument that names one of these things, and never one that names something else.

    A bare `id` is that of the thing which its tool is about.
    """
    named = [name for name in arguments if _thing(name) in things]
    if not named and _thing(tool) in things:
        named = [name for name in arguments if _words(name) == {"id"}]
    return max(named, key=lambda name: ("id" in _words(name), -len(_words(name))), default=None)


def _is_a(kind: str, schema: object) -> bool:
    match schema:
        case {"type": given}:
            return bool(given == kind)
        case {"anyOf": list(choices)}:
            return any(_is_a(kind, choice) for choice in choices)
    return False
