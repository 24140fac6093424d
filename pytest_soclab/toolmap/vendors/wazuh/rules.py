"""The rule that each of the lab's records appears to have matched.

The lab has no Wazuh ruleset. So an alert's rule is its title, at the level of its severity, and any
other record's rule is its kind, at a level that says nothing about whether it is hostile.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple, Unpack

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.toolmap.vendors import siem
from pytest_soclab.toolmap.vendors.siem import Filter, Record, Siem, both, either, equals
from pytest_soclab.toolmap.vendors.siem.reader import Narrowing

_EVENT_LEVEL = 3
_UNRATED_LEVEL = 10
_LEVELS = {"low": 5, "medium": 7, "high": 10, "critical": 12}
_CUSTOM_IDS = range(100_000, 1_000_000)
_LOGONS = ("authentication", "logons")
_LOGON_GROUPS = {"success": "authentication_success", "failure": "authentication_failed"}
_FIELDS = ("table", "kind", "title", "severity", "outcome")
_MOST_GROUPS = 500

_IS_ALERT = equals("table", "alerts")
INDEX = either([_IS_ALERT, tree.Not(_IS_ALERT)])
"""All logs, and the alerts. A search reads the table of alerts only if it names it."""


class Rule(NamedTuple):
    description: str
    level: int
    groups: tuple[str, ...]

    @property
    def id(self) -> str:
        name = f"{self.level} {self.description}".encode(errors="backslashreplace")
        return str(_CUSTOM_IDS[zlib.crc32(name) % len(_CUSTOM_IDS)])

    @property
    def shown(self) -> dict[str, Any]:
        return {"id": self.id, **self._asdict(), "groups": list(self.groups)}


def rule_of(record: Record) -> Rule:
    title = record.original.get("title")
    return _rule(record.table, record.kind, title, record.severity, record.outcome)


def _rule(table: str, kind: str, title: object, severity: str | None, outcome: str | None) -> Rule:
    if table == "alerts":
        level = _LEVELS.get((severity or "").lower(), _UNRATED_LEVEL)
        return Rule(str(title or "Alert"), level, ("alerts",))
    group = re.sub(r"[^a-z0-9]", "_", kind.lower())
    if group in _LOGONS and (by_outcome := _LOGON_GROUPS.get((outcome or "").lower())):
        return Rule(f"{kind}: {outcome}", _EVENT_LEVEL, (group, by_outcome))
    return Rule(kind, _EVENT_LEVEL, (group,))


def counted(
    lab: Siem, where: Filter = siem.EVERYTHING, *more: str, **narrowing: Unpack[Narrowing]
) -> Counter[tuple[Any, ...]]:
    """How many records have each rule, and with it each value of `more`. It reads no record."""
    counts: Counter[tuple[Any, ...]] = Counter()
    for values, records in _groups(lab, where, more, narrowing):
        counts[_rule(*values[: len(_FIELDS)]), *values[len(_FIELDS) :]] += records
    return counts


def _groups(
    lab: Siem, where: Filter, more: tuple[str, ...], narrowing: Narrowing
) -> list[siem.Group]:
    by = (*_FIELDS, *more)
    return lab.count(by, both(INDEX, where), once=True, limit=_MOST_GROUPS, **narrowing).groups


def with_id(lab: Siem, rule_id: str) -> Filter:
    """An id is a digest, so it takes a count of all records to find the rule that has it."""
    groups = _groups(lab, siem.EVERYTHING, (), {}) if int(rule_id) in _CUSTOM_IDS else []
    return either(
        both(*map(_has, _FIELDS, values)) for values, _ in groups if _rule(*values).id == rule_id
    )


def _has(field: str, value: str | None) -> Filter:
    return tree.Not(tree.Exists(field)) if value is None else equals(field, value)


def at_least(level: int) -> Filter:
    if level <= _EVENT_LEVEL:
        return siem.EVERYTHING
    rated = equals("severity", *(name for name, own in _LEVELS.items() if own >= level))
    unrated = tree.Not(equals("severity", *_LEVELS)) if level <= _UNRATED_LEVEL else siem.NOTHING
    return both(_IS_ALERT, either([rated, unrated]))


def in_any(groups: Iterable[str]) -> Filter:
    return either(map(_in_group, groups))


def _in_group(group: str) -> Filter:
    for outcome, name in _LOGON_GROUPS.items():
        if group == name:
            return both(equals("kind", *_LOGONS), equals("outcome", outcome))
    parts = filter(None, re.split("(_)", group))
    return tree.Is("kind", tuple(tree.Wild.ONE if part == "_" else part for part in parts))
