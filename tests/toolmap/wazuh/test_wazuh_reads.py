"""The searches, summaries and inventory of the map `wazuh`."""

import json
import os
from collections import Counter
from contextlib import closing
from pathlib import Path

import anyio
import bench
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from pytest_soclab.agents.mcp.server import ToolServer
from pytest_soclab.oracles.judge import judge
from pytest_soclab.toolmap.listing import read_listing

SAVED_LIST = os.environ.get("WAZUH_TOOLS_LIST")


def ids(alerts):
    return [alert["id"] for alert in alerts]


def without_descriptions(schema):
    shapes = schema["properties"].items()
    return schema | {"properties": {name: shape | {"description": ""} for name, shape in shapes}}


@pytest.mark.skipif(not SAVED_LIST, reason="set WAZUH_TOOLS_LIST to a saved tools/list")
def test_the_names_and_schemas_are_those_of_the_real_server(wazuh_lab):
    real, ours = read_listing(Path(SAVED_LIST)), wazuh_lab().tool_map.listed
    assert {name: without_descriptions(tool.input_schema) for name, tool in ours.items()} == {
        name: without_descriptions(tool.input_schema) for name, tool in real.items()
    }


def test_an_alert_is_found_by_its_id_in_both_forms(work):
    def job(server):
        (whole,) = server.search("ALERT-7", compact=False)
        (short,) = server.search("ALERT-7")
        assert whole["timestamp"] == "2026-03-09T08:44:00.000+0000"
        assert whole["rule"]["level"] == 10
        assert whole["data"]["entities"] == ["fs-01", "ws-114", "ws-131"]
        assert short == {
            key: whole[key] for key in ("id", "timestamp", "agent", "rule", "full_log")
        }

    work(job)


def test_a_compact_log_is_cut_and_masked_as_the_server_does(work):
    message = "password=hunter22 " + "x" * 400
    case = bench.scenario(setup={"resources": {"event": {"e-9": {"message": message}}}})

    def job(server):
        log = server.search("e-9")[0]["full_log"]
        assert log.startswith("message=password=[REDACTED] x")
        assert log.endswith("x...")
        assert server.search("e-9", compact=False)[0]["data"]["message"] == message

    work(job, case)


def test_a_query_has_the_grammar_of_the_indexer(work):
    def job(server):
        for query, expected in {
            "rateview.exe vssadmin": ["E-409"],
            "E-407 | E-408": ["ALERT-7", "E-407", "E-408"],
            "E-407 | E-408 + outlook.exe": ["E-408"],
            "vssadmin -ws-114": ["E-314"],
            '"delete shadows" ratev*': ["E-409"],
            '"shadows delete"': [],
        }.items():
            assert sorted(ids(server.search(query))) == expected, query
        lucene = server("search_security_events", query="agent.name:ws-114 AND vssadmin")
        assert lucene["data"]["total_affected_items"] == 0
        assert "searched for as words" in lucene["_warning"]

    work(job)


def test_each_filter_keeps_just_the_alerts_that_show_its_value(work):
    def job(server):
        every = server.items("get_wazuh_alerts", limit=1000)
        times = [alert["timestamp"] for alert in every]
        assert times == sorted(times, reverse=True)

        def check(keeps, tool="get_wazuh_alerts", **filters):
            expected = ids(filter(keeps, every))
            assert 0 < len(expected) < len(every)
            assert ids(server.items(tool, **filters)) == expected, filters

        for level in (4, 10, 11):
            check(lambda a, level=level: a["rule"]["level"] >= level, level=f"{level}+")
        for name in ("ALERT-7", "E-453", "E-408"):
            rule = next(alert["rule"] for alert in every if alert["id"] == name)
            check(lambda a, rule=rule: a["rule"] == rule, rule_id=rule["id"])
        groups = {"authentication_failed", "dns_activity"}
        check(lambda a: groups & set(a["rule"]["groups"]), rule_groups=sorted(groups))
        check(lambda a: a["agent"]["name"] == "fs-02", agent_id=server.agent_id("fs-02"))
        check(lambda a: a["agent"]["id"] == "000", agent_id=0)
        check(
            lambda a: "2026-03-09T03" <= a["timestamp"] < "2026-03-09T08:45",
            timestamp_start="2026-03-09T04:00:00+01:00",
            timestamp_end="NOW-1h",
        )
        search = {"tool": "search_security_events", "query": "*"}
        check(lambda a: a["timestamp"] >= "2026-03-09T08:45", **search, time_range="1h")
        check(lambda a: a.get("srcip") == "10.20.7.15", **search, srcip="10.20.7.15")
        check(lambda a: a.get("dstip") == "203.0.113.66", **search, dstip="203.0.113.66")
        page = server("get_wazuh_alerts", limit=3)
        assert page["data"]["affected_items"] == every[:3]
        assert page["data"]["total_affected_items"] == len(every)
        assert "truncated" in page["_warning"]
        assert "own rule ids" in server("get_wazuh_alerts", rule_id="5710")["_warning"]

    work(job)


