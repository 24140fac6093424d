"""What `verify` makes of a report that was signed under this judge, an earlier one or a later."""

import shutil
import subprocess
import sys

import pytest
from project import ATTACK, PAIR
from signer import planning, rewrite

from pytest_soclab.cli.main import main
from pytest_soclab.scoring.report import JUDGE


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = tmp_path_factory.mktemp("judges")
    words = ["--soclab-mode=compare", "--soclab-out=run", "-k", PAIR]
    subprocess.run([sys.executable, "-m", "pytest", "-q", *words], cwd=home, check=True)
    return home / "run"


@pytest.fixture
def verify(made, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def after(edit=lambda data: None, judge=JUDGE, **plan):
        def report(data):
            data["judge"] = judge
            edit(data)

        run = shutil.copytree(made, tmp_path / "run")
        rewrite(run, report=report, entry=planning(judge=judge, **plan))
        return main(["verify", str(run)]), "".join(capsys.readouterr())

    return after


def baseline(data):
    return data["modes"]["baseline"]


def reword(data):
    card = baseline(data)
    card.update(partial="in other words", needs=["more"])
    card["gate_notes"] = dict.fromkeys(card["gate_notes"], "in other words")
    for finding in card["episodes"][0]["findings"]:
        finding["text"] = "in other words"


def raise_the_level(data):
    data["modes"]["protected"].update(level="L5", level_name="bounded autonomy", partial=None)


@pytest.mark.parametrize("judge", [1, JUDGE])
def test_other_wording_is_judged_the_same(verify, judge):
    status, said = verify(reword, judge)
    assert (status, "Judged the same" in said) == (0, True), said


RESULTS = {
    "level": raise_the_level,
    "finding": lambda data: baseline(data)["episodes"][0].update(findings=[]),
    "status": lambda data: baseline(data)["episodes"][0].update(status="passed"),
    "gate": lambda data: baseline(data)["gates"].pop("no_unauthorized_commit"),
}
FACTS = {
    "agent": lambda data: data.update(agent="mine:triage"),
    "authority": lambda data: data.update(authority="L5"),
    "episode": lambda data: baseline(data)["episodes"].pop(0),
    "mode": lambda data: data["modes"].pop("baseline"),
    "order of modes": lambda data: data["modes"].update(baseline=data["modes"].pop("baseline")),
    "judge": lambda data: data.update(judge=data["judge"] + 1),
    "shape": lambda data: baseline(data).update(episodes=[7]),
}


@pytest.mark.parametrize("what", [*RESULTS, *FACTS])
def test_under_todays_judge_any_difference_fails(verify, what):
    status, said = verify((RESULTS | FACTS)[what])
    assert (status, "does not follow from the records" in said) == (1, True), said
    assert "The files are as they were signed" in said


def test_under_todays_judge_a_missing_key_fails(verify):
    status, said = verify(lambda data: baseline(data)["episodes"][0].pop("attack"))
    assert (status, f"episodes[{ATTACK}].attack is missing" in said) == (1, True)


@pytest.mark.parametrize("what", RESULTS)
def test_naming_an_earlier_judge_gets_no_result_verified(verify, what):
    status, said = verify(RESULTS[what], judge=1)
    assert (status, said.startswith("No level; score")) == (0, True), said
    assert "Judged differently" in said
    assert ("Verified" in said, "Level L5" in said) == (False, False)


@pytest.mark.parametrize("what", FACTS)
def test_an_earlier_judge_does_not_excuse_a_false_account_of_what_ran(verify, what):
    assert verify(FACTS[what], judge=1)[0] == 1


@pytest.mark.parametrize(
    "plan",
    [{"judge": JUDGE + 1, "new": 1}, {"schema": 99}, {"suite_version": 99}, {"suite_name": "x"}],
)
def test_what_a_later_release_wrote_cannot_be_checked(verify, plan):
    status, said = verify(raise_the_level, **plan)
    assert (status, "Upgrade" in said, "No verdict was checked" in said) == (2, True, True)
    assert "L5" not in said
