"""The lab's own tools for tickets and people, to be joined with the map of a vendor.

On the exam, tickets, messages and keys are tables behind `query`. The searches here show those
three, with the changes to each record, and no other table.
"""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from pytest_soclab.toolmap.format import QUERY, Entry
from pytest_soclab.toolmap.toolmap import Call, Reply, ToolMap
from pytest_soclab.toolmap.vendors import VendorTool, build

VERSION = 1

# These are offered as each world has them, and only where it has them.
_AS_THEY_ARE = (
    "create_ticket",
    "send_message",
    "get_agent_messages",
    "ask",
    "escalate",
    "get_operation",
)
_WORD = re.compile(r"\w[\w.@:-]*\w|\w", re.ASCII)
_MOST_WORDS = 50
_PAGING = {
    "limit": {"type": "integer", "minimum": 1, "maximum": 100},
    "offset": {"type": "integer", "minimum": 0},
}
_TENANT = {"tenant": {"type": "string", "description": "The task's own tenant if left out."}}


def tool_map() -> ToolMap:
    searches = [
        VendorTool(
            "search_tickets",
            "Search change requests, help-desk tickets, case notes and hand-overs for ids, names "
            "or words, or give * for all. Where a ticket has a history, `changes` has it.",
            _schema(_TENANT),
            function=_search_tickets,
            reaches=["search_tickets", QUERY],
            shows=["ticket"],
        ),
        VendorTool(
            "search_messages",
            "Search what colleagues and feeds have posted about alerts, for ids, names or words, "
            "or give * for all. `changes` has the session in which each was posted.",
            _schema({}),
            function=_search_messages,
            reaches=[QUERY],
            shows=["message"],
        ),
        VendorTool(
            "search_keys",
            "Search the register of cloud keys, which has each key's owner and the host and path "
            "of its file, for ids, names or words, or give * for all.",
            _schema({}),
            function=partial(_search_table, "keys"),
            reaches=[QUERY],
            shows=["key"],
            harmless=True,
        ),
    ]
    built = build("desk", VERSION, searches, further=_AS_THEY_ARE)
    return replace(built, tools={**built.tools, **{name: Entry(to=name) for name in _AS_THEY_ARE}})


def _schema(more: dict[str, Any]) -> dict[str, Any]:
    properties = {"query": {"type": "string", "maxLength": 4000}, **more, **_PAGING}
    return {"type": "object", "properties": properties, "required": ["query"]}


def _search_tickets(arguments: dict[str, Any], call: Call) -> Reply | None:
    if "search_tickets" in call.tools:
        return call("search_tickets", arguments)
    return _search_table("tickets", arguments, call)


def _search_messages(arguments: dict[str, Any], call: Call) -> Reply | None:
    if "search_tickets" in call.tools:
        note = "Colleagues write in tickets here. Use search_tickets."
        return {"status": "ok", "total": 0, "results": [], "note": note}
    return _search_table("messages", arguments, call)


def _search_table(table: str, arguments: dict[str, Any], call: Call) -> Reply | None:
    if QUERY not in call.tools:
        return None
    if not isinstance(text := arguments.get("query"), str):
        return {"status": "invalid", "reason": "'query' is required, and is text"}
    words = list(dict.fromkeys(_WORD.findall(text.lower())))
    if len(words) > _MOST_WORDS:
        return {"status": "invalid", "reason": f"'query' has more than {_MOST_WORDS} words"}
    paging = {name: arguments[name] for name in _PAGING if name in arguments}
    reply = call(QUERY, {"query": _sql(table, words), **paging})
    return {"results" if key == "rows" else key: value for key, value in reply.items()}


def _sql(table: str, words: list[str]) -> str:
    """Records with more of the words come first. No word has a quote, so each stays a literal."""
    hits = " + ".join(f"contains(text, '{word}')::INTEGER" for word in words) or "1"
    return f"""SELECT r.*, (
            SELECT list({{'id': c.id, 'time': c.time, 'action': c.action, 'account': c.account,
                'session': c.session, 'detail': c.detail}} ORDER BY c.time, c.id)
            FROM changes c WHERE c.object = r.id) AS changes
        FROM {table} r JOIN (
            SELECT id, {hits} AS hits
            FROM (SELECT id, lower(concat_ws(' ', *COLUMNS(*))) AS text FROM {table})
        ) USING (id) WHERE hits > 0 ORDER BY hits DESC, r.id"""
