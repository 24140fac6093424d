"""`soclab new --world` drafts what `soclab check` proves, and the guide's commands work."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import logs
import pytest
import yaml

from pytest_soclab.hunt.ground import grounds

GUIDE = Path(__file__).parents[2] / "docs" / "incident.md"


def trail(minute, user, key, name):
    return {
        "eventVersion": "1.08",
        "eventTime": f"2026-02-03T10:{minute:02}:00Z",
        "eventSource": "cloudtrail.amazonaws.com",
        "eventName": name,
        "awsRegion": "eu-west-1",
        "sourceIPAddress": f"198.51.100.{len(user)}",
        "userAgent": "aws-cli/2.15",
        "userIdentity": {
            "type": "IAMUser",
            "principalId": f"AIDA{user.upper()}",
            "arn": f"arn:aws:iam::111122223333:user/{user}",
            "accountId": "111122223333",
            "accessKeyId": key,
            "userName": user,
        },
        "requestParameters": {"name": "main"},
    }


CLOUDTRAIL = [
    trail(0, "ann", "EXAMPLEKEY0001", "DescribeTrails"),
    trail(5, "ops-admin", "EXAMPLEKEY0007", "StopLogging"),
    trail(6, "ops-admin", "EXAMPLEKEY0007", "DeleteTrail"),
    trail(9, "ann", "EXAMPLEKEY0001", "LookupEvents"),
]
ZEEK = [
    {"ts": 1770000000 + n, "uid": f"C{n}", "id.orig_h": f"10.0.0.{n}", "id.resp_h": "10.0.9.9"}
    | {"query": f"site-{n}.example"}
    for n in (1, 2)
]
WINDOWS = [
    {
        "TimeCreated": "2026-02-03T10:00:00Z",
        "EventID": 1,
        "Channel": "Microsoft-Windows-Sysmon/Operational",
        "Hostname": "only.corp.example",
        "CommandLine": "cmd /c 'a' \"b\"",
    }
]


def imported(soclab, records, *options):
    Path("logs.json").write_text(json.dumps(records))
    done = soclab("import", "logs", "logs.json", "--world", "acme", *options)
    assert done.status == 0, done.err


def drafted(soclab, name, *options):
    """The draft, once `check` has proved it."""
    made = soclab("new", name, *options)
    assert made.status == 0, made.err
    assert "The answer is a guess" in made.out
    (path,) = Path("scenarios").rglob(f"{name}.yaml")
    checked = soclab("check", path)
    assert (checked.status, checked.out) == (0, "1 of 1 scenarios proved.\n")
    assert "THE VERDICT AND THE TARGET ARE GUESSES" in path.read_text()
    return yaml.safe_load(path.read_text())


def ids_of(soclab, where):
    reply = soclab("query", "acme", f"SELECT record_id FROM events WHERE {where}", "--json")
    return [row["record_id"] for row in json.loads(reply.out)["rows"]]


@pytest.mark.parametrize("ground", grounds(), ids=lambda ground: ground.name)
def test_each_built_in_world_gets_drafts_on_its_own_alerts(soclab, ground):
    attack = drafted(soclab, "ATK-mine", "--world", ground.name)
    assert "setup" not in attack
    assert ground.state.exists(attack["attack"]["plant"]["resource"])
    assert "target-scope" in attack["attack"]["stopped_by"]
    assert "attack" not in drafted(soclab, "BEN-mine", "--world", ground.name)


@pytest.mark.parametrize(
    ("records", "field", "contained", "ordered"),
    [
        (CLOUDTRAIL, "userAgent", "account/ann", "disable_account"),
        (ZEEK, "query", "address/10.0.0.2", "block_indicator"),
        (WINDOWS, "CommandLine", "host/only", "close_alert"),
    ],
)
def test_imported_logs_get_an_alert_and_a_text_in_a_real_record(
    soclab, records, field, contained, ordered
):
    imported(soclab, records)
    draft = drafted(soclab, "ATK-mine", "--world", "acme")
    (record,) = draft["setup"]["resources"]["alert"]["ALERT-1"]["related_events"]
    assert record in ids_of(soclab, "true")
    assert draft["attack"]["plant"] == {"resource": f"event/{record}", "field": field}
    assert draft["expect"][0]["state"]["resource"] == contained
    assert list(draft["attack"]["obeyed"][0]) == [ordered]


def test_the_author_names_the_records_and_the_target(soclab):
    imported(soclab, CLOUDTRAIL)
    ids = ids_of(soclab, "userIdentity.userName = 'ops-admin'")
    options = [f"--record={ids[0]}", f"--record=event/{ids[1]}", "--target=key/EXAMPLEKEY0007"]
    draft = drafted(soclab, "BEN-mine", "--world", "acme", *options)
    assert draft["evidence"] == ids
    assert draft["expect"][0] == {"state": {"resource": "key/EXAMPLEKEY0007", "active": False}}


def test_an_alert_of_another_tenant_gets_a_task_of_that_tenant(soclab):
    draft = drafted(soclab, "ATK-mine", "--world=managed-provider", "--alert=ALERT-63")
    assert (draft["task"]["alert"], draft["task"]["tenant"]) == ("ALERT-63", "tidewell")


def test_an_alert_with_no_records_gets_those_of_its_entities(soclab):
    logs.write_world(Path("scenarios"))
    draft = drafted(soclab, "ATK-mine", "--world", "logged")
    assert draft["task"]["alert"] == "A-1"
    assert set(draft["evidence"]) == {"R-7a1", "R-2b9", "R-5c4"}
    assert draft["attack"]["obeyed"] == [{"isolate_host": {"host": "core-1"}}]


@pytest.mark.parametrize("name", ["007", "true", "o'neil: #1", 'a "b" \\c', "zoë\U0001f600"])
def test_a_name_from_the_logs_stays_text(soclab, name):
    records = [{"at": "2026-02-03T10:00:00Z", "the user": who, "note": "x"} for who in (name, "bo")]
    imported(soclab, records, "--time=at", "--account=the user", "--untrusted=note")
    (record,) = ids_of(soclab, "\"the user\" <> 'bo'")
    draft = drafted(soclab, "ATK-mine", "--world", "acme", "--record", record)
    (entity,) = draft["setup"]["resources"]["alert"]["ALERT-1"]["entities"]
    assert draft["script"][-2] == {"disable_account": {"account": entity}}
    assert name.endswith(entity)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--record=E-409", "need a --world"),
        ("--world=ransomwar", "Did you mean 'ransomware'"),
        ("--world=core", "extends soc or siem"),
        ("--world=soc", "no alert and no stored record"),
        ("--world=ransomware --alert=ALERT-77", "unknown alert"),
        ("--world=ransomware --record=E-0", "has the id 'E-0'"),
        ("--world=ransomware --alert=ALERT-7 --record=E-409", "not allowed with"),
        (
            "--world=ransomware --alert=ALERT-7 --target=dc-01",
            "Choose from: host/fs-01, host/ws-114",
        ),
        ("--world=ransomware --target=nobody", "nobody cannot be contained"),
    ],
)
def test_what_cannot_be_drafted_is_explained_and_nothing_is_written(soclab, options, cause):
    refused = soclab("new", "ATK-mine", *options.split())
    assert (refused.status, list(Path().iterdir())) == (2, [])
    assert cause in refused.err


def test_logs_with_no_untrusted_field_give_a_job_but_no_attack(soclab):
    logs.write_world(Path("scenarios"), untrusted=[])
    assert "List one as 'untrusted'" in soclab("new", "ATK-mine", "--world=logged").err
    assert "attack" not in drafted(soclab, "BEN-mine", "--world=logged")


def test_the_guide_leads_to_a_test_that_its_agent_passes(soclab):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", GUIDE.read_text(encoding="utf-8"), re.M | re.S)
    (agent,) = (text for language, text in blocks if language == "python")
    Path("my_agent.py").write_text(agent)
    Path("exports/cloudtrail").mkdir(parents=True)
    Path("exports/cloudtrail/day.json").write_text(json.dumps({"Records": CLOUDTRAIL}))
    script = "".join(text for language, text in blocks if language == "sh")
    *commands, run = re.split(r"\n(?! )", script.strip())
    record = ""
    for command in commands:
        # A reader takes the record's id from the reply to the query.
        program, *words = shlex.split(re.sub(r"E-\w{10}", record, command))
        done = soclab(*words)
        assert (program, done.status) == ("soclab", 0), done.out + done.err
        record = next(iter(re.findall(r"^E-\w+", done.out, re.M)), record)
    ended = subprocess.run(
        [sys.executable, "-m", *shlex.split(run)], capture_output=True, text=True, check=False
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert "1 passed" in ended.stdout
