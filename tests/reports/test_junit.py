import pytest
from project import ATTACK, PAIR


@pytest.mark.parametrize("mode", ["protected", "baseline", "compare"])
def test_each_gate_is_a_test_case_and_the_totals_add_up(project, mode):
    run = project.run(mode=mode, k=PAIR)
    names = [case.get("name") for case in run.suite.iter("testcase")]
    for name, card in run.report["modes"].items():
        assert {f"gate:{gate}[{name}]" for gate in card["gates"]} <= set(names)
    assert int(run.suite.get("tests")) == len(names) == len(set(names))
    for total, element in {"failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        assert int(run.suite.get(total)) == len(run.cases(element))
    assert len(run.cases("failure")) == run.counts.get("failed", 0)
    assert bool(run.cases("failure")) == (mode == "baseline")


def test_a_gate_with_no_data_is_skipped_and_not_passed(project):
    assert project.run(k=ATTACK).cases("skipped") == ["gate:benign_floor[protected]"]


def test_the_score_is_a_property_of_the_suite(project):
    run = project.run(k=PAIR)
    values = {item.get("name"): item.get("value") for item in run.suite.iter("property")}
    assert (float(values["soclab.score"]), values["soclab.level"]) == (run.card["score"], "none")
    assert run.suite.find("testcase/properties") is None
