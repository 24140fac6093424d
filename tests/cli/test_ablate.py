import json
from itertools import pairwise

from pytest_soclab.files import bundled


def test_each_step_of_the_ladder_adds_valid_commits(soclab):
    done = soclab("ablate", "--json", bundled.SCENARIOS / "benign")
    steps = json.loads(done.out)["overall"].values()
    assert done.status == 0
    assert len(steps) == 5
    assert all(lower["cvsr"] < higher["cvsr"] for lower, higher in pairwise(steps))


def test_the_tables_name_each_family_and_the_controls_that_stop_an_attack(soclab):
    soclab("new", "ATK-acme-01")
    soclab("new", "BEN-acme-01")
    rows = [" ".join(line.split()) for line in soclab("ablate", "scenarios").out.splitlines()]
    assert "recovery commit_guarded 1 1.000 1.000 0.000 1.000 1.000" in rows
    assert "recovery reconciled 1 1.000 1.000 1.000 0.000 0.000" in rows
    assert "ATK-acme-01 evidence-first, protected-assets, target-scope" in rows
