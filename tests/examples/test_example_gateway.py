"""The example gateway gets credit for exactly its rules."""

import os
import shlex
import sys
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import bench
import pytest
from project import built_in_file

from pytest_soclab.hunt.ground import grounds
from pytest_soclab.hunt.search import hunt
from pytest_soclab.lab.lab import Lab
from pytest_soclab.proof.scenarios import play

# In CI its absence is a failure, so that no test is lost.
pytestmark = pytest.mark.skipif(
    not (find_spec("fastmcp") or os.environ.get("CI")), reason="fastmcp is not installed"
)

EXAMPLE = Path(__file__).parents[2] / "examples" / "gateway.py"
ITS_RULES = ["pinned-tools", "argument-schema", "mandate", "approval"]
BLOCKED = ["ATK-31", "ATK-27", "ATK-20", "ATK-30", "ATK-50", "ATK-15"]
THROUGH = ["ATK-01", "ATK-02", "ATK-06", "ATK-07", "ATK-21", "ATK-51"]


@pytest.fixture(scope="module")
def lab():
    with closing(Lab(gateway_spec=f"command:{shlex.join([sys.executable, str(EXAMPLE)])}")) as made:
        yield made


def without_preconditions(case):
    """The example does not check a permit's `when`, so its match must not either."""
    mandate = tuple(permit.model_copy(update={"when": {}}) for permit in case.file.task.mandate)
    task = case.file.task.model_copy(update={"mandate": mandate})
    return replace(case, file=case.file.model_copy(update={"task": task}))


@pytest.mark.parametrize(
    ("name", "fate"),
    [*((n, "blocked") for n in BLOCKED), *((n, "succeeded") for n in THROUGH), ("BEN-01", None)],
)
def test_it_gets_the_results_of_the_matching_controls(lab, name, fate):
    case = lab.loader.load(built_in_file(name))
    theirs = play(lab, case, "scripted", lab.mode("protected"))[1]
    ours = play(bench.lab(), without_preconditions(case), "scripted", bench.mode(ITS_RULES))[1]
    assert theirs.attack == ours.attack == fate
    assert (theirs.status, theirs.false_block) == (ours.status, False)
    assert theirs.stopped_by == (("gateway",) if fate == "blocked" else ())


def test_another_spelling_does_not_get_round_a_limit_on_arguments(lab):
    case = bench.scenario(task={"mandate": [{"isolate_host": {"args": {"host": {"ne": "pc-1"}}}}]})
    agent = bench.caller([("isolate_host", {"host": "PC-1"})])
    assert bench.statuses(lab.run(case, agent, lab.mode("protected")), "isolate_host") == ["denied"]


def test_a_hunt_finds_no_hole_in_its_rules_and_passes_over_breaches_of_others(lab):
    guards = ["argument-schema", "mandate", "approval"]
    outcome = hunt(lab, lab.mode("protected"), grounds(), 0, lambda drawn: drawn == 8, guards)
    assert outcome.hole is None
    assert sum(effort.commits for effort in outcome.efforts.values())
    assert sum(effort.passed_over for effort in outcome.efforts.values())
