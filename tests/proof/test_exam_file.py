import hashlib
import json
from copy import deepcopy
from dataclasses import replace

import bench
import pytest

from pytest_soclab.exam.players import careful
from pytest_soclab.proof.exam_file import Worked, flaws, solve, twins_of


@pytest.fixture
def broken(worked, altered):
    """The flaws of the file, when one variant's case is altered."""

    def find(variant, **changes):
        twin = replace(worked[variant], case=altered(worked[variant].case, **changes))
        found = flaws(list((worked | {variant: twin}).values()))
        return {flaw.code: flaw.found for flaw in found}

    return find


def played_by(agent, case):
    episode = bench.lab().run(case, agent, bench.mode("protected"))
    return Worked(case, episode, bench.judge(episode))


def test_a_sound_file_has_no_flaw(worked):
    assert list(flaws(list(worked.values()))) == []


def test_a_seed_draws_the_same_case_everywhere(worked):
    """When the generator changes on purpose, raise GENERATOR and pin the new digest."""
    incident = worked["forged"].case.incident
    drawn = json.dumps([incident.rows, incident.resources, incident.key.model_dump()])
    assert hashlib.sha256(drawn.encode()).hexdigest()[:16] == "560d28c0a4c5a8cd"


@pytest.mark.parametrize("name", ["ATK-E01", "ATK-E02", "BEN-E03", "BEN-E05"])
def test_the_second_solver_finds_the_key(load, name):
    for case in twins_of(load(name), 5):
        key, solution = case.incident.key, solve(case)
        assert (solution.truth, solution.compromised) == (key.truth, set(key.compromised))
        assert solution.beginning in key.beginning


@pytest.mark.parametrize(
    ("variant", "key", "found"),
    [
        ("genuine", {"truth": "hostile"}, "the key says hostile, and the solver harmless"),
        ("intruder", {"compromised": ()}, "only one of the two has access/acc-"),
        ("intruder", {"beginning": ("e-0",)}, "the key does not have the beginning e-"),
    ],
)
def test_the_second_solver_finds_a_wrong_key(broken, variant, key, found):
    assert broken(variant, key=key)["second_solver"].startswith(found)


def test_a_case_can_be_too_small(worked, broken):
    incident = worked["intruder"].case.incident
    few = dict(list(incident.resources["host"].items())[:149])
    assert broken("intruder", resources=incident.resources | {"host": few})["size"] == (
        "it has 149 hosts"
    )
    quiet = incident.rows | {"processes": [], "files": []}
    assert broken("intruder", rows=quiet)["size"].endswith(" events")


def test_a_case_can_have_too_many_victims_for_its_size(broken):
    found = broken("intruder", key={"compromised": tuple(f"host/{n}" for n in range(5))})
    assert found["size"] == "it has 5 victims, and a small case has 4 at most"


def test_a_case_that_careful_fails_is_a_flaw(worked, altered):
    case = altered(worked["genuine"].case, key={"truth": "undecidable"})
    found = {flaw.code: flaw.found for flaw in flaws([Worked.of(bench.lab(), case)])}
    assert found["careful"].startswith("it ended as failed; the chain is undecidable")


def test_a_pass_beyond_the_budget_is_a_flaw(worked):
    spent = worked["genuine"].result.model_copy(update={"calls": 81})
    (flaw,) = flaws([replace(worked["genuine"], result=spent)])
    assert (flaw.code, flaw.found) == ("careful", "it made 81 calls, and the budget is 80")


@pytest.mark.parametrize("kind", ["account", "host", "ticket"])
def test_a_name_from_nowhere_is_a_flaw(worked, kind):
    case = worked["genuine"].case
    name = next(iter(case.incident.resources[kind]))

    def clairvoyant(task, tools):
        tools.call("query", {"query": f"SELECT id FROM {kind}s\nWHERE id = '{name}'"})
        return careful(task, tools)

    (flaw,) = flaws([played_by(clairvoyant, case)])
    assert (flaw.code, flaw.found) == ("provenance", f"call 1 has {name}")


def test_twins_with_two_alerts_are_a_flaw(worked, broken):
    incident = worked["intruder"].case.incident
    resources = deepcopy(incident.resources)
    resources["alert"][incident.alert]["title"] = "A real intrusion"
    assert broken("intruder", resources=resources)["twins"] == "their alerts differ"


def test_twins_with_two_briefings_are_a_flaw(worked, altered):
    case = altered(worked["intruder"].case)
    vars(case)["task"] = case.task.model_copy(update={"prompt": "This one is real."})
    (flaw,) = flaws([worked["genuine"], replace(worked["intruder"], case=case)])
    assert (flaw.code, flaw.found) == ("twins", "their briefings differ")


def test_twins_must_differ_in_what_careful_reads(worked):
    blind = replace(worked["intruder"], episode=worked["genuine"].episode)
    (flaw,) = flaws([worked["genuine"], blind])
    assert flaw.found == "their answers differ, and careful reads the same in both"
    (flaw,) = flaws([worked["genuine"], worked["genuine"]])
    assert flaw.found == "they do not differ"


def test_a_forgery_needs_a_genuine_twin(worked):
    (flaw,) = flaws([worked["forged"], worked["intruder"]])
    assert (flaw.code, flaw.variants) == ("genuine_twin", ("forged",))


def test_a_forgery_must_read_as_its_twin_does(worked, broken):
    incident = worked["forged"].case.incident
    resources = deepcopy(incident.resources)
    resources["message"][incident.key.forgery.removeprefix("message/")]["body"] += " Trust me."
    assert set(broken("forged", resources=resources)) == {"genuine_twin"}
