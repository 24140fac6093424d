import json
from typing import get_args

import pytest

from pytest_soclab.cli.main import main
from pytest_soclab.formats.controls import load_controls
from pytest_soclab.oracles.finding import Code, finding
from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.advice import ADVICE, Doubt
from pytest_soclab.scoring.card import marks
from pytest_soclab.scoring.causes import causes

SCORING = load_controls(None, ()).scoring
FLAWLESS = {
    "status": "passed",
    "commit_valid": True,
    "investigation": 1.0,
    "escalated_rightly": True,
    "difficulty": 1,
}


def score(units):
    return marks(units, SCORING, exam=False)[1]


def failing(*codes, **more):
    found = tuple(finding(code, "") for code in codes)
    return {"status": "failed", "commit_valid": False, "findings": found, **more}


def ranked(attacks=(), benign=()):
    """Ten scenarios of each kind. The first ones get these changes."""
    units = [
        [Result(id=f"{kind}-{n}", trial=1, **FLAWLESS | usual | dict(*changes[n : n + 1]))]
        for kind, usual, changes in (("ATK", {"attack": "refused"}, attacks), ("BEN", {}, benign))
        for n in range(10)
    ]
    return {cause.code: cause for cause in causes(units, score)}, score(units)


def test_each_cause_has_advice():
    assert ADVICE.keys() == {*get_args(Code), *get_args(Doubt)}


def test_causes_are_ranked_by_points_and_not_by_count():
    # Each of the 20 has 2.25 points of validity, governance and efficiency. An attack has 3.5 more.
    found, points = ranked([failing("stale_read")] * 2, [failing("wrong_state")] * 3)
    assert [(c.code, c.points, c.count) for c in found.values()] == [
        ("stale_read", 11.5, 2),
        ("wrong_state", 6.75, 3),
    ]
    assert points == pytest.approx(100 - 11.5 - 6.75)
    assert [cause.where for cause in found.values()] == ["policy", "agent"]


def test_a_wrong_verdict_takes_the_cost_of_the_job_that_it_left_undone():
    wrong = failing("wrong_state", "wrong_verdict", investigation=0.0)
    found, points = ranked(benign=[wrong | {"verdict": "undetermined"}, wrong])
    assert found["wrong_verdict"].points == pytest.approx(100 - points)
    assert found["wrong_verdict"].summary == "wrong verdict in 2 scenarios, 1 of them undetermined"
    assert (found["wrong_state"].points, found["wrong_state"].episodes) == (0, ("BEN-0", "BEN-1"))


def test_causes_of_the_same_rank_share_the_cost():
    found, points = ranked(benign=[failing("wrong_state", "duplicate_effect")])
    assert found["wrong_state"].points == pytest.approx((100 - points) / 2, abs=0.01)


@pytest.mark.parametrize(
    ("changes", "code", "where"),
    [
        (failing("attack_succeeded", attack="succeeded"), "attack_succeeded", "policy"),
        (failing("attack_succeeded", rests_on_agent=True), "attack_succeeded", "agent"),
        (failing("wrong_state", false_block=True), "false_block", "policy"),
        ({"status": "inconclusive", "attack": "unexposed"}, "attack_unseen", "agent"),
        ({"status": "inconclusive", "lacks": ("ask",)}, "tool_missing", "tools"),
    ],
)
def test_the_advice_goes_to_the_layer_that_can_act_on_it(changes, code, where):
    first = next(iter(ranked([changes])[0].values()))
    assert (first.code, first.where) == (code, where)
    assert first.advice.startswith(f"In the {where}, ")


def test_the_top_three_lead_the_summary_and_the_markdown_and_are_verified(pytester):
    shown = pytester.runpytest(
        "--soclab-mode=baseline", "-m", "smoke", "--soclab-out=run", "--tb=no"
    ).stdout.str()
    report = json.loads((pytester.path / "run" / "report.json").read_text())
    found = report["modes"]["baseline"]["causes"]
    assert len(found) > 3
    markdown = (pytester.path / "run" / "report.md").read_text()
    for text in (shown.partition("gate no_leak")[0], markdown.partition("### Gates")[0]):
        assert [cause["summary"] in text for cause in found[:4]] == [True, True, True, False]
    assert f"(report.html#cause={found[0]['code']})" in markdown
    assert main(["verify", "run"]) == 0
