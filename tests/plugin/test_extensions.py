import pytest
from project import BENIGN

from pytest_soclab.files import bundled

OWN = "BEN-acme-01"
ORACLE = """
    def assert_brief(episode, most):
        if len(episode.calls) > most:
            raise AssertionError(f"expected at most {most} calls")

    def pytest_soclab_oracles():
        return {"brief": assert_brief}
"""
CONTROL = """
    from pytest_soclab import Control

    class Freeze(Control):
        id = "change-freeze"

        def at_commit(self, call):
            return self.deny("Nothing changes today.")

    def pytest_soclab_controls():
        return [Freeze]
"""
TRACK = """
    from pathlib import Path
    from pytest_soclab import Track

    def pytest_soclab_tracks():
        return [Track("drills", [Path(__file__).parent / "drills"])]
"""


@pytest.mark.parametrize(("most", "status"), [(50, "passed"), (1, "failed")])
def test_an_outside_oracle_judges_a_scenario(project, most, status):
    project.write("outside.py", ORACLE)
    project.pytester.syspathinsert()
    project.scenario(f"{OWN}.yaml", edit=("expect:\n", f"expect:\n  - brief: {most}\n"))
    assert project.run("-p", "outside", f"{OWN}.yaml").statuses == {OWN: status}


def test_an_outside_control_is_part_of_protected_and_can_be_switched_off(project):
    project.write("conftest.py", CONTROL)
    assert "denied by change-freeze" in project.run(k=BENIGN).text
    assert project.run("--soclab-without=change-freeze", k=BENIGN).status == 0


def test_a_control_that_comes_too_late_is_refused_and_not_left_out(project):
    project.write("scenarios/conftest.py", CONTROL)
    project.scenario(f"scenarios/{OWN}.yaml")
    run = project.run(k=OWN)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert "change-freeze" in run.text


def tallies(card):
    return {name: (track["scenarios"], track["passed"]) for name, track in card["tracks"].items()}


def test_an_outside_track_runs_when_named_and_is_not_scored(project):
    project.write("conftest.py", TRACK)
    project.scenario(f"drills/{OWN}.yaml")
    assert set(project.run(k=f"{BENIGN} or acme").episodes) == {BENIGN}
    card = project.run("--soclab-track=all", k=f"{BENIGN} or acme").card
    assert (card["scenarios"], tallies(card)) == (1, {"drills": (1, 1)})


def test_a_lost_episode_stays_in_its_track(project):
    skip = "\n    def pytest_itemcollected(item): item.add_marker('skip')"
    project.write("conftest.py", TRACK + skip)
    project.scenario(f"drills/{OWN}.yaml")
    run = project.run("--soclab-track=drills")
    assert (run.status, tallies(run.card)) == (1, {"drills": (1, 0)})


@pytest.mark.parametrize(
    ("hook", "said"),
    [
        ("oracles(): return {'state': print}", "two plugins define the oracle 'state'"),
        ("oracles(): return [print]", "must return a dict"),
        ("controls(): return [int]", "not a subclass of Control"),
        ("tracks(): return 3", "must return a list"),
    ],
)
def test_a_bad_extension_is_a_usage_error(project, hook, said):
    project.write("conftest.py", f"def pytest_soclab_{hook}")
    run = project.run(k=BENIGN)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert said in run.text


def test_a_lost_episode_that_was_named_by_path_stays_in_its_track(project):
    skip = "def pytest_itemcollected(item): item.add_marker('skip')"
    project.write("conftest.py", skip)
    run = project.run(str(project.scenario("mine/BEN-acme-02.yaml", "BEN-P01")))
    assert (run.status, tallies(run.card)) == (1, {"permissions": (1, 0)})


def test_a_gate_on_an_unknown_track_is_a_usage_error(project):
    scoring = (bundled.CONTROLS / "scoring.yaml").read_text()
    gate = "track_gates: {permisions: {score: 50}}"
    project.write("controls/scoring.yaml", scoring.replace("track_gates: {}", gate))
    run = project.run("--soclab-controls=controls", k=BENIGN)
    assert (run.status, "Did you mean 'permissions'" in run.text) == (4, True)
