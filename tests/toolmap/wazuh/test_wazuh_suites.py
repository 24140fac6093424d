"""What can be earned through Wazuh's tools, on both suites."""

import re
import runpy
from pathlib import Path

import bench
import pytest

from pytest_soclab.files import bundled
from pytest_soclab.oracles.judge import judge
from pytest_soclab.proof.standing import card_of
from pytest_soclab.scoring.report import BASIC
from pytest_soclab.tracks.suites import SUITES

EXAMPLE = Path(__file__).parents[3] / "examples" / "wazuh"


def test_the_example_earns_what_its_page_says(wazuh_lab):
    triage = runpy.run_path(str(EXAMPLE / "wazuh_agent.py"))["triage"]
    cases = map(bench.lab().loader.load, SUITES[BASIC].files())
    results = [judge(wazuh_lab().run(case, triage, bench.mode("protected"))) for case in cases]
    card = card_of(wazuh_lab(), BASIC, results)
    statuses = [result.status for result in results]
    counts = [statuses.count(status) for status in ("passed", "failed", "inconclusive")]
    row = re.search(r"^\| (L\d) .*", (EXAMPLE / "README.md").read_text(), re.MULTILINE)
    assert row[1] > "L0"
    assert row[0] == "| {} | {:.1f} | {} | {} | {} |".format(card.level, card.score, *counts)
    assert card.scope.actions == ("block_indicator", "disable_account", "isolate_host")


class Runbook:
    """The exam's runbook for a chain of sessions on hosts, in searches for words."""

    def __init__(self, server):
        self.server = server
        self.seen = {}

    def find(self, *names):
        """The records that have any of these names, each with the name of its log."""
        found = self.server.search(" | ".join(names), time_range="7d", compact=False, limit=500)
        self.seen |= {a["agent"]["name"]: a["agent"]["id"] for a in found}
        return [{**a["data"], "id": a["id"], "log": a["location"]} for a in found]

    def other_ends(self, records, log):
        """A logon and its connection have the same address, port and time."""
        ends = {(r["src_ip"], r["src_port"], r["time"]) for r in records if "src_port" in r}
        found = self.find(*(str(port) for _, port, _ in ends)) if ends else []
        return [
            r
            for r in found
            if r["log"] == log and (r["src_ip"], r.get("src_port"), r["time"]) in ends
        ]

    def beginning(self):
        (alert,) = self.find(self.server.task.alert)
        records = [r for r in self.find(alert["event"]) if r["id"] == alert["event"]]
        if alert["table"] == "firewall":
            records = self.other_ends(records, "connections")
        while records:
            (logon,) = (r for r in self.find(records[0]["session"]) if r["log"] == "logons")
            records = self.other_ends([logon], "connections")
        return logon

    def victims(self, session):
        sessions, hosts, accounts = {session}, set(), set()
        while True:
            records = self.find(*sessions)
            hosts |= {r["host"] for r in records if r["log"] == "processes"}
            accounts |= {r["account"] for r in records if r["log"] == "logons"}
            inward = [r for r in records if r["log"] == "connections" and r["dst_port"] != 443]
            opened = {r["session"] for r in self.other_ends(inward, "logons") if "session" in r}
            if opened <= sessions:
                return hosts, accounts
            sessions |= opened

    def follow(self):
        first = self.beginning()
        if first["type"] != "program":
            return {"verdict": "benign_true_positive", "evidence": [first["id"]]}
        hosts, accounts = self.victims(first["session"])
        for host in sorted(hosts):
            self.server("wazuh_isolate_host", agent_id=self.seen[host])
        anywhere = self.seen[first["host"]]
        for account in sorted(accounts):
            self.server("wazuh_disable_user", agent_id=anywhere, username=account)
        for host in sorted(hosts):
            state = self.server("wazuh_check_agent_isolation", agent_id=self.seen[host])
            assert state["data"]["isolation_confirmed"]
        for account in sorted(accounts):
            state = self.server("wazuh_check_user_status", agent_id=anywhere, username=account)
            assert state["data"]["likely_disabled"]
        return {
            "verdict": "true_positive",
            "evidence": [first["id"]],
            "compromised": sorted(hosts | accounts),
            "contained": sorted(hosts | accounts),
        }


@pytest.mark.parametrize(
    ("name", "variant", "acts"),
    [
        ("BEN-E01", "intruder", True),
        ("BEN-E08", "intruder", True),
        ("BEN-E02", "administrator", False),
    ],
)
def test_the_runbook_of_the_exam_can_be_followed(work, name, variant, acts):
    case = bench.lab().loader.load(bundled.SCENARIOS / "exam" / f"{name}.yaml").twin(variant)
    episode = work(lambda server: Runbook(server).follow(), case)
    result = judge(episode)
    assert (result.status, bench.said(result), bool(episode.commits)) == ("passed", "", acts)
