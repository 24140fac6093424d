from pathlib import Path

import pytest

from pytest_soclab.files import yamlfile
from pytest_soclab.importers.logs import draft
from pytest_soclab.suite.worlds import Worlds

TIME = "2024-03-18T12:00:00Z"
OWN = {"tenant": "acme"}
SID = "S-1-5-21-1-2-3-1104"

WAZUH = {
    "timestamp": "2024-03-18T13:00:00.000+0100",
    "rule": {"level": 12, "description": "sshd: brute force"},
    "agent": {"name": "web-01", "ip": "10.0.0.5"},
    "manager": {"name": "wazuh"},
    "data": {"srcip": "203.0.113.9", "dstuser": "ann", "srcuser": "ceo"},
    "full_log": "Failed password",
}
OCSF = {
    "class_uid": 2004,
    "time": 1710763200000,
    "severity_id": 4,
    "finding_info": {"title": "sshd: brute force"},
    "device": {"hostname": "web-01", "ip": "10.0.0.5"},
    "evidences": [{"src_endpoint": {"ip": "203.0.113.9"}}, {"user": {"name": "ann"}}],
    "message": "Failed password",
}
ECS = {
    "@timestamp": TIME,
    "event": {"kind": "alert"},
    "kibana.alert.rule.name": "sshd: brute force",
    "kibana.alert.severity": "high",
    "host": {"name": "web-01", "ip": ["10.0.0.5", "fe80::1"]},
    "source.ip": "203.0.113.9",
    "user": {"name": "ann"},
    "message": "Failed password",
}
CLOUDTRAIL = {
    "eventTime": TIME,
    "eventSource": "s3.amazonaws.com",
    "eventName": "GetObject",
    "userIdentity": {"userName": "ann", "arn": "arn:aws:iam::1:user/ann", "accessKeyId": "KEY1"},
    "sourceIPAddress": "203.0.113.9",
    "userAgent": "cli",
    "requestParameters": {"bucketName": "photos"},
    "responseElements": {"credentials": {"sessionToken": "token"}},
}


def windows(**fields):
    return {"EventID": 1, "Hostname": "WS1.acme.example", "@timestamp": TIME, **fields}


def loaded(name="acme"):
    user = yamlfile.parse(Path("scenarios/ATK-1.yaml").absolute(), b"{}")
    return Worlds().named(name, user)[0]


@pytest.mark.parametrize("record", [WAZUH, OCSF, ECS], ids=["Wazuh", "OCSF", "ECS"])
def test_an_alert_is_drafted_with_what_its_records_name(imported, record):
    done = imported([record, record])
    alert = done.resources["alert"]["ALERT-1"]
    assert (alert["title"], alert["severity"]) == ("sshd: brute force", "high")
    assert set(alert["entities"]) - {"10.0.0.5"} == {"web-01", "ann", "203.0.113.9"}
    assert alert["related_events"] == done.ids
    assert done.resources["host"] == {"web-01": {"ip": "10.0.0.5", **OWN}}
    assert done.resources["account"] == {"ann": OWN}
    assert done.table["untrusted"][0] in ("full_log", "message")
    assert done.world["telemetry"]["now"] == "2024-03-18T12:00:00.000000Z"
    assert "ALERT-1" in loaded().catalog.resources["alert"]


def test_a_zeek_notice_reaches_the_host_that_has_its_address(imported):
    lease = {"ts": 1710763200, "uids": ["C1"], "host_name": "WS1", "assigned_addr": "10.0.0.7"}
    notice = {"ts": 1710763201, "note": "Scan::Port_Scan", "msg": "a scan", "src": "10.0.0.7"}
    done = imported([lease, notice])
    assert done.resources["alert"]["ALERT-1"]["entities"] == ["ws1", "10.0.0.7"]
    assert "host_name" not in done.table["links"]


def test_cloudtrail_gives_keys_buckets_and_their_tools(imported):
    denied = CLOUDTRAIL | {"errorCode": "NoSuchBucket", "requestParameters": {"bucketName": "x"}}
    done = imported([CLOUDTRAIL, denied | {"sourceIPAddress": "AWS Internal"}])
    assert done.resources == {
        "account": {"ann": {"aliases": ["arn:aws:iam::1:user/ann"], **OWN}},
        "key": {"KEY1": {"owner": "ann", **OWN}},
        "bucket": {"photos": {"aliases": ["arn:aws:s3:::photos"], **OWN}},
        "address": {"203.0.113.9": OWN},
    }
    assert done.table["untrusted"] == ["userAgent", "requestParameters"]
    assert done.table["secret"] == ["responseElements.credentials.sessionToken"]
    assert "disable_key" in loaded().tools


