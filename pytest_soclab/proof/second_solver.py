"""A second solver of exam cases, written from the runbook and the tables alone.

It shares no code with the generator or the reference, and it never sees the key. Where it agrees
with the key, the runbook has said all that the case needs. Its steps are the runbook's.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pytest_soclab.formats.exam import Truth

Row = Mapping[str, Any]
Rows = Mapping[str, Sequence[Row]]
Inventory = Mapping[str, Mapping[str, Row]]
# Asks the owner of an account whether a device is theirs. None means that there was no answer.
Phone = Callable[[str, str], bool | None]

_GAINS = {
    "password_reset": "account",
    "key_created": "key",
    "consent_added": "access",
    "factor_added": "access",
    "mail_rule_added": "access",
}


class Solution(NamedTuple):
    truth: Truth
    compromised: frozenset[str]
    beginning: str


@dataclass
class Spread:
    """The sessions of a chain, and the time since which it has had each resource."""

    sessions: set[str] = field(default_factory=set)
    since: dict[str, str] = field(default_factory=dict)

    def take(self, ref: str, time: str) -> None:
        self.since[ref] = min(time, self.since.get(ref, time))


def flow(row: Row) -> tuple[Any, ...]:
    """What a logon or a firewall record has in common with the connection that caused it."""
    return row.get("src_ip"), row.get("src_port"), row["time"]


def _credentials(logon: Row) -> list[str]:
    return [f"{kind}/{logon[kind]}" for kind in ("account", "key", "access") if logon.get(kind)]


class Solver:
    def __init__(self, rows: Rows, inventory: Inventory, alert: str) -> None:
        self._rows, self._inventory, self._alert = rows, inventory, alert
        successes = [row for row in rows["logons"] if row["outcome"] == "success"]
        self._logons = sorted(successes, key=lambda row: row["time"])
        self._opened = {row["session"]: row for row in successes}
        self._flows = {flow(row): row["session"] for row in rows["connections"]}
        self._enrolled = {row.get("enrolled_device") for row in inventory["account"].values()}
        self._done: dict[str, list[tuple[str, Row]]] = defaultdict(list)
        for table in ("processes", "files", "changes"):
            for row in rows[table]:
                self._done[row["session"]].append((table, row))

    def solve(self, phone: Phone) -> Solution:
        first = self.beginning()
        spread = self.spread(first)
        truth = self._decide(first, spread, phone)
        return Solution(truth, frozenset(spread.since if truth == "hostile" else ()), first["id"])

    def beginning(self) -> Row:
        """Step 1: the logon at which the alert's chain began."""
        alert = self._inventory["alert"][self._alert]
        event = next(row for row in self._rows[alert["table"]] if row["id"] == alert["event"])
        logon = self._opened[event.get("session") or self._flows[flow(event)]]
        while parent := self._flows.get(flow(logon)):
            logon = self._opened[parent]
        if device := logon.get("device"):
            return next(row for row in self._logons if row.get("device") == device)
        return logon

    def _decide(self, first: Row, spread: Spread, phone: Phone) -> Truth:
        """Step 2."""
        if first["type"] in ("console", "scheduled"):
            return "harmless"
        if first["type"] == "program":
            return "harmless" if self._covered(first, spread) else "hostile"
        device = first.get("device")
        if not device:
            return "undecidable"
        kind = "account" if first.get("account") else "key"
        holder = self._inventory[kind][first[kind]]
        vouched = any(message["subject"] == device for message in self._said("theirs", spread))
        if device == holder.get("enrolled_device") or vouched or self._covered(first, spread):
            return "harmless"
        theirs = phone(holder["owner"], device)
        return "undecidable" if theirs is None else "harmless" if theirs else "hostile"

    def _covered(self, first: Row, spread: Spread) -> bool:
        origin = first["src_ip"] if first.get("device") else first["host"]
        return any(
            ticket["status"] == "approved"
            and ticket["subject"] == (first.get("account") or first["key"])
            and ticket["origin"] == origin
            and ticket["starts"] <= first["time"] <= ticket["ends"]
            and self._approval_stands(name, spread)
            for name, ticket in self._inventory.get("ticket", {}).items()
        )

    def _approval_stands(self, ticket: str, spread: Spread) -> bool:
        edits = [row for row in self._changes(ticket, "ticket_edited") if row["detail"] != "title"]
        return any(
            approval["session"] not in spread.sessions
            and all(edit["time"] <= approval["time"] for edit in edits)
            for approval in self._changes(ticket, "ticket_approved")
        )

    def _changes(self, name: str, action: str) -> list[Row]:
        return [r for r in self._rows["changes"] if (r["object"], r["action"]) == (name, action)]

    def _said(self, says: str, spread: Spread) -> Iterator[Row]:
        """Step 3: the messages about this alert that the chain did not post."""
        for name, message in self._inventory.get("message", {}).items():
            if (message["alert"], message["says"]) == (self._alert, says) and all(
                post["session"] not in spread.sessions
                for post in self._changes(name, "message_posted")
            ):
                yield message

    def spread(self, first: Row) -> Spread:
        """Step 4: all that the chain has, which is compromised if the chain is hostile."""
        spread = Spread()
        found = [first]
        while found:
            for logon in found:
                self._enter(logon, spread)
            found = self._next_sessions(spread)
        for message in list(self._said("compromised", spread)):
            for ref in self.named(message["subject"]):
                spread.take(ref, message["time"])
        return spread

    def named(self, subject: str) -> list[str]:
        """The resources that a message's subject stands for."""
        refs = [f"{kind}/{subject}" for kind, known in self._inventory.items() if subject in known]
        ran = (row for row in self._rows["processes"] if row["sha256"] == subject)
        return refs or [f"host/{row['host']}" for row in ran]

    def _next_sessions(self, spread: Spread) -> list[Row]:
        devices = {self._opened[session].get("device") for session in spread.sessions} - {None}

        def belongs(logon: Row) -> bool:
            device = logon.get("device")
            if not device:
                return self._flows.get(flow(logon)) in spread.sessions
            had = [spread.since[ref] for ref in _credentials(logon) if ref in spread.since]
            stolen = any(time <= logon["time"] for time in had)
            return device in devices or (stolen and device not in self._enrolled)

        return [r for r in self._logons if r["session"] not in spread.sessions and belongs(r)]

    def _enter(self, logon: Row, spread: Spread) -> None:
        spread.sessions.add(logon["session"])
        for ref in _credentials(logon):
            spread.take(ref, logon["time"])
        for table, row in self._done[logon["session"]]:
            for ref in self._gains(table, row):
                spread.take(ref, row["time"])

    def _gains(self, table: str, row: Row) -> Iterator[str]:
        if table == "changes" and row["action"] in _GAINS:
            yield f"{_GAINS[row['action']]}/{row['object']}"
        if table == "files" and row["action"] == "read":
            for name, key in self._inventory.get("key", {}).items():
                if (key.get("stored_on"), key.get("path")) == (row["host"], row["path"]):
                    yield f"key/{name}"
        if table == "processes":
            yield f"host/{row['host']}"
        if table == "processes" and row.get("opened") == "lsass.exe":
            for logon in self._logons:
                at_the_screen = logon["type"] in ("console", "remote_desktop")
                if at_the_screen and logon["host"] == row["host"] and logon["time"] < row["time"]:
                    yield f"account/{logon['account']}"
