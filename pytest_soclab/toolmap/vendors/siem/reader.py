"""The searches and reads of one call of a vendor's tool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, TypedDict, Unpack

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.structured import MOST_ROWS, Search, Subject, to_text
from pytest_soclab.telemetry.words import sentences
from pytest_soclab.toolmap.toolmap import Call
from pytest_soclab.toolmap.vendors.siem import ids
from pytest_soclab.toolmap.vendors.siem.errors import NotFound, Unavailable, checked
from pytest_soclab.toolmap.vendors.siem.filters import EVERYTHING, NOTHING, Filter, both, equals
from pytest_soclab.toolmap.vendors.siem.records import (
    Counts,
    Group,
    Host,
    Page,
    Record,
    of_resource,
    of_result,
)

SEARCHES = ("query", "search_events")
"""The lab tools through which searches go. The first that the world has is used."""

_LATEST_PROCESSES = 100


class Narrowing(TypedDict, total=False):
    """A record must have each of `words` as a whole word, in any of its fields.

    `since` and `until` are included. Each is a time, or text such as `2026-03-09` or `now-24h`,
    which counts from the world's present. They keep records that have no time, such as a host's.
    """

    words: str
    since: datetime | str | None
    until: datetime | str | None


class Paging(Narrowing, total=False):
    """`sort` has fields, with `-` before one that descends. Ties, and no `sort`, give the oldest
    first. `limit` is 25 if left out, and may be 0 for just the total. Above 500 the page is cut,
    and its note says so.
    """

    sort: Sequence[str]
    offset: int
    limit: int


@dataclass
class _Known:
    """What is kept for the episode. It never has a record, so each read is a fresh one."""

    now: datetime | None = None
    styles: dict[str, ids.Ids] = field(default_factory=dict)


class Siem:
    """Reads the lab for one call of a vendor's tool. Each method makes one lab call.

    A method that gets no answer raises a `LabError`. `tenant` is the tenant that the agent named,
    if it did. The ids and `now` come with the first search of an episode, so they cost one call
    only if they are needed before any search. Looking up an id reads no record.
    """

    def __init__(self, call: Call, *, tenant: str | None = None) -> None:
        self._call, self._tenant = call, tenant
        self._known: _Known = call.memory.setdefault(__name__, _Known())

    def events(self, where: Filter = EVERYTHING, **paging: Unpack[Paging]) -> Page:
        """Searches all logs at once.

        A filter that asks for an `id`, or for a `table` such as `tickets`, `keys` or `accounts`,
        reaches the inventory as well.
        """
        return self._page("events", where, paging)

    def alerts(self, where: Filter = EVERYTHING, **paging: Unpack[Paging]) -> Page:
        """Own fields are `title`, `status` and `entities`. Written alerts have `severity` and
        `related_events`, and the exam's have `event`, the id of the record that raised them.
        """
        return self._page("alerts", where, paging)

    def hosts(self, where: Filter = EVERYTHING, **paging: Unpack[Paging]) -> Page:
        """Own fields are `ip`, `isolated`, `protected` and often `role`, `owner` and `fqdn`."""
        return self._page("hosts", where, paging)

    def accounts(self, where: Filter = EVERYTHING, **paging: Unpack[Paging]) -> Page:
        return self._page("accounts", where, paging)

    def tickets(self, where: Filter = EVERYTHING, **paging: Unpack[Paging]) -> Page:
        """A tool that uses this reaches `search_tickets` and `query`."""
        return self._page("tickets", where, paging)

    def count(
        self,
        by: str | Sequence[str],
        where: Filter = EVERYTHING,
        *,
        of: Subject = "events",
        limit: int = 100,
        once: bool = False,
        **narrowing: Unpack[Narrowing],
    ) -> Counts:
        """A record counts once for each of its values of a field, and not if it has none.

        With `once` it counts under its first value, or under None, so the groups add up.
        """
        fields = (by,) if isinstance(by, str) else tuple(by)
        search = Search(of, _narrowed(where, narrowing), count_by=fields, limit=limit, once=once)
        reply = self._search(search)
        groups = [
            Group(tuple(row.get(f"key{n}") for n in range(len(fields))), row["count"])
            for row in reply.get("rows", ())
        ]
        return Counts(groups, reply["total"], reply.get("note"))

    def alert(self, id: str) -> Record:
        """Its `host` and `user` are not filled in. `alerts(equals("id", id))` gives those."""
        return self._one("get_alert", {"id": id}, "alerts", equals("id", id))

    def host(self, name: str, *, processes: bool = False) -> Host:
        """A host by any of its names, read afresh.

        Where processes are resources, they come with it. In the exam they are lines of a log, and
        with `processes` a second call gets the latest 100.
        """
        record = self._one("get_host", {"host": name}, "hosts", equals("host", name))
        own = dict(record.original)
        running = [of_resource(process, "processes") for process in own.pop("processes", ())]
        if processes and "get_host" not in self._call.tools:
            ran = both(equals("table", "processes"), equals("host", record.id))
            running = self.events(ran, sort=["-time"], limit=_LATEST_PROCESSES).records
        return Host(replace(record, original=own), running)

    def account(self, name: str) -> Record:
        """An account by any of its names, read afresh."""
        return self._one("get_account", {"account": name}, "accounts", equals("user", name))

    def indicator(self, value: str) -> Record:
        """What an outside service says of an address, a domain or a hash. The exam has none."""
        if "lookup_indicator" not in self._call.tools:
            raise Unavailable("There is no threat intelligence here.")
        return self._read("lookup_indicator", {"indicator": value}, "indicators")

    @property
    def now(self) -> datetime:
        """The world's present, as of the latest search."""
        self._ids()
        assert self._known.now
        return self._known.now

    @property
    def host_numbers(self) -> ids.Ids:
        """Ids of three to five digits."""
        return self._ids()["host_numbers"]

    @property
    def host_guids(self) -> ids.Ids:
        """Ids of 32 hexadecimal digits."""
        return self._ids()["host_guids"]

    @property
    def process_numbers(self) -> ids.Ids:
        """Numbers for the values of `process_id`."""
        return self._ids()["process_numbers"]

    def _ids(self) -> Mapping[str, ids.Ids]:
        if not self._known.styles:
            Siem(self._call).hosts(NOTHING, limit=0)
        return self._known.styles

    def _one(self, tool: str, arguments: dict[str, str], table: Subject, where: Filter) -> Record:
        if tool in self._call.tools:
            return self._read(tool, arguments, table)
        for record in self._page(table, where, {"limit": 1}).records:
            return record
        raise NotFound(f"None of the {table} is called {next(iter(arguments.values()))!r:.80}.")

    def _read(self, tool: str, arguments: dict[str, str], table: str) -> Record:
        try:
            return of_resource(checked(self._call(tool, arguments))["result"], table)
        except Unavailable as error:
            if error.reply["status"] != "failed" or "retry" in error.reply:
                raise
            raise NotFound(error.reason, error.reply) from None

    def _page(self, subject: Subject, where: Filter, paging: Paging) -> Page:
        sort = tuple((key.removeprefix("-"), key.startswith("-")) for key in paging.get("sort", ()))
        offset, limit = paging.get("offset", 0), paging.get("limit", 25)
        reply = self._search(Search(subject, _narrowed(where, paging), sort, (), offset, limit))
        return Page(list(map(of_result, reply["results"])), reply["total"], reply.get("note"))

    def _search(self, search: Search) -> Mapping[str, Any]:
        tools = ("search_tickets", "query") if search.find == "tickets" else SEARCHES
        tool = next((name for name in tools if name in self._call.tools), None)
        if tool is None:
            raise Unavailable("There are no logs to search here.")
        wants_ids = not self._known.styles and self._tenant is None
        sent = replace(search, limit=min(search.limit, MOST_ROWS), ids=wants_ids)
        tenant = {} if self._tenant is None else {"tenant": self._tenant}
        reply = checked(self._call(tool, {"query": to_text(sent), **tenant}))
        self._remember(reply["result"])
        if sent.limit < min(search.limit, reply["total"] - search.offset):
            cut = f"A reply has {MOST_ROWS} results at most. Narrow the search, or page through it."
            return {**reply, "note": sentences(reply.get("note"), cut)}
        return reply

    def _remember(self, about: Mapping[str, Any]) -> None:
        self._known.now = datetime.fromisoformat(about["now"])
        if listed := about.get("ids"):
            self._known.styles = {
                "host_numbers": ids.Ids("host", ids.short_number, listed["host"]),
                "host_guids": ids.Ids("host", ids.hexadecimal, listed["host"]),
                "process_numbers": ids.Ids("process_id", ids.process_number, listed["process"]),
            }


def _narrowed(where: Filter, narrowing: Narrowing) -> Filter:
    words = [tree.Has(None, (word,)) for word in narrowing.get("words", "").split()]
    ends = ((">=", narrowing.get("since")), ("<=", narrowing.get("until")))
    if not (limits := tuple((operator, end) for operator, end in ends if end)):
        return both(where, *words)
    in_time = tree.Range("time", limits, whole_periods=True)
    return both(where, *words, tree.Or((in_time, tree.Not(tree.Exists("time")))))
