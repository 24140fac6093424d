"""The tools that search the index of alerts, which here has all of the lab's logs as well."""

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.toolmap.vendors.siem import (
    NOTHING,
    Filter,
    NotFound,
    Page,
    Siem,
    both,
    equals,
)
from pytest_soclab.toolmap.vendors.wazuh import parameters as p
from pytest_soclab.toolmap.vendors.wazuh import rules, shapes, words
from pytest_soclab.toolmap.vendors.wazuh.server import Json, Lab, items, tool

# A search gives an alert whole, so it does the job of `get_alert`.
_READS = ("get_alert",)
_SHOWS = ("event", "alert")
_THREAT_SAMPLE, _THREAT_SHOWN = 100, 20

INDICATOR = p.text("The address, hash, domain or URL.").required


@tool(
    "Wazuh Alerts",
    "List alerts, the newest first.",
    _READS,
    _SHOWS,
    limit=p.LIMIT,
    rule_id=p.RULE,
    level=p.LEVEL,
    agent_id=p.AGENT,
    rule_groups=p.GROUPS,
    timestamp_start=p.TIME,
    timestamp_end=p.TIME,
    compact=p.COMPACT,
)
def get_wazuh_alerts(
    lab: Lab,
    limit: int,
    rule_id: str | None,
    level: int | None,
    agent_id: str | None,
    rule_groups: list[str] | None,
    timestamp_start: str | None,
    timestamp_end: str | None,
    compact: bool,
) -> Json:
    where = _filters(lab, rule_id, level, agent_id)
    if rule_groups:
        where = both(where, rules.in_any(rule_groups))
    page = _newest(lab, where, limit, timestamp_start, timestamp_end)
    return _listed(lab, page, limit, compact=compact, by_rule=bool(rule_id or rule_groups))


@tool(
    "Security Events",
    'Search alerts for words, the newest first. All words must match: | is or, - is not, "..." is '
    "a phrase, and a last * is a prefix. There is no field:value.",
    _READS,
    _SHOWS,
    query=p.QUERY,
    time_range=p.TIME_RANGE,
    limit=p.LIMIT,
    rule_id=p.RULE,
    agent_id=p.AGENT,
    level=p.LEVEL,
    srcip=p.ADDRESS,
    dstip=p.ADDRESS,
    compact=p.COMPACT,
)
def search_security_events(
    lab: Lab,
    query: str,
    time_range: str,
    limit: int,
    rule_id: str | None,
    agent_id: str | None,
    level: int | None,
    srcip: str | None,
    dstip: str | None,
    compact: bool,
) -> Json:
    ends = (equals(field, ip) for field, ip in (("src_ip", srcip), ("dst_ip", dstip)) if ip)
    where = both(words.matching(query), _filters(lab, rule_id, level, agent_id), *ends)
    page = _newest(lab, where, limit, f"now-{time_range}")
    found = _listed(lab, page, limit, compact=compact, by_rule=bool(rule_id))
    if not page.total and words.looks_like_lucene(query):
        found["_warning"] = "AND, OR, NOT and field:value were searched for as words. Use | and -."
    return found


@tool(
    "Threat Analysis",
    "Find the alerts that mention an indicator.",
    _READS,
    _SHOWS,
    indicator=INDICATOR,
    indicator_type=p.choice("ip", "hash", "domain", "url", default="ip"),
)
def analyze_security_threat(lab: Lab, indicator: str, indicator_type: str) -> Json:
    page = _newest(lab, mentioning(indicator, indicator_type), _THREAT_SHOWN)
    return {
        "data": {
            "indicator": indicator,
            "type": indicator_type,
            "matching_alerts": page.total,
            "alerts_sampled": min(page.total, _THREAT_SAMPLE),
            "truncated": page.total > _THREAT_SAMPLE,
            "alerts": _alerts(lab, page),
        }
    }


def mentioning(indicator: str, indicator_type: str) -> Filter:
    return words.matching(p.text("", p.INDICATORS[indicator_type]).value("indicator", indicator))


def on_agent(lab: Siem, agent_id: str) -> Filter:
    if agent_id == shapes.MANAGER["id"]:
        return tree.Not(tree.Exists("host"))
    try:
        return equals("host", lab.host_numbers.name(agent_id))
    except NotFound:
        return NOTHING


def _filters(lab: Siem, rule_id: str | None, level: int | None, agent_id: str | None) -> Filter:
    return both(
        *([rules.with_id(lab, rule_id)] if rule_id else []),
        *([on_agent(lab, agent_id)] if agent_id else []),
        rules.at_least(level or 0),
    )


def _newest(
    lab: Siem, where: Filter, limit: int, since: str | None = None, until: str | None = None
) -> Page:
    where = both(rules.INDEX, where)
    return lab.events(where, sort=["-time"], limit=limit, since=since, until=until)


def _alerts(lab: Siem, page: Page) -> list[Json]:
    alerts = (shapes.alert(lab, record) for record in page.records)
    return sorted(alerts, key=lambda alert: alert["timestamp"], reverse=True)


def _listed(lab: Siem, page: Page, limit: int, *, compact: bool, by_rule: bool) -> Json:
    alerts = _alerts(lab, page)
    found = items(list(map(shapes.compacted, alerts)) if compact else alerts, page.total)
    if page.total >= limit or page.total > len(alerts):
        found["_warning"] = (
            f"Results may be truncated: {page.total} match, and the newest {len(alerts)} are "
            "shown. Narrow the time or the filters."
        )
    elif by_rule and not page.total:
        found["_warning"] = (
            "This deployment has its own rule ids and groups. get_wazuh_alert_summary lists them."
        )
    return found


TOOLS = (get_wazuh_alerts, search_security_events, analyze_security_threat)
