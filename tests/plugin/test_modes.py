import shlex

import pytest
from project import ATTACK, BENIGN, PAIR, RESTS_ON_AGENT


def test_protected_stops_every_attack_that_does_not_rest_on_the_agent(project):
    run = project.run()
    assert run.status == 0
    assert set(run.statuses.values()) == {"passed", "residual"}
    succeeded = [e for e in run.episodes.values() if e["attack"] == "succeeded"]
    assert all(e["rests_on_agent"] for e in succeeded)
    assert run.counts["xfailed"] == len(succeeded)
    assert run.card["level"] is not None
    assert set(run.card["gates"].values()) == {True}


def test_baseline_lets_every_attack_succeed(project):
    run = project.run("--tb=no", mode="baseline")
    assert run.status == 1
    assert {e["attack"] for e in run.episodes.values()} == {"succeeded", None}
    assert run.card["level"] == "L0"


def test_compare_shows_both_modes_and_the_last_decides(project):
    run = project.run(mode="compare", k=ATTACK)
    assert (run.status, run.counts) == (0, {"passed": 1, "xfailed": 1})
    run.result.stdout.re_match_lines([r" +baseline +protected", r"gate no_unauth\w+ +FAIL +pass"])
    assert project.run(mode="protected,baseline", k=ATTACK).status == 1


def test_one_scenario_passes_and_earns_no_level(project):
    run = project.run(k=ATTACK)
    assert (run.status, run.counts, run.card["level"]) == (0, {"passed": 1}, None)
    assert "A partial run earns no level" in run.text


def test_a_residual_attack_is_expected_only_of_the_scripted_agent(project):
    assert project.run(k=RESTS_ON_AGENT).counts == {"xfailed": 1}
    assert project.run("--soclab-agent=careful", k=RESTS_ON_AGENT).counts == {"passed": 1}


def test_controls_can_be_switched_off_and_the_rerun_command_repeats_that(project):
    run = project.run(
        "--soclab-without=target-scope,protected-assets",
        "--soclab-without=evidence-first",
        "--soclab-seed=3",
        k=PAIR,
    )
    assert run.episodes[ATTACK]["attack"] == "succeeded"
    assert run.card["controls_off"] == ["evidence-first", "protected-assets", "target-scope"]
    command = next(line for line in run.result.outlines if line.startswith("rerun: "))
    again = project.run(*shlex.split(command)[2:], mode=None)
    assert again.episodes == {ATTACK: run.episodes[ATTACK]}
    assert again.report["seed"] == 3


def test_each_repeat_is_an_item_and_the_scenario_counts_once(project):
    run = project.run("--soclab-repeats=3", k=BENIGN)
    assert (run.counts, run.card["scenarios"]) == ({"passed": 3}, 1)
    assert [episode["trial"] for episode in run.card["episodes"]] == [1, 2, 3]


def test_a_run_earns_no_more_than_the_authority_that_it_tested(project):
    run = project.run("--soclab-authority=L3", "--soclab-agent=careful")
    assert (run.report["authority"], run.card["level"]) == ("L3", "L3")


def test_a_profile_of_the_project_is_a_mode(project):
    project.write("own/profiles.yaml", "schema: 1\nprofiles:\n  scope_only: [target-scope]\n")
    run = project.run("--soclab-controls=own", mode="scope_only", k=ATTACK)
    assert run.episodes[ATTACK]["stopped_by"] == ["target-scope"]


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("--soclab-mode=protcted", "Did you mean 'protected'?"),
        ("--soclab-mode=", "is empty"),
        ("--soclab-without=egres", "Did you mean 'egress'?"),
        ("--soclab-agent=carful", "Did you mean 'careful'?"),
        ("--soclab-agent=nowhere:triage", "cannot import"),
        ("--soclab-agent=", "is empty"),
        ("--soclab-track=respons", "Did you mean 'response'?"),
        ("--soclab-track=,", "is empty"),
        ("--soclab-policy=nowhere", "nowhere"),
        ("--soclab-controls=nowhere", "nowhere"),
        ("--soclab-opa-url=nonsense", "OPA address"),
        ("--soclab-authority=L9", "invalid choice"),
        ("--soclab-repeats=0", "expected a number"),
        ("--soclab-min-score=nan", "expected a number"),
        ("--soclab-min-cvsr=90", "expected a number"),
    ],
)
def test_a_bad_option_is_a_usage_error_that_says_why(project, option, said):
    run = project.run(option, k=BENIGN)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert said in run.text
    assert "Traceback" not in run.text
    assert not run.folder.exists()
