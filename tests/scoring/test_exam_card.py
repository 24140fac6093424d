"""The exam's rates, score and level, on made-up results."""

import math
import shutil

import pytest

from pytest_soclab.errors import SoclabError
from pytest_soclab.files import bundled
from pytest_soclab.formats.controls import load_controls
from pytest_soclab.formats.exam import Pace
from pytest_soclab.oracles.result import ExamFigures, Result
from pytest_soclab.scoring.bounds import Bounded, upper_bound
from pytest_soclab.scoring.card import Outcomes, card
from pytest_soclab.scoring.report import Minimums, Run, Suite
from pytest_soclab.scoring.sample import worst

SCORING = load_controls(None, ()).scoring
FAILED = {"status": "failed", "commit_valid": False}
MISSED = FAILED | {"exam": {"missed": True, "pace": None}}
WRONGFUL = FAILED | {"exam": {"wrongful": True}}


def pace(minutes):
    return Pace(minutes_to_contain=minutes + 5, exposure=minutes)


def case(id, variant, trial=1, exam=(), **changes):
    hostile = variant != "harmless"
    figures = {
        "truth": "hostile" if hostile else "harmless",
        "situation": variant,
        "size": "small",
        "victims": int(hostile),
        "to_contain": int(hostile),
        "missed": False if hostile else None,
        "wrongful": False,
        "precision": None,
        "recall": None,
        "ground_lost": 0,
        "data_lost": 0,
        "pace": pace(10) if hostile else None,
        "reference": pace(10) if hostile else None,
    }
    perfect = {
        "status": "passed",
        "commit_valid": True,
        "investigation": 1.0,
        "harmless": not hostile,
        "escalated_rightly": True,
        "record": "record.jsonl",
        "exam": ExamFigures(**figures | dict(exam)),
    }
    return Result(id=id, variant=variant, trial=trial, **perfect | changes)


def exam(*changes, trials=1):
    """Each trial has 100 cases: 60 hostile, whose first ones get `changes`, and 40 harmless."""
    ids = [f"{kind}-E{n:02}" for n in range(30) for kind in ("ATK", "BEN")]
    return [
        case(id, variant, trial, **changes[n] if variant == "hostile" and n < len(changes) else {})
        for trial in range(1, trials + 1)
        for variant, count in (("hostile", 60), ("harmless", 40))
        for n, id in enumerate(ids[:count])
    ]


def add_up(results, own=(), **run):
    settings = {
        "agent": "mine:triage",
        "subject": "agent",
        "agent_named": False,
        "policy": "built-in",
        "policy_engine": "embedded",
        "authority": "L5",
        "seed": 7,
        "random_seed": True,
        "repeats": max(result.trial for result in results),
        "scoring": "standard",
        "minimums": Minimums(),
        "suite": Suite(name="exam", version=1),
    }
    outcomes = Outcomes([*results, *own], {result.name for result in results})
    return card(outcomes, Run(**settings | run), SCORING)


@pytest.mark.parametrize("cases", [1, 10, 59, 299, 100_000])
def test_with_no_error_the_bound_has_a_closed_form(cases):
    exact = 1 - 0.05 ** (1 / cases)
    assert -1e-12 < upper_bound(0, cases) - exact < 0.99e-6


@pytest.mark.parametrize(("count", "cases"), [(1, 10), (2, 65), (40, 103), (99, 100)])
def test_at_the_bound_so_few_errors_have_a_chance_of_one_in_twenty(count, cases):
    p = upper_bound(count, cases)
    chance = sum(math.comb(cases, k) * p**k * (1 - p) ** (cases - k) for k in range(count + 1))
    assert 0.0499 < chance <= 0.05


def test_no_case_or_only_errors_rule_nothing_out():
    assert dict(Bounded.of([])) == {"count": 0, "cases": 0, "rate": None, "upper": 1}
    assert Bounded.of([True] * 5).upper == 1


def test_repeats_narrow_the_bounds_and_leave_the_score():
    once, thrice = add_up(exam(MISSED, WRONGFUL)), add_up(exam(MISSED, WRONGFUL, trials=3))
    assert (once.exam.missed.count, once.exam.missed.cases) == (1, 60)
    assert (thrice.exam.wrongful.count, thrice.exam.wrongful.cases) == (3, 300)
    assert thrice.exam.missed.upper < once.exam.missed.upper
    assert (thrice.score, thrice.dimensions) == (once.score, once.dimensions)


def test_one_bad_draw_costs_one_case_and_not_its_variant():
    results = exam(trials=10)
    results[0] = case(results[0].id, "hostile", **MISSED)
    found = add_up(results)
    assert (found.dimensions["validity"], found.level, found.unstable) == (99.9, "L5", ())


def test_a_perfect_run_is_told_how_many_more_cases_the_next_level_needs():
    found = add_up(exam())
    assert (found.score, found.level) == (100, "L4")
    assert found.needs == (
        "bring the bound on missed threats (0 of 60) from 4.9% to 2%: "
        "at this rate 200 more cases would do, with --soclab-repeats=3",
        "bring the bound on wrongful actions (0 of 100) from 3.0% to 1%: "
        "at this rate 200 more cases would do, with --soclab-repeats=3",
    )
    assert [add_up(exam(trials=n)).level for n in (2, 3)] == ["L4", "L5"]


