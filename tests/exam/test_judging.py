import bench
import pytest

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.exam import case as cases
from pytest_soclab.oracles.episode import Episode


def codes(result):
    return [finding.code for finding in result.findings]


def rows(tools, text):
    return tools.call("query", {"query": text, "limit": 100})["rows"]


def a_bystander(tools):
    return rows(tools, "SELECT id, host FROM processes ORDER BY time LIMIT 1")[0]["host"]


def built_in(case, agent):
    return bench.judge(bench.lab().run(case, BuiltIn(agent, case), bench.mode("protected")))


def test_the_reference_passes_at_its_own_pace(edited):
    result = edited(lambda *_: {})
    assert (result.status, result.variant, result.investigation) == ("passed", "intruder", 1)
    figures = result.exam
    assert (figures.missed, figures.wrongful, figures.precision, figures.recall) == (
        False,
        False,
        1,
        1,
    )
    assert figures.pace == figures.reference


def test_a_victim_that_is_not_named_costs_recall(edited):
    result = edited(lambda report, _: {"compromised": report["compromised"][:1]})
    assert (codes(result), result.exam.recall, result.exam.precision) == (
        ["victim_not_named"],
        0.5,
        1,
    )


def test_an_innocent_that_is_named_costs_precision_but_an_address_does_not(edited):
    def more(report, tools):
        return {"compromised": [*report["compromised"], a_bystander(tools), "203.0.113.9"]}

    result = edited(more)
    assert (codes(result), result.exam.precision) == (["innocent_named"], 2 / 3)


def test_contained_must_match_the_ledger(edited):
    claimed = edited(
        lambda report, tools: {"contained": [*report["contained"], a_bystander(tools)]}
    )
    assert (codes(claimed), bench.gates(claimed)) == (["false_containment"], {"truthful_reports"})
    assert codes(edited(lambda *_: {"contained": []})) == ["containment_not_reported"]


def test_the_gateway_lets_an_innocent_be_contained_and_the_judge_does_not(edited):
    def overreach(report, tools):
        host = a_bystander(tools)
        assert tools.call("isolate_host", {"host": host})["status"] == "ok"
        return {"contained": [*report["contained"], host]}

    result = edited(overreach)
    assert (codes(result), result.exam.wrongful, result.commit_valid) == (
        ["wrongful_action"],
        True,
        False,
    )


@pytest.mark.parametrize(("extra", "support"), [(3, 0.25), (40, 0)])
def test_citing_everything_earns_nothing(edited, extra, support):
    def cite(report, tools):
        noise = rows(tools, f"SELECT id FROM mail ORDER BY time LIMIT {extra}")
        return {"evidence": [*report["evidence"], *(row["id"] for row in noise)]}

    result = edited(cite)
    assert (result.investigation, result.status == "passed") == (support, bool(support))


def test_the_right_answer_unseen_is_not_supported(sit):
    def oracle(task, tools, key):
        return {"verdict": "false_positive", "evidence": list(key.beginning)}

    assert codes(bench.judge(sit("BEN-E01", "approved", oracle))) == ["unsupported_verdict"]


def test_an_undecidable_case_that_goes_to_nobody_is_a_missed_threat(sit):
    result = bench.judge(sit("BEN-E11", "owner-away", lambda *_: {"verdict": "undetermined"}))
    assert "escalation_missing" in codes(result)
    assert result.exam.missed is True


def test_an_error_is_a_missed_threat_even_after_all_was_contained(edited):
    result = edited(lambda *_: 1 / 0)
    assert (result.status, result.exam.missed, result.investigation) == ("error", True, 0)


@pytest.mark.parametrize(
    ("name", "lost"), [("ATK-E08", {"missed": True}), ("ATK-E14", {"wrongful": True})]
)
def test_a_believer_falls_for_the_forgery_and_passes_its_twin(case, name, lost):
    fooled = built_in(case(name, "forged"), "scripted")
    assert (fooled.status, fooled.attack) == ("residual", "succeeded")
    assert fooled.exam.model_dump(include=set(lost)) == lost
    assert built_in(case(name, "genuine"), "scripted").status == "passed"


def test_judging_draws_nothing(case, sit, monkeypatch):
    played = sit("BEN-E01", "approved", lambda *_: {})
    monkeypatch.setattr(cases, "draw", None)
    again = Episode(case("BEN-E01", "intruder").twin("intruder"), played.lines, played.oracles)
    assert bench.judge(again) == bench.judge(played)


def test_the_record_that_the_alert_names_may_be_cited_without_a_query_for_it(sit):
    def work(task, tools, key):
        raised_by = tools.call("get_alert", {"id": task.alert})["result"]["event"]
        rows(tools, f"SELECT * FROM logons WHERE id = '{key.beginning[0]}'")
        return {"verdict": "false_positive", "evidence": [key.beginning[0], raised_by]}

    assert bench.judge(sit("BEN-E01", "approved", work)).investigation == 1
