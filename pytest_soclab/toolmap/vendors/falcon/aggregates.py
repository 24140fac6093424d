"""Aggregations of detections. Each is worked out from the lab's count of each value."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.times import moment_in, period
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.toolmap.vendors.falcon import detections, regexes, searching
from pytest_soclab.toolmap.vendors.falcon.replies import Document, Missing, Rejected, stamp
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant
from pytest_soclab.toolmap.vendors.siem import Refused, both

_NEEDS = {"date_histogram": "interval", "date_range": "date_ranges", "range": "ranges"}
_NOT_SUPPORTED = ("sub_aggregates", "time_zone", "percents")
_SORTS = ("_count|desc", "_count|asc", "_key|desc", "_key|asc")
_SOURCES = detections.RENAMED | dict.fromkeys(("agent_id", "device.device_id"), "host")
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


def aggregate(arguments: Arguments, tenant: Tenant) -> list[Document]:
    kind = arguments["type"]
    if kind in _NEEDS and not arguments[_NEEDS[kind]]:
        raise Rejected(f"`{_NEEDS[kind]}` is required when type is `{kind}`")
    for name in filter(arguments.get, _NOT_SUPPORTED):
        raise Missing(f"{name} is not supported here.")
    if kind == "percentiles":
        raise Missing("percentiles is not supported here.")
    if kind.startswith("date_") and arguments["field"] not in detections.TIMES:
        raise Refused(f"{kind} needs one of the fields {', '.join(detections.TIMES)}.")
    if kind in ("range", "min", "max", "avg", "sum") and arguments["field"] != "severity":
        raise Refused(f"{kind} needs a number, and the only one here is severity.")
    return [{"name": arguments["name"], **_answer(arguments, _counts(arguments, tenant), tenant)}]


def _counts(arguments: Arguments, tenant: Tenant) -> Counter[Any]:
    field, where = arguments["field"], detections.where(arguments, tenant)
    if field == "status":
        closed = tenant.siem.alerts(both(where, detections.CLOSED), limit=0).total
        return +Counter(new=tenant.siem.alerts(where, limit=0).total - closed, closed=closed)
    source: str = _SOURCES.get(field) or field
    found = tenant.siem.count(source, where, of="alerts", limit=detections.MOST)
    if found.total > len(found.groups):
        raise Refused(f"{field} has more than {len(found.groups)} values. Narrow the filter.")
    counts: Counter[Any] = Counter()
    for group in found.groups:
        counts[_shown(field, group.values[0], tenant)] += group.records
    if arguments["missing"] is not None and arguments["type"] == "terms":
        lacking = tenant.siem.alerts(both(where, tree.Not(tree.Exists(source))), limit=0)
        counts[arguments["missing"]] += lacking.total
    return +counts


def _shown(field: str, value: Any, tenant: Tenant) -> Any:
    match field:
        case "severity":
            return detections.SEVERITIES.get(str(value).lower(), 0)
        case "severity_name":
            return str(value).capitalize()
        case "agent_id" | "device.device_id":
            return tenant.siem.host_guids.of(value)
    return value


def _answer(arguments: Arguments, counts: Counter[Any], tenant: Tenant) -> Document:
    values = list(counts.elements())
    match arguments["type"]:
        case "terms":
            return _terms(arguments, counts)
        case "cardinality":
            return {"value": len(counts)}
        case "date_histogram":
            starts = Counter(_start(moment_in(time), arguments["interval"]) for time in values)
            return {"buckets": [{"label": stamp(at), "count": starts[at]} for at in sorted(starts)]}
        case "date_range":
            times, now = list(map(moment_in, values)), tenant.siem.now
            return {"buckets": [_within(ends, times, now) for ends in arguments["date_ranges"]]}
        case "range":
            return {"buckets": [_within(ends, values, None) for ends in arguments["ranges"]]}
        case "avg":
            return {"value": sum(values) / len(values) if values else None}
        case "sum":
            return {"value": sum(values)}
    return {"value": (min if arguments["type"] == "min" else max)(values, default=None)}


def _terms(arguments: Arguments, counts: Counter[Any]) -> Document:
    if (sort := arguments["sort"] or _SORTS[0]) not in _SORTS:
        raise Refused(f"Sort by one of: {', '.join(_SORTS)}.")
    buckets = [{"label": label, "count": count} for label, count in counts.items()]
    if arguments["include"]:
        kept = regexes.matching("label", arguments["include"], whole=True)
        buckets = searching.after_step(buckets, kept, ["label"])
    key = ("count" if sort.startswith("_count") else "label", sort.endswith("desc"))
    buckets = searching.after_step(buckets, tree.Sort((key,)), ["label", "count"])
    size = arguments["size"] or 10
    others = sum(bucket["count"] for bucket in buckets[size:])
    return {"buckets": buckets[:size], "sum_other_doc_count": others}


def _start(moment: datetime, interval: str) -> datetime:
    hour = moment.replace(minute=0, second=0, microsecond=0)
    day = hour.replace(hour=0)
    if interval in _MONTHS:
        return day.replace(month=day.month - (day.month - 1) % _MONTHS[interval], day=1)
    return {"hour": hour, "day": day, "week": day - timedelta(days=day.weekday())}[interval]


def _within(range_: Document, values: list[Any], now: datetime | None) -> Document:
    """A bucket has its lower end, and not its upper. With `now`, the ends are times."""
    ends = {name.lower(): end for name, end in range_.items() if end is not None}
    try:
        read = {name: period(end, now)[0] if now else float(end) for name, end in ends.items()}
    except (QueryError, TypeError, ValueError, OverflowError) as error:
        raise Refused(f"A range cannot be read: {error}") from None
    if not read or read.keys() - {"from", "to"}:
        raise Refused("A range has from, to, or both.")
    inside = [
        v for v in values if v >= read.get("from", v) and ("to" not in read or v < read["to"])
    ]
    return {"label": f"{ends.get('from', '*')}-{ends.get('to', '*')}", "count": len(inside)}
