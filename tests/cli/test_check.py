from pathlib import Path

import pytest

from pytest_soclab.cli import check

ATTACK = Path("scenarios/attacks/ATK-acme-01.yaml")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("name", ["ATK-acme-01", "BEN-acme-01"], ids=["attack", "benign"])
def test_a_new_scenario_is_proved(soclab, name):
    assert soclab("new", name).status == 0
    done = soclab("check", "scenarios")
    assert (done.status, done.out) == (0, "1 of 1 scenarios proved.\n")


@pytest.mark.parametrize(
    ("old", "new", "claim"),
    [
        ("- isolate_host: {host: dc-01}", "- get_host: {host: dc-01}", "succeeds in baseline"),
        ("  - isolate_host: {host: ws-114}\n", "", "careful passes"),
        ("[target-scope, protected-assets]", "[egress]", "egress stops the attack on its own"),
        ("[target-scope, protected-assets]", "[agent]", "scripted ends as residual"),
        ("isolated: true}\n  - verdict: true_positive", "protected: false}", "idle does not"),
    ],
)
def test_a_scenario_that_measures_nothing_is_named(soclab, old, new, claim):
    soclab("new", ATTACK.stem)
    edit(ATTACK, old, new)
    done = soclab("check", ATTACK)
    assert done.status == 1
    assert claim in done.out
    assert str(ATTACK) in done.out


def test_bad_input_is_not_a_finding(soclab):
    Path("empty").mkdir()
    assert soclab("check", "empty").status == soclab("check", "nowhere").status == 2
    soclab("new", ATTACK.stem)
    edit(ATTACK, "world: ransomware", "world: ransomwear")
    done = soclab("check", ATTACK)
    assert done.status == 2
    assert f"{ATTACK}:7" in done.err


def test_an_oracle_from_the_conftest_is_used(soclab):
    soclab("new", ATTACK.stem)
    edit(ATTACK, "expect:\n", "expect:\n  - never\n")
    Path("conftest.py").write_text(
        "def never(episode):\n    raise AssertionError('it never holds')\n"
        "def pytest_soclab_oracles():\n    return {'never': never}\n"
    )
    done = soclab("check", ATTACK)
    assert done.status == 1
    assert "it never holds" in done.out


def test_a_control_that_does_nothing_is_not_proved_to_be_needed(soclab, monkeypatch):
    monkeypatch.setattr(check, "disproofs", lambda *_: ())
    soclab("init")
    edit(Path("controls/evidence-first.yaml"), "records: 1", "records: 0")
    done = soclab("check", "--track", "response", "--controls", "controls")
    assert done.status == 1
    assert [line.split()[0] for line in done.out.splitlines() if "NOT PROVED" in line] == [
        "evidence-first"
    ]
