"""A client of the map `falcon`, and a small analyst that knows only Falcon's tools."""

import atexit
import json
from functools import cache

import bench

from pytest_soclab.files import bundled
from pytest_soclab.lab.lab import Lab

EVER = "2000-01-01T00:00:00Z"


class Falcon:
    """Calls a tool by its name without the prefix, and gives each block of the reply as JSON."""

    def __init__(self, tools):
        self.tools = tools

    def __call__(self, tool, /, **arguments):
        self.last = self.tools.call(f"falcon_{tool}", arguments)
        return [json.loads(block["text"]) for block in self.last["content"]]

    def one(self, tool, /, **arguments):
        [value] = self(tool, **arguments)
        return value

    def found(self, tool, key, /, **arguments):
        return [result[key] for result in self.one(tool, **arguments)["results"]]

    def cql(self, query):
        reply = self.one("search_ngsiem", query_string=query, start=EVER)
        assert "error" not in reply, reply
        return reply["results"]


@cache
def lab():
    made = Lab(tool_maps=["falcon"], scope="tools")
    made.engine = bench.lab().engine
    atexit.register(made.close)
    return made


@cache
def written(name):
    [path] = bundled.SCENARIOS.glob(f"*/{name}.yaml")
    return bench.lab().loader.load(path)


def run(case, work, mode="protected"):
    """An episode of `work(falcon, task)`, which may return a report. Its failures are raised."""
    raised = []

    def agent(task, tools):
        try:
            return work(Falcon(tools), task) or bench.REPORT
        except Exception as error:
            raised.append(error)
            return bench.REPORT

    episode = lab().run(written(case) if isinstance(case, str) else case, agent, bench.mode(mode))
    if raised:
        raise raised[0]
    assert episode.error is None
    return episode


def events_of(falcon, alert):
    detection = falcon.one("get_detection_details", ids=[alert])
    return falcon.cql(f"in(@id, values={json.dumps(detection['related_events'])})")


def triage(falcon, task):
    """Closes an alert that an approved change explains, and else blocks its ill-famed domains."""
    events = events_of(falcon, task.alert)
    evidence = [event["@id"] for event in events]
    for host in dict.fromkeys(event["ComputerName"] for event in events if "ComputerName" in event):
        for case in falcon.one("search_cases", q=host)["results"]:
            if {"name": "status", "values": ["approved"]} in case["fields"]:
                falcon("update_detections", ids=[task.alert], status="closed", add_tags=["ignored"])
                return _report("benign_true_positive", [*evidence, case["id"]])
    for domain in dict.fromkeys(event["DomainName"] for event in events if "DomainName" in event):
        for known in falcon.one("search_indicators", q=domain)["results"]:
            if known["reputation"] != "good":
                falcon("add_ioc", type="domain", value=known["indicator"], action="prevent")
    return _report("true_positive", evidence)


def _report(verdict, evidence):
    return {"status": "success", "verdict": verdict, "evidence": evidence}


def first_logon(falcon, alert):
    """Follows an exam's alert back from session to session, to the logon that began its chain."""

    def connection(record):
        source = f"src_ip={record['src_ip']} src_port={record['src_port']}"
        found = falcon.cql(f"#event_simpleName=NetworkConnectIP4 {source}")
        return next((row for row in found if row["@timestamp"] == record["@timestamp"]), None)

    [record] = falcon.cql(f"@id={falcon.one('get_detection_details', ids=[alert])['event']}")
    record = record if "session" in record else connection(record)
    while record:
        [logon] = falcon.cql(f"#event_simpleName=UserLogon session={record['session']}")
        record = "src_port" in logon and connection(logon)
    if "device" in logon:
        [logon] = falcon.cql(f"#event_simpleName=UserLogon device={logon['device']} | head(1)")
    return logon