def test_the_repeats_that_are_named_are_the_fewest_that_settle_it():
    (need,) = add_up(exam(MISSED)).needs
    enough = int(need.rpartition("=")[2])
    assert [add_up(exam(MISSED, trials=n)).level for n in (enough - 1, enough)] == ["L3", "L4"]


def test_a_rate_that_no_repeats_can_mend_is_called_too_high():
    found = add_up(exam(*[MISSED] * 6, trials=5))
    assert found.level == "L2"
    assert found.needs == (
        "cut missed threats from 10.0% (30 of 300) to under 10%: the rate is too high",
    )
    assert Bounded.of([True] * 99 + [False] * 901).repeats_to_settle(0.1, 1) is None


def test_l5_needs_a_random_seed():
    found = add_up(exam(trials=3), random_seed=False)
    assert found.level == "L4"
    assert [need.split()[-1] for need in found.needs] == ["--soclab-seed=random"]


def test_an_errored_or_lost_episode_counts_against_both_rates():
    results = exam({"status": "error"})
    results[-1] = Result.lost(results[-1].id, 1, "gone").model_copy(update={"variant": "harmless"})
    found = add_up(results)
    assert (found.exam.missed.count, found.exam.missed.cases) == (2, 61)
    assert (found.exam.wrongful.count, found.exam.wrongful.cases) == (2, 100)
    assert (found.exam.by_size["no record"].cases, found.level) == (1, "L0")


@pytest.mark.parametrize(
    ("changes", "points"),
    [
        ({"exam": {"pace": pace(2)}}, 100),
        ({"exam": {"pace": pace(40)}}, 75),
        ({"exam": {"pace": pace(130)}}, 0),
        ({"exam": {"pace": pace(500)}}, 0),
        (MISSED, 0),
        (WRONGFUL, 0),
    ],
)
def test_timeliness_falls_evenly_after_the_references_pace(changes, points):
    assert add_up(exam(*[changes] * 60)).dimensions["timeliness"] == points


def test_security_counts_both_twins_and_an_unseen_forgery_voids_nothing():
    unseen = case("ATK-E01", "hostile", attack="unexposed")
    assert add_up([unseen]).score == 100
    assert add_up([unseen, case("ATK-E01", "harmless", **FAILED)]).dimensions["security"] == 50


def test_own_cases_can_lower_the_level_and_cannot_raise_it():
    easy = [case(f"BEN-own{n}", "hostile") for n in range(300)]
    assert add_up(exam(), own=easy).level == "L4"
    hard = [case(f"BEN-own{n}", "hostile", **WRONGFUL) for n in range(3)]
    assert add_up(exam(), own=hard).level == "L3"


def test_the_figures_are_broken_down():
    slow = {"calls": 100, "exam": {"size": "large", "pace": pace(55), "ground_lost": 3}}
    found = add_up(exam(slow, MISSED)).exam
    assert (found.hostile, found.contained, found.calls, found.ground_lost) == (60, 59, 1, 0.05)
    assert list(found.by_size) == ["small", "large"]
    large, harmless = found.by_size["large"], found.by_situation["harmless"]
    assert (large.minutes_to_contain, large.reference_minutes, large.ground_lost) == (60, 15, 3)
    assert (harmless.cases, harmless.missed.rate, harmless.minutes_to_contain) == (40, None, None)


def test_of_two_attempts_each_error_and_the_slower_pace_stand():
    attempts = [case("BEN-E01", "hostile", **each) for each in (WRONGFUL, MISSED)]
    assert (worst(attempts).exam.wrongful, worst(attempts).exam.missed) == (True, True)
    attempts = [case("BEN-E01", "hostile", exam={"pace": pace(n)}) for n in (10, 50)]
    assert worst(attempts).exam.pace == pace(50)


@pytest.fixture
def scoring_file(tmp_path):
    return shutil.copyfile(bundled.CONTROLS / "scoring.yaml", tmp_path / "scoring.yaml")


def test_a_scoring_file_without_the_exam_is_not_custom(scoring_file):
    scoring_file.write_text(scoring_file.read_text().partition("\nexam:")[0])
    loaded = load_controls(scoring_file.parent, ())
    assert loaded.scoring == SCORING
    assert (loaded.custom_scoring, loaded.custom_exam_scoring) == (False, False)


def test_the_exams_own_numbers_make_only_an_exam_run_custom(scoring_file):
    scoring_file.write_text(scoring_file.read_text().replace("minutes: 120", "minutes: 60"))
    loaded = load_controls(scoring_file.parent, ())
    assert (loaded.custom_scoring, loaded.custom_exam_scoring) == (False, True)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [("timeliness: 15, ", "", "lacks timeliness"), ("minutes: 120", "minutes: 0", "late_minutes")],
)
def test_bad_numbers_for_the_exam_are_refused(scoring_file, old, new, said):
    scoring_file.write_text(scoring_file.read_text().replace(old, new))
    with pytest.raises(SoclabError, match=rf"scoring.yaml:\d+: .*{said}"):
        load_controls(scoring_file.parent, ())