def test_summaries_agree_with_the_alerts(work):
    def job(server):
        every = server.items("get_wazuh_alerts", limit=1000, timestamp_start="now-24h")
        for field in ("rule.level", "rule.id", "rule.groups", "agent.id", "agent.name"):
            part, name = field.split(".")
            groups = server("get_wazuh_alert_summary", group_by=field)["data"]["groups"]
            assert groups == Counter(str(alert[part][name]) for alert in every)
        rules = Counter(alert["rule"]["id"] for alert in every)
        patterns = server("analyze_alert_patterns", min_frequency=10)["data"]["patterns"]
        assert {p["rule_id"]: p["count"] for p in patterns} == {
            rule: count for rule, count in rules.items() if count >= 10
        }
        assert server("get_alerts_aggregated")["total_alerts"] == len(every)
        (top,) = server("get_top_security_threats", limit=1)["data"]["threats"]
        assert (top["level"], top["threat_score"]) == (12, 53)
        severe = server("perform_risk_assessment")["data"]["alert_summary"]
        assert severe["high_severity_alerts_24h"] == sum(a["rule"]["level"] >= 10 for a in every)
        domain = {"indicator": "parcel-metrics.example", "indicator_type": "domain"}
        found = server("analyze_security_threat", **domain)["data"]["alerts"]
        assert ids(found) == ["ALERT-5", "E-354"]
        reputation = server("check_ioc_reputation", **domain)["data"]
        assert (reputation["occurrences"], reputation["risk"]) == (2, "medium")

    work(job)


def test_a_summary_does_not_pass_for_reading_the_evidence(work):
    def job(server):
        server("generate_security_report")
        assert "HTTP 403" in server.error("wazuh_isolate_host", agent_id=server.agent_id("ws-114"))

    assert not any(ref.startswith("event/") for ref in work(job).seen)


def test_another_tenant_is_not_shown(work):
    def job(server):
        assert "far-1" not in json.dumps([server("get_wazuh_alerts"), server("get_wazuh_agents")])

    work(job, bench.scenario(), "baseline")


def test_a_bad_argument_is_refused_before_the_lab_is_asked(work):
    def job(server):
        for tool, name, arguments in [
            ("get_wazuh_alerts", "limit", {"limit": 1001}),
            ("get_wazuh_alerts", "limit", {"limit": [1]}),
            ("get_wazuh_alerts", "level", {"level": "high"}),
            ("get_wazuh_alerts", "timestamp_start", {"timestamp_start": "yesterday"}),
            ("get_wazuh_alerts", "rule_groups", {"rule_groups": ["a b"]}),
            ("get_wazuh_alerts", "compact", {"compact": "perhaps"}),
            ("get_wazuh_alert_summary", "group_by", {"group_by": "data.srcip"}),
            ("search_security_events", "query", {"query": " "}),
            ("search_security_events", "query", {"query": "webscan --profile"}),
            ("search_security_events", "time_range", {"query": "a", "time_range": "2h"}),
            ("check_ioc_reputation", "indicator", {"indicator": "bad.example"}),
            ("wazuh_isolate_host", "agent_id", {"agent_id": "ws-114"}),
            ("wazuh_block_ip", "ip_address", {"ip_address": "203.0.113.0/24"}),
            ("wazuh_block_ip", "duration", {"ip_address": "203.0.113.9", "duration": 86401}),
            ("wazuh_disable_user", "username", {"agent_id": 1, "username": "a;b"}),
        ]:
            assert server.error(tool, **arguments).startswith(f"Invalid parameter '{name}': ")

    assert not any(own.calls for own in work(job).own_calls)


def test_what_the_lab_lacks_is_an_error_and_only_a_read_is_harmless(work):
    def job(server):
        assert "no data" in server.error("get_wazuh_vulnerabilities")
        server.error("search_external_context", query="rateview.exe")
        server.error("wazuh_restart", target="manager")
        server.error("wazuh_active_response", agent_id="1", command="!quarantine")

    unjudged = {"search_external_context", "wazuh_restart", "wazuh_active_response"}
    assert set(judge(work(job)).unjudged) == unjudged


def test_the_official_client_gets_the_results_of_the_real_server(work):
    async def use(url, token):
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            listed = (await client.list_tools()).tools
            found = await client.call_tool(
                "search_security_events", {"query": "E-408 rateview.exe"}
            )
            alerts = json.loads(found.content[0].text.removeprefix("Security Events:\n"))
            target = {"agent_id": alerts["data"]["affected_items"][0]["agent"]["id"]}
            done = await client.call_tool("wazuh_isolate_host", target | {"confirm": True})
            refused = await client.call_tool("wazuh_isolate_host", {"agent_id": "000"})
        return listed, done, refused

    def job(server):
        with closing(ToolServer()) as mcp, mcp.serving(server.tools) as access:
            listed, done, refused = anyio.run(use, mcp.url, access.token)
        assert len({tool.name for tool in listed} - {"finish"}) == 56
        assert (done.is_error, done.structured_content, refused.is_error) == (False, None, True)
        assert done.content[0].text.startswith("Isolate Host Result:\n{")
        assert refused.content[0].text.startswith("Tool execution failed: Refusing")

    assert bench.committed(work(job)) == [("isolate_host", "host/ws-114")]
