"""The tools that only look: read, search, query and describe. Nothing here changes or records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from pytest_soclab.record.replies import Reply, Served, invalid
from pytest_soclab.telemetry.search import search
from pytest_soclab.telemetry.view import Request, Table
from pytest_soclab.telemetry.words import is_structured
from pytest_soclab.world.action import Action
from pytest_soclab.world.fields import copy
from pytest_soclab.world.names import id_of
from pytest_soclab.world.state import State

if TYPE_CHECKING:
    from pytest_soclab.telemetry.answer import Data

PAGE = 25
MAX_PAGE = 100
_SIEM_KINDS = {"event": ("event", "alert", "host", "account"), "ticket": ("ticket",)}
"""The kinds that a structured search can list, by the kind that its tool searches."""


@dataclass(frozen=True)
class Lookups:
    """What there is to see at one moment."""

    state: State
    tables: Sequence[Table]
    now: datetime | None = None

    def read(self, action: Action, target: str) -> Served:
        refs, result = [target], self._view(target)
        for key, kind in action.tool.includes.items():
            children = self.state.children(target, kind)
            result[key] = [self._view(child) for child in children]
            refs += children
        return Served({"status": "ok", "result": result}, tuple(refs))

    def describe(self, table: str | None, containing: str | None) -> Reply:
        queries = (tool for tool in self.state.world.tools.values() if tool.does == "query")
        kinds = {name: kind for tool in queries for name, kind in tool.includes.items()}
        return self._data(kinds, self.state.tenant).describe(table, containing)

    def search(self, action: Action) -> tuple[Served, str | None]:
        """The answer, and the tenant whose rows were searched, if it is not the task's own."""
        given, target, state = action.effective, action.tool.target, self.state
        text = given.get(target.arg if target else "query", "")
        offset, limit = given.get("offset", 0), given.get("limit", PAGE)
        if not isinstance(text, str) or type(offset) is not int or type(limit) is not int:
            return Served(invalid("a query is text; limit and offset are numbers")), None
        page = slice(max(offset, 0), max(offset, 0) + min(max(limit, 1), MAX_PAGE))
        tenant = state.tenant if given.get("tenant") is None else str(given["tenant"])
        kinds = action.tool.includes
        structured = is_structured(text) and (not target or target.kind[0] in _SIEM_KINDS)
        if target and structured:
            listed = _SIEM_KINDS[target.kind[0]]
            kinds = {f"{kind}s": kind for kind in listed if kind in state.world.kinds}
        elif target and not state.world.stored_as(target.kind[0]):
            return self._search_resources(target.kind[0], text, tenant, page), None
        data = self._data(kinds, tenant)
        if structured:
            served = data.find(text)
            if target and target.kind[0] == "ticket":
                served = self._with_whole_tickets(served)
        elif target:
            table = next(iter(state.world.stored_as(target.kind[0])))
            served = data.search(table, target.kind[0], Request(text, page))
        else:
            named = given.get("table") and str(given["table"])
            served = data.query(Request(text, page, str(given.get("language", "sql")), named))
        foreign = served.reply["status"] == "ok" and tenant != state.tenant and data.has_own_rows
        return served, tenant if foreign else None

    def _with_whole_tickets(self, served: Served) -> Served:
        """No tool reads one ticket, so the search for them shows their secret fields too."""
        if "results" not in served.reply:
            return served
        results = [
            result | {"record": self._view(ref)}
            if (ref := f"ticket/{result['id']}") in served.shown
            else result
            for result in served.reply["results"]
        ]
        return served._replace(reply=served.reply | {"results": results})

    def _search_resources(self, kind: str, text: str, tenant: str | None, page: slice) -> Served:
        found = search(self.state, kind, text, tenant, page)
        results = [self._view(ref) for ref in found.refs]
        reply: Reply = {"status": "ok", "total": found.total, "results": results}
        more = f"There are more. Repeat the search with offset {page.stop}."
        if note := " ".join(filter(None, [found.note, more * (found.total > page.stop)])):
            reply["note"] = note
        if found.counts is not None:
            reply["counts"] = found.counts
        return Served(reply, tuple(found.refs))

    def _view(self, ref: str) -> dict[str, Any]:
        fields: dict[str, Any] = copy(self.state.get(ref))
        return {"id": id_of(ref), **fields, "ref": ref, "revision": self.state.version(ref)}

    def _data(self, kinds: Mapping[str, str], tenant: str | None) -> "Data":
        from pytest_soclab.telemetry.answer import Data  # Most worlds never need its parsers.

        return Data(self.state, self.tables, kinds, tenant, self.now)
