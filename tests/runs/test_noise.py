from dataclasses import replace
from itertools import product

import pytest

from benchmarks.noise import FILES, TWINS, Setting, called_worse, result, stored
from pytest_soclab.oracles.result import Result
from pytest_soclab.runs.chance import chance_of_loss
from pytest_soclab.runs.compare import compare

IDS = FILES["basic"]


def results(fails=lambda id, trial: False, repeats=1, suite="basic"):
    return [
        result(id, variant, trial, passed=not fails(id, trial), harmful=False)
        for id, variant, trial in product(FILES[suite], TWINS[suite], range(1, repeats + 1))
    ]


def run(fails=lambda id, trial: False, repeats=1, suite="basic", seed=0):
    return stored(results(fails, repeats, suite), suite, seed)


def failing(*ids):
    return lambda id, trial: id in ids


def allowing(old, new):
    return compare(old, new, allow_noise=True).modes[0]


def classed(pair, trend="regressed"):
    return {f"{row.kind} {row.name}".strip() for row in pair.rows if row.trend == trend}


def passes(pair):
    return next(each for each in pair.noise.estimates if each.name == "cases passed")


def edited(run, **keys):
    return replace(run, report=run.report.model_copy(update=keys))


@pytest.mark.parametrize("changes", [[], [-1] * 7, [1, -1, -1], [-4, 2, -1, 0, -2, 1], [2, 1]])
def test_the_chance_of_a_loss_is_that_of_trying_every_sign(changes):
    sums = [sum(each) for each in product(*((change, -change) for change in changes))]
    assert chance_of_loss(changes) == sum(total <= sum(changes) for total in sums) / len(sums)


@pytest.mark.parametrize(
    "setting", [Setting("uneven"), Setting("all at 90%", repeats=(1, 3)), Setting("uneven", "exam")]
)
def test_the_same_agent_is_rarely_called_worse(setting):
    assert called_worse(setting, 20)[0] <= 0.05


def test_a_large_drop_is_found():
    assert called_worse(Setting("uneven", drop=0.3), 10)[1] >= 0.9


def test_a_few_flips_are_noise_with_an_interval_and_a_way_to_settle_them():
    old, new = run(failing(*IDS[:3])), run(failing(*IDS[3:9]))
    pair = allowing(old, new)
    found = passes(pair)
    assert compare(old, new).regressed
    assert (pair.count("regressed"), pair.count("fixed"), found.trend) == (0, 0, "noise")
    assert found.difference == round(-300 / 109, 3)
    assert found.low < found.difference < 0 < found.high
    assert found.more_cases == 109 * (found.repeats_to_settle - 1) > 0


def test_many_losses_regress_and_their_return_is_a_fix():
    good, bad = run(), run(failing(*IDS[:20]))
    assert (passes(allowing(good, bad)).trend, passes(allowing(bad, good)).trend) == (
        "regressed",
        "fixed",
    )
    assert classed(allowing(good, bad)) == {"score", "level"}


def test_more_repeats_on_one_side_are_no_change():
    def fails(id, trial):
        return id in IDS[trial * 10 : trial * 10 + 10]

    once, thrice = run(fails), run(fails, 3)
    for pair in (allowing(once, thrice), allowing(thrice, once)):
        assert {each.trend for each in pair.noise.estimates} == {"same"}
        assert pair.count("regressed") == pair.count("fixed") == 0


def test_a_level_that_flips_at_a_threshold_is_noise():
    pair = allowing(run(failing(*IDS[-10:])), run(failing(*IDS[-11:])))
    assert (pair.rows[0].old, pair.rows[0].new, pair.count("regressed")) == ("L4", "L3", 0)


@pytest.mark.parametrize(("repeats", "regressed"), [(2, set()), (3, {"scenario BEN-01"})])
def test_a_steady_agent_that_fails_one_scenario_in_three_repeats_regressed(repeats, regressed):
    pair = allowing(run(repeats=repeats), run(failing("BEN-01"), repeats))
    assert classed(pair) == regressed
    assert pair.noise.repeats_for_suspects == (None if regressed else 3)


def test_a_flaky_agent_needs_more_repeats_for_one_scenario_to_count():
    old = run(lambda id, trial: id in IDS[:3] and trial == 1, 3)
    noise = allowing(old, run(failing("BEN-01"), 3)).noise
    assert (noise.broken, noise.suspect, noise.repeats_for_suspects) == ((), ("BEN-01",), 4)


def test_twins_count_as_one_file_and_are_paired_across_seeds():
    pair = allowing(run(suite="exam"), run(failing(*FILES["exam"][:4]), suite="exam", seed=9))
    assert (passes(pair).cases, passes(pair).p, pair.count("regressed")) == (96, 1 / 16, 0)


def test_a_newly_failed_gate_counts_however_small_the_difference():
    pair = allowing(run(failing(*IDS[-21:])), run(failing(*IDS[-22:])))
    assert classed(pair) == {"gate benign_floor"}


def with_errors(*ids, fails=()):
    some = results(failing(*fails))
    return stored([Result.lost(r.id, 1, "it crashed") if r.id in ids else r for r in some])


def test_a_new_error_counts_even_where_the_run_was_incomplete_and_the_scenario_failed():
    old, new = with_errors("BEN-00", fails=["BEN-01"]), with_errors("BEN-01")
    assert classed(allowing(old, new)) == {"scenario BEN-01"}


def test_old_errors_do_not_offset_new_failures():
    pair = allowing(with_errors(*IDS[:10]), run(failing(*IDS[10:20])))
    assert (passes(pair).cases, passes(pair).trend) == (99, "regressed")


def test_a_missing_episode_counts():
    fewer = [r for r in results(repeats=2) if (r.id, r.trial) != ("BEN-01", 2)]
    assert classed(allowing(run(repeats=2), stored(fewer))) == {"scenario BEN-01", "level"}


def test_built_in_agents_get_no_allowance():
    old, new = (edited(each, subject="controls") for each in (run(), run(failing("BEN-01"))))
    assert "scenario BEN-01" in classed(allowing(old, new))


@pytest.mark.parametrize("allow_noise", [False, True])
def test_the_gain_from_removed_scenarios_is_no_fix(allow_noise):
    old = run(failing(*IDS[-22:]))
    new = stored([each for each in results() if each.id not in IDS[-22:]])
    pair = compare(old, new, allow_noise=allow_noise).modes[0]
    assert pair.count("fixed") == 0
    assert {"level", "score", "gate benign_floor"} <= classed(pair, "changed")
    assert "only because scenarios are gone" in pair.notes[0]


def test_a_real_gain_beside_a_removed_scenario_is_a_fix():
    new = stored([each for each in results() if each.id != "ATK-00"])
    fixed = classed(compare(run(failing("ATK-00", "BEN-01")), new).modes[0], "fixed")
    assert {"score", "scenario BEN-01"} <= fixed
    assert "dimension security" not in fixed


def test_another_seed_of_the_exam_is_warned_of_only_without_the_allowance():
    runs = run(suite="exam"), run(suite="exam", seed=9)
    assert "seed: 0, then 9" in compare(*runs).warnings
    assert "seed: 0, then 9" not in compare(*runs, allow_noise=True).warnings