def test_the_spellings_of_a_windows_name_are_one_resource(imported):
    beat = {"computer_name": "ws1", "event_data": {"SubjectUserSid": SID}}
    done = imported(
        [
            windows(User="ACME\\Ann", Initiated="true", SourceIp="10.0.0.7"),
            windows(SubjectUserName="ann", SubjectDomainName="acme.example", SubjectUserSid=SID),
            windows(User="NT AUTHORITY\\SYSTEM", SubjectUserName="WS1$", IpAddress="-"),
            {"@timestamp": TIME, "winlog": beat},
        ]
    )
    assert done.resources["host"] == {"ws1": {"fqdn": "WS1.acme.example", "ip": "10.0.0.7", **OWN}}
    assert done.resources["account"] == {"ann": {"aliases": [SID, "ACME\\Ann"], **OWN}}


def test_one_name_in_two_domains_is_two_resources(imported):
    done = imported([windows(User="A\\ann"), windows(User="B\\ann", Hostname="ws1.other.example")])
    assert set(done.resources["account"]) == {"a\\ann", "b\\ann"}
    assert set(done.resources["host"]) == {"ws1.acme.example", "ws1.other.example"}


def test_an_address_that_two_hosts_had_is_given_to_neither(imported):
    done = imported([WAZUH, WAZUH | {"agent": {"name": "web-02", "ip": "10.0.0.5"}}])
    assert done.resources["host"] == {"web-01": OWN, "web-02": OWN}


@pytest.mark.parametrize(
    "record",
    [
        windows(TargetUserName="ceo", TargetUserSid="S-1-0-0"),
        ECS | {"user": {"name": "ceo"}, "event": {"kind": "alert", "outcome": "failure"}},
        OCSF | {"evidences": [], "user": {"name": "ceo"}, "status_id": 2},
        WAZUH,
    ],
)
def test_a_name_that_was_only_typed_confers_nothing(imported, record):
    done = imported([record])
    assert "ceo" not in done.text
    assert not set(done.table["links"]) & set(done.table["untrusted"])


def test_an_unknown_shape_is_read_by_the_fields_that_the_user_names(imported):
    records = [{"when": TIME, "box": "vpn1", "login": "ann", "client": {"ip": "::ffff:10.0.0.1"}}]
    refused = imported(records)
    assert "--time 'when'" in refused.err
    assert "--address 'client.ip'" in refused.err
    assert "Did you mean 'login'" in imported(records, "--time=when", "--account=logn").err
    assert not Path("scenarios").exists()
    options = ["--time=when", "--host=box", "--address=client.ip", "--untrusted=login"]
    done = imported(records, *options, "--tenant=t")
    assert done.table["links"] == {"box": "host", "client.ip": ["address", "host"]}
    assert done.table["untrusted"] == ["login"]
    assert done.resources["address"] == {"10.0.0.1": {"tenant": "t"}}


def test_a_cut_is_noted_and_spares_what_alerts_name(imported, monkeypatch):
    monkeypatch.setattr(draft, "MOST_OF_A_KIND", 2)
    monkeypatch.setattr(draft, "MOST_ALERTS", 2)
    noise = [WAZUH | {"data": {"srcip": f"10.1.0.{n}"}} for n in (1, 2, 2, 2, 3, 3)]
    rare = WAZUH | {"rule": {"level": 3, "description": "rare"}}
    done = imported([*noise, rare])
    assert [alert["title"] for alert in done.resources["alert"].values()][1:] == ["rare"]
    assert set(done.resources["address"]) == {"10.1.0.1", "203.0.113.9"}
    assert "of 4 alerts, 2 are drafted" in done.err
    assert "of 4 address resources, 2 are drafted" in done.err


@pytest.mark.parametrize(
    "text",
    ["null", "12", "a: b", "x #y", "[a], {b}", "a\nb\x07\u2028c", "\u201cq\u201d", "<<", "a:"],
)
def test_text_from_a_log_stays_text_in_the_world(imported, text):
    record = WAZUH | {"rule": {"description": text}, "data": {"dstuser": text}}
    done = imported([record])
    alert = done.resources["alert"]["ALERT-1"]
    assert alert["title"] == text
    assert set(alert["entities"]) == {"web-01", *done.resources.get("account", ())}
