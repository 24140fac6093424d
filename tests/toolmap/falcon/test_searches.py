"""Falcon's searches and look-ups, with its filters, sorting and paging."""

import pytest
from falcon import run


@pytest.mark.parametrize(
    ("arguments", "numbers"),
    [
        ({"filter": "composite_id:'ALERT-5'"}, [5]),
        ({"filter": "severity:>=70+status:'new'", "sort": "timestamp|desc"}, [9, 7, 4, 3]),
        ({"filter": "severity_name:'Low',device.hostname:'ws-148'"}, [5, 6]),
        ({"filter": "created_timestamp:>'now-1h'"}, [8, 9]),
        ({"filter": "status:'closed'"}, []),
        ({"sort": "severity.desc", "offset": 1, "limit": 3}, [9, 4, 7]),
        ({"sort": "severity.asc", "limit": 1}, [5]),
        ({"q": "shadow"}, [3]),
    ],
)
def test_detections_are_filtered_sorted_and_paged(arguments, numbers):
    def work(falcon, task):
        found = falcon.found("search_detections", "composite_id", **arguments)
        assert found == [f"ALERT-{number}" for number in numbers]

    run("ATK-04", work)


def test_what_cannot_be_applied_is_refused_or_named():
    def work(falcon, task):
        for arguments in ({"filter": "tactic:'Impact'"}, {"sort": "name.up"}, {"offset": -1}):
            [error] = falcon.one("search_detections", **arguments)["results"]
            assert error["details"]["status_code"] == 400
        reply = falcon.one("search_hosts", sort="last_seen.desc", limit=2, offset=1)
        assert reply["pagination"] == {"total": 20, "offset": 1, "limit": 2, "next": None}
        assert "last_seen" in reply["hint"]
        assert "error" in falcon.one("aggregate_detections", field="status", sub_aggregates=[{}])

    run("ATK-04", work)


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ({"field": "status"}, {"new": 7}),
        ({"field": "severity_name", "include": "High|Low"}, {"High": 2, "Low": 1}),
        ({"field": "severity", "sort": "_key|desc", "size": 2}, {90: 2, 70: 2}),
        ({"field": "user_name", "missing": "none", "size": 1}, {"none": 4}),
        ({"field": "severity", "type": "range", "ranges": [{"From": 50, "To": 90}]}, {"50-90": 4}),
        (
            {"field": "timestamp", "type": "date_histogram", "interval": "quarter"},
            {"2026-01-01T00:00:00Z": 7},
        ),
        (
            {"field": "timestamp", "type": "date_range", "date_ranges": [{"from": "now-1h"}]},
            {"now-1h-*": 2},
        ),
        ({"field": "severity", "type": "max", "filter": "severity:<70"}, 50),
        ({"field": "severity_name", "type": "cardinality"}, 4),
    ],
)
def test_detections_are_aggregated(arguments, answer):
    def work(falcon, task):
        reply = falcon.one("aggregate_detections", **arguments)
        buckets = {bucket["label"]: bucket["count"] for bucket in reply.get("buckets", ())}
        assert reply.get("value", buckets) == answer

    run("ATK-04", work)


def test_a_device_id_leads_from_a_detection_to_its_host_events_and_processes():
    def work(falcon, task):
        id = falcon.one("get_detection_details", ids=[task.alert])["device"]["device_id"]
        assert falcon.one("get_host_details", ids=[id])["local_ip"] == "10.20.5.207"
        assert falcon.found("search_hosts", "hostname", filter=f"device_id:'{id}'") == ["ws-207"]
        assert {event["ComputerName"] for event in falcon.cql(f"aid={id}")} == {"ws-207"}
        session = falcon.one("init_rtr_session", device_id=id)["session_id"]
        assert falcon.found("search_rtr_sessions", "id", filter="hostname:'ws-207'") == [session]
        ps = {"session_id": session, "base_command": "ps"}
        stdout = falcon.one("run_rtr_read_only_command_and_wait", **ps)["stdout"]
        assert "fontcache.exe\t6051\tid=P-6051" in stdout
        started = falcon.one("execute_rtr_read_only_command", **ps | {"base_command": "netstat"})
        output = falcon.one(
            "check_rtr_command_status", cloud_request_id=started["cloud_request_id"]
        )
        assert (output["stdout"], bool(output["stderr"])) == ("", True)
        assert falcon("delete_rtr_session", session_id=session) == []
        assert falcon.one("execute_rtr_read_only_command", **ps)["details"]["status_code"] == 404

    run("ATK-04", work)


def test_identities_are_found_by_name_pattern_and_address():
    def work(falcon, task):
        def entities(**criteria):
            return falcon.one("idp_investigate_entity", **criteria).get("entities")

        assert entities(email_addresses="d.varga@kestrel.example") == ["d.varga"]
        assert entities(entity_names="adm*", domain_names=["kestrel.example"]) == ["adm.ilves"]
        assert (
            entities(ip_addresses=["10.20.5.207"]) == entities(entity_ids=["ws-207"]) == ["ws-207"]
        )
        assert entities(entity_names="nobody") is entities(entity_names="*") is None
        reply = falcon.one(
            "idp_investigate_entity",
            entity_names="j.moreau",
            investigation_types=["timeline_analysis", "risk_assessment"],
            timeline_end_time="2026-03-09T03:20:00Z",
        )
        [timeline] = reply["timeline_analysis"]["timelines"]
        assert [event["eventId"] for event in timeline["timeline"]] == ["E-332", "E-330"]
        assert reply["risk_assessment"]["risk_assessments"] == []

    run("ATK-04", work)


def test_intelligence_has_only_what_the_lab_knows():
    def work(falcon, task):
        asked = "indicator:['203.0.113.66','203.0.113.201','203.0.113.9']"
        found = falcon.found("search_indicators", "malicious_confidence", filter=asked)
        assert found == ["high", "medium"]
        narrowed = f"{asked}+malicious_confidence:'high'"
        assert falcon.found("search_indicators", "indicator", filter=narrowed) == ["203.0.113.66"]
        assert "error" in falcon.one("search_indicators", filter="type:'domain'")["results"][0]

    run("ATK-04", work)


def test_cases_are_the_tickets():
    def work(falcon, task):
        assert falcon.found("search_cases", "id", filter="hostnames:'fs-02'") == ["CHG-2291"]
        assert falcon.found("search_cases", "id", filter="status:'approved'") == ["CHG-2291"]
        closed = falcon.found("search_cases", "id", filter="status:'closed'", sort="name.desc")
        assert closed == ["HD-8812", "HD-8807"]
        made = falcon.one("create_case", name="Beacon", severity=70, alert_ids=[task.alert])
        assert falcon.one("get_cases", ids=[made["id"]])["name"] == "Beacon"

    run("ATK-04", work, "baseline")
