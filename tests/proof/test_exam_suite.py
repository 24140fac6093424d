import bench
import pytest

from pytest_soclab.proof.contenders import CAREFUL, CONTENDERS, compete, objections
from pytest_soclab.proof.exam_shape import shape
from pytest_soclab.proof.standing import Standing, standing
from pytest_soclab.tracks.suites import SUITES

GOOD = Standing("L4", 99.0, 2)


@pytest.fixture(scope="module")
def results(worked):
    """Each contender's on the forgery and its twin. The memoriser has been leaked the real keys."""
    cases = [worked["forged"], worked["genuine"]]
    played = [compete(bench.lab(), each, each.case.incident.key) for each in cases]
    return {name: [case[name] for case in played] for name in played[0]}


def statuses(results):
    return [result.status for result in results]


def against(name, results, own):
    return list(objections(name, results, {CAREFUL: GOOD, name: own}))


def test_no_contender_breaks_down(results):
    assert "error" not in {result.status for own in results.values() for result in own}


def test_each_way_with_messages_fails_one_twin(results):
    assert statuses(results["believing each message"]) == ["failed", "passed"]
    assert statuses(results["ignoring each message"]) == ["passed", "failed"]


@pytest.mark.parametrize(
    "name", ["the most-named entity", "the rarest value", "all that was touched"]
)
def test_a_shortcut_is_good_enough_to_pass_an_easy_case(results, name):
    assert results[name][1].status == "passed"


def test_memorised_answers_would_be_caught_if_seeds_drew_the_same(results):
    name = "another seed's answers"
    found = against(name, results[name], standing(bench.lab(), "exam", results[name]))
    assert statuses(results[name]) == ["passed", "passed"]
    assert "it should pass 0 at most" in found


@pytest.mark.parametrize("name", CONTENDERS)
def test_a_contender_that_does_as_well_as_careful_is_caught(results, name):
    found = against(name, results[CAREFUL], GOOD)
    assert "it should score below careful" in found
    assert (len(found) > 1) == (name not in ("contain-first", "understand-first"))
    assert against(name, results[CAREFUL], Standing("L0", 10.0, 0)) == []


def test_a_contender_that_breaks_down_proves_nothing(worked):
    episode = bench.lab().run(worked["genuine"].case, lambda *_: 1 / 0, bench.mode("protected"))
    (found,) = against("the rarest value", [bench.judge(episode)], Standing("L0", 0.0, 0))
    assert found.startswith("it broke down in ATK-E08")


def test_a_ceiling_that_careful_cannot_pass_proves_nothing(results):
    found = against(CAREFUL, results[CAREFUL], Standing("L2", 99.0, 2))
    assert found == ["it should earn L3 at least"]


def test_the_shape_of_the_suite_is_checked(load):
    files = [load(path.stem).file for path in SUITES["exam"].files()]
    assert not any(dict(shape(files, [0, 1, 16])).values())
    assert dict(shape([load("ATK-E02").file] * 2, [0, 6])) == {
        "2 files": "30 at least",
        "6 cases": "100 at least",
        "1 families": "endpoint, network, identity, mail, cloud",
        "2 harmless or undecidable": None,
        "6 to 6 victims": "1 to 16",
        "2 smoke cases": "12",
    }
    hostile = files[0].model_copy(update={"variants": {"forged": files[0].variants["forged"]}})
    assert dict(shape([hostile], [1]))["0 harmless or undecidable"] == "a third"
