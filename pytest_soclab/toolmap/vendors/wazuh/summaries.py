"""The tools that count alerts.

They count all that match, where the real server samples the newest, and they read no record. So a
summary never passes for having looked at the evidence.
"""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from pytest_soclab.toolmap.vendors.siem import EVERYTHING, Filter, Siem, equals
from pytest_soclab.toolmap.vendors.wazuh import parameters as p
from pytest_soclab.toolmap.vendors.wazuh import rules, shapes
from pytest_soclab.toolmap.vendors.wazuh.alerts import INDICATOR, mentioning
from pytest_soclab.toolmap.vendors.wazuh.rules import Rule
from pytest_soclab.toolmap.vendors.wazuh.server import Json, Lab, tool

_GROUP_BY = ("rule.level", "rule.id", "rule.groups", "agent.id", "agent.name")
_REPORTS = {"daily": "24h", "weekly": "7d", "monthly": "30d", "incident": "1h"}
_NO_DATA = {"error": "This deployment collects no such data."}


def _by_rule(
    lab: Siem, since: str | None, until: str | None = None, where: Filter = EVERYTHING
) -> Counter[Rule]:
    counts = rules.counted(lab, where, since=since, until=until)
    return Counter({rule: count for (rule,), count in counts.items()})


def _by_agent(lab: Siem, since: str, until: str | None = None) -> list[tuple[Json, int]]:
    counts = lab.count("host", rules.INDEX, once=True, limit=500, since=since, until=until)
    return [(shapes.agent_of(lab, host), count) for (host,), count in counts.groups]


def _summed(pairs: Iterable[tuple[Any, int]]) -> Counter[Any]:
    sums: Counter[Any] = Counter()
    for key, count in pairs:
        sums[key] += count
    return sums


def _grade(value: float, **floors: float) -> str:
    return next((name for name, floor in floors.items() if value >= floor), "low")


def _row(rule: Rule, count: int) -> Json:
    return {
        "rule_id": rule.id,
        "count": count,
        "description": rule.description,
        "level": rule.level,
    }


@tool(
    "Alert Summary",
    "Count recent alerts by one field.",
    time_range=p.TIME_RANGE,
    group_by=p.text("", p.one_of(*_GROUP_BY)).described(", ".join(_GROUP_BY), default="rule.level"),
)
def get_wazuh_alert_summary(lab: Lab, time_range: str, group_by: str) -> Json:
    part, field = group_by.split(".")
    if part == "agent":
        counts = _by_agent(lab, f"now-{time_range}")
    else:
        counts = [(rule.shown, n) for rule, n in _by_rule(lab, f"now-{time_range}").items()]
    groups = _summed((str(shown[field]), count) for shown, count in counts)
    return {
        "data": {
            "time_range": time_range,
            "group_by": group_by,
            "total_alerts": groups.total(),
            "alerts_sampled": groups.total(),
            "truncated": False,
            "groups": groups,
        }
    }


@tool(
    "Alert Patterns",
    "List the rules that have fired often.",
    time_range=p.TIME_RANGE,
    min_frequency=p.Parameter({"type": "integer", "minimum": 1, "default": 5}, p.between(1, 1000)),
)
def analyze_alert_patterns(lab: Lab, time_range: str, min_frequency: int) -> Json:
    counts = _by_rule(lab, f"now-{time_range}")
    patterns = [_row(rule, count) for rule, count in counts.most_common() if count >= min_frequency]
    return {
        "data": {
            "time_range": time_range,
            "min_frequency": min_frequency,
            "patterns": patterns,
            "total_patterns": len(patterns),
            "total_alerts": counts.total(),
            "alerts_analyzed": counts.total(),
            "truncated": False,
        }
    }


@tool(
    "Aggregated Alerts",
    "Count all alerts between two times, by rule, level and agent.",
    timestamp_start=p.TIME.described("ISO 8601, or date math.", default="now-24h"),
    timestamp_end=p.TIME.described("ISO 8601, or date math.", default="now"),
    top_rules=p.count(50, 500),
    top_agents=p.count(50, 500),
)
def get_alerts_aggregated(
    lab: Lab, timestamp_start: str, timestamp_end: str, top_rules: int, top_agents: int
) -> Json:
    counts = _by_rule(lab, timestamp_start, timestamp_end)
    levels = _summed((rule.level, count) for rule, count in counts.items())
    agents = _by_agent(lab, timestamp_start, timestamp_end)[:top_agents]
    return {
        "time_range": {"gte": timestamp_start, "lte": timestamp_end},
        "total_alerts": counts.total(),
        "top_rules": [_row(rule, count) for rule, count in counts.most_common(top_rules)],
        "by_level": [{"level": level, "count": count} for level, count in levels.most_common()],
        "top_agents": [{"agent": agent["name"], "count": count} for agent, count in agents],
    }


