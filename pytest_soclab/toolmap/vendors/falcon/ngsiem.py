"""Runs a CQL query.

The lab applies the filters and the first stage that counts, sorts or cuts, so that it sees all the
records. The later stages work on the rows that it gives.
"""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.rewrite import rewritten
from pytest_soclab.telemetry.filters.times import moment_in
from pytest_soclab.toolmap.vendors.falcon import cql, events, replies, searching
from pytest_soclab.toolmap.vendors.falcon.replies import Document, Rejected
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant
from pytest_soclab.toolmap.vendors.siem import Filter, Refused, both

GUIDE = (
    'Filters: field=value with * as a wildcard, !=, <, >, field=/regex/i, "free text", AND, OR and '
    f"NOT. Functions, each after a |: {cql.FUNCTIONS}. Fields: {', '.join(events.NEUTRAL)}, and "
    "any other that an event shows. #repo names a table, and groupBy([#repo, #type]) lists them."
)

_MOST_GROUPS = 500


@dataclass
class _Job:
    """`matched` counts the records that passed the filters, as far as the lab has said."""

    tenant: Tenant
    start: datetime
    end: datetime | None
    matched: int | None = None
    warnings: list[str] = field(default_factory=list)

    def run(self, stages: list[cql.Stage]) -> list[Document]:
        reducing = (
            n for n, s in enumerate(stages) if isinstance(s, cql.Count | cql.Sort | cql.Cut)
        )
        place = next(reducing, len(stages))
        before, later = stages[:place], stages[place:]
        first = later.pop(0) if later else cql.Cut(cql.ROWS, newest=True)
        where = events.translated(both(*(s for s in before if isinstance(s, Filter))), self.tenant)
        if isinstance(first, cql.Count):
            rows = self._count(where, first)
        else:
            assert isinstance(first, cql.Sort | cql.Cut)
            rows = self._records(where, first)
            later = [*(stage for stage in before if isinstance(stage, cql.Select)), *later]
        for stage in later:
            rows = _after(stage, rows) if rows or isinstance(stage, cql.Count) else rows
        return rows

    def _records(self, where: Filter, kept: cql.Sort | cql.Cut) -> list[Document]:
        keys = kept.keys if isinstance(kept, cql.Sort) else ((events.TIME, kept.newest),)
        for name, _ in keys:
            if name == "aid" or events.differs_in_logons(name):
                raise Refused(f"Events cannot be sorted by {name} here.")
        sort = ["-" * down + events.neutral(name) for name, down in keys]
        found = self.tenant.siem.events(
            where, since=self.start, until=self.end, sort=sort, limit=kept.limit
        )
        self.matched = found.total
        self.warnings += filter(None, [found.note])
        if found.total > len(found.records):
            self.warnings.append(
                f"{len(found.records)} of {found.total} matching events were kept."
            )
        rows = [events.event(record, self.tenant) for record in found.records]
        return rows[::-1] if isinstance(kept, cql.Cut) and kept.newest else rows

    def _count(self, where: Filter, count: cql.Count) -> list[Document]:
        if count.by:
            return _rows(count, self._groups(where, count.by))
        if count.field and count.distinct and not events.differs_in_logons(count.field):
            by = events.neutral(count.field)
            found = self.tenant.siem.count(by, where, since=self.start, until=self.end, limit=0)
            return [{count.name: found.total}]
        if count.field and count.distinct:
            return [{count.name: len(self._groups(where, (count.field,)))}]
        if count.field:
            where = both(where, events.translated(tree.Exists(count.field), self.tenant))
        self.matched = self.tenant.siem.events(
            where, since=self.start, until=self.end, limit=0
        ).total
        return [{count.name: self.matched}]

    def _groups(self, where: Filter, by: tuple[str, ...]) -> Counter[tuple[Any, ...]]:
        groups: Counter[tuple[Any, ...]] = Counter()
        for part, logon, failed in events.parts(by):
            fields = [events.neutral(name, logon=logon) for name in by]
            found = self.tenant.siem.count(
                fields, both(where, part), since=self.start, until=self.end, limit=_MOST_GROUPS
            )
            if found.total > len(found.groups):
                kept = f"the {len(found.groups)} largest of {found.total} groups"
                self.warnings.append(f"Only {kept} were kept. Narrow the filter.")
            for values, records in found.groups:
                pairs = zip(by, values, strict=True)
                key = tuple(events.shown(*pair, self.tenant, failed=failed) for pair in pairs)
                groups[key] += records if None not in key else 0
        self.matched = groups.total()
        return +groups


def search(arguments: Arguments, tenant: Tenant) -> Document:
    text, repository = arguments["query_string"], arguments["repository"]
    if not repository.strip(". ") or set(repository) & set("/\\%"):
        raise Rejected("Invalid repository. Give a plain name, such as 'search-all'.")
    end = arguments["end"]
    job = _Job(tenant, _time(arguments["start"]), None if end is None else _time(end))
    stages = cql.parse(text)
    rows = list(map(events.as_sent, job.run(stages)))
    if repository != "search-all":
        job.warnings.append("The repository was not applied: all events were searched.")
    if job.start > (now := tenant.siem.now):
        job.warnings.append(f"The start is after the present, {replies.stamp(now)}.")
    about = {
        "job_id": hashlib.sha256(repr(arguments).encode()).hexdigest()[:24],
        "repository": repository,
        "event_count": len(rows),
        "processed_events": job.matched,
        "processed_bytes": None,
        "parsed_query": text,
        "search_start": replies.stamp(job.start),
        "search_end": replies.stamp(job.end or now),
        "duration_ms": None,
        "is_aggregate": any(isinstance(stage, cql.Count) for stage in stages),
        "cancelled": False,
        "warnings": job.warnings,
    }
    envelope: Document = {"results": rows, "query_used": text, "job": about}
    hint = "Nothing matches between search_start and search_end. The query was applied in full."
    return envelope if rows else envelope | {"cql_guide": GUIDE, "hint": hint}


def _time(text: str) -> datetime:
    try:
        return moment_in(text)
    except (ValueError, OverflowError):
        raise replies.Raised(f"Invalid isoformat string: {text!r}") from None


def _after(stage: cql.Stage, rows: list[Document]) -> list[Document]:
    match stage:
        case cql.Select(fields):
            return [replies.present({name: _get(row, name) for name in fields}) for row in rows]
        case cql.Sort(keys, limit):
            sort = tree.Sort(tuple((_column(name, rows), down) for name, down in keys))
            return searching.after_step(rows, sort)[:limit]
        case cql.Cut(limit, newest):
            rows = sorted(rows, key=lambda row: row.get(events.TIME, 0))
            return rows[-limit:] if newest else rows[:limit]
        case cql.Count(name, by, counted, distinct):
            if by:
                found = (tuple(_get(row, name) for name in by) for row in rows)
                return _rows(stage, Counter(key for key in found if None not in key))
            values = [_get(row, counted) if counted else "" for row in rows]
            values = [value for value in values if value is not None]
            return [{name: len(set(values) if distinct else values)}]
    named = rewritten(stage, lambda t: replace(t, field=_column(t.field, rows)) if t.field else t)
    return searching.after_step(rows, named)


def _column(name: str, rows: list[Document]) -> str:
    return name if any(name in row for row in rows) else events.canonical(name)


def _get(row: Document, name: str) -> Any:
    return row.get(_column(name, [row]))


def _rows(count: cql.Count, groups: Counter[tuple[Any, ...]]) -> list[Document]:
    names = (*count.by, count.name)
    return [dict(zip(names, (*key, number), strict=True)) for key, number in groups.most_common()]
