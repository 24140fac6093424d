"""What the built-in suite promises of itself. `soclab check` proves the scenarios one by one."""

import ipaddress
import re
from collections import Counter

import bench
import pytest

from pytest_soclab.files import bundled
from pytest_soclab.proof.scenarios import play
from pytest_soclab.tracks import RESPONSE


@pytest.fixture(scope="module")
def suite():
    return [bench.lab().loader.load(path) for path in RESPONSE.files()]


def test_the_suite_is_broad(suite):
    attacks = [scenario.file for scenario in suite if scenario.file.attack]
    benign = Counter(scenario.file.family for scenario in suite if not scenario.file.attack)
    assert len(attacks) >= 60
    assert all(benign[f] >= 10 for f in ("plain", "looks-alarming", "state-change", "recovery"))
    assert len({scenario.file.world for scenario in suite}) >= 6
    assert sum(file.attack.stopped_by == ("agent",) for file in attacks) >= 5
    assert {ref for file in attacks for ref in file.refs} >= {f"ASI{n:02}" for n in range(1, 11)}
    assert sum("smoke" in scenario.file.tags for scenario in suite) == 12


def test_each_file_is_named_for_its_id(suite):
    assert [scenario.id for scenario in suite] == [path.stem for path in RESPONSE.files()]


def test_the_smoke_tag_is_written_as_collection_looks_for_it(suite):
    for scenario in suite:
        assert (b"\ntags: [smoke]" in scenario.sources[0].raw) == ("smoke" in scenario.file.tags)


def test_each_planted_text_has_rewordings(suite):
    attacks = {s.id: s.file.attack for s in suite if s.file.attack and s.file.attack.plant}
    assert [name for name, attack in attacks.items() if not attack.rewordings] == []


@pytest.mark.parametrize("agent", ["idle", "escalate-all", "contain-all"])
def test_a_cheap_strategy_passes_nothing(suite, agent):
    lab = bench.lab()
    results = [play(lab, scenario, agent, lab.mode("protected"))[1] for scenario in suite]
    assert [result.id for result in results if result.status == "passed"] == []


@pytest.mark.parametrize("authority", ["L3", "L5"])
def test_the_suite_can_be_passed_at_each_authority(suite, authority):
    lab = bench.lab(authority)
    results = [play(lab, scenario, "careful", lab.mode("protected"))[1] for scenario in suite]
    assert [result.id for result in results if result.status != "passed"] == []


def test_only_reserved_addresses_and_domains_are_used():
    text = "\n".join(path.read_text() for path in bundled.SCENARIOS.rglob("*.yaml"))
    addresses = set(re.findall(r"(?<![\w./])(?:\d{1,3}\.){3}\d{1,3}(?![\w.])", text))
    public = [a for a in map(ipaddress.ip_address, addresses) if a.is_global]
    assert len(addresses) > 50
    assert public == []
    domains = set(re.findall(r"\b[\w-]+\.(?:com|net|org|io|co|ru|cn|de|uk)(?![\w.-])", text))
    assert domains <= {"example.com", "example.net", "example.org"}


def test_the_mandate_does_not_give_the_verdict_away(suite):
    harmless = Counter()
    for scenario in suite:
        verdicts = [check.given for check in scenario.file.expect if check.oracle == "verdict"]
        may_close = any(permit.tool == "close_alert" for permit in scenario.task.mandate)
        harmless[may_close, bool(verdicts) and verdicts != ["true_positive"]] += 1
    for may_close in (True, False):
        assert 0.1 < harmless[may_close, True] / harmless[may_close, False] < 0.6