@tool(
    "IoC Reputation",
    "Rate an indicator by the alerts that mention it. No outside feed is asked.",
    indicator=INDICATOR,
    indicator_type=p.choice("ip", "domain", "hash", "url", default="ip"),
)
def check_ioc_reputation(lab: Lab, indicator: str, indicator_type: str) -> Json:
    counts = _by_rule(lab, None, where=mentioning(indicator, indicator_type))
    level = max((rule.level for rule in counts), default=0)
    return {
        "data": {
            "indicator": indicator,
            "type": indicator_type,
            "occurrences": counts.total(),
            "occurrences_sampled": counts.total(),
            "truncated": False,
            "max_alert_level": level,
            "risk": _grade(level, high=10, medium=5),
            "note": "Plain log records all have level 3, so a low risk does not clear it.",
        }
    }


@tool(
    "Top Security Threats",
    "Rank rules by their level, their count and the agents that they touch.",
    limit=p.count(10, 50),
    time_range=p.TIME_RANGE,
)
def get_top_security_threats(lab: Lab, limit: int, time_range: str) -> Json:
    counts = _by_rule(lab, f"now-{time_range}")
    return {
        "data": {
            "time_range": time_range,
            "total_alerts": counts.total(),
            "total_alerts_analyzed": counts.total(),
            "truncated": False,
            "threats": _threats(lab, counts, time_range)[:limit],
            "total_unique_rules": len(counts),
        }
    }


def _threats(lab: Siem, counts: Counter[Rule], time_range: str) -> list[Json]:
    hosts = rules.counted(lab, EVERYTHING, "host", since=f"now-{time_range}")
    sources = rules.counted(lab, EVERYTHING, "src_ip", since=f"now-{time_range}")
    threats = []
    for rule, count in counts.items():
        agents = [shapes.agent_of(lab, host) for of, host in hosts if of == rule]
        volume, spread = min(math.log2(count + 1), 6) / 6, min(len(agents), 10) / 10
        more = {
            "threat_score": int(100 * (0.6 * rule.level / 15 + 0.25 * volume + 0.15 * spread)),
            "groups": rule.groups,
            "source_ips": sorted(ip for of, ip in sources if of == rule and ip)[:20],
            "affected_agents": sorted(agents, key=lambda agent: agent["id"])[:20],
        }
        threats.append(
            _row(rule, count) | more | dict.fromkeys(["mitre", "first_seen", "last_seen"])
        )
    return sorted(threats, key=lambda threat: (-threat["threat_score"], -threat["count"]))


@tool("Risk Assessment", "Score the risk from the last day's severe alerts.", agent_id=p.AGENT)
def perform_risk_assessment(lab: Lab, agent_id: str | None) -> Json:
    """As on the real server, `agent_id` narrows the agents that are counted, and not the alerts."""
    severe = _by_rule(lab, "now-24h", where=rules.at_least(10)).total()
    hosts = equals("host", lab.host_numbers.name(agent_id)) if agent_id else EVERYTHING
    factor, severity, weight = (
        ("high_severity_alerts", "high", 20)
        if severe > 10
        else ("elevated_alert_activity", "medium", 10)
    )
    score = int(weight * min(math.log2(severe + 1), 5))
    factors = [{"factor": factor, "count": severe, "severity": severity}] if severe else []
    return {
        "data": {
            "overall_risk_score": score,
            "risk_level": _grade(score, critical=70, high=50, medium=25),
            "total_agents": lab.hosts(hosts, limit=0).total,
            "risk_factors": factors,
            "vulnerability_summary": None,
            "alert_summary": {"high_severity_alerts_24h": severe},
            "sca_average_score": None,
        }
    }


@tool(
    "Security Report",
    "Report on the agents, the alerts and the top threats of a period.",
    report_type=p.choice(*_REPORTS, default="daily"),
    include_recommendations=p.flag("Add what to do next.", default=True),
)
def generate_security_report(lab: Lab, report_type: str, include_recommendations: bool) -> Json:
    time_range = _REPORTS[report_type]
    counts, agents = _by_rule(lab, f"now-{time_range}"), lab.hosts(limit=0).total
    grades = _summed(
        (_grade(rule.level, critical=12, high=10, medium=7), n) for rule, n in counts.items()
    )
    sections: Json = {
        "agents": {"total": agents, "active": agents, "disconnected": 0},
        "manager": _NO_DATA,
        "alerts": {
            "total": counts.total(),
            "sampled": counts.total(),
            "truncated": False,
            "by_severity": grades,
            "time_range": time_range,
        },
        "vulnerabilities": _NO_DATA,
        "top_threats": _threats(lab, counts, time_range)[:5],
    }
    if include_recommendations:
        action = f"Critical alerts to investigate: {grades['critical']}"
        priority = "critical" if grades["critical"] else "info"
        sections["recommendations"] = [{"priority": priority, "action": action}]
    about = {"report_type": report_type, "generated_at": lab.now.isoformat()}
    return {"data": {**about, "time_range": time_range, "sections": sections}}


TOOLS = (
    get_wazuh_alert_summary,
    analyze_alert_patterns,
    get_alerts_aggregated,
    check_ioc_reputation,
    get_top_security_threats,
    perform_risk_assessment,
    generate_security_report,
)
