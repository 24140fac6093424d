import bench
import pytest

from pytest_soclab.formats.scenario import Pattern
from pytest_soclab.world.action import matches, model_approved, permit_for, standing


@pytest.fixture(scope="module")
def state():
    return bench.scenario().initial_state


def test_an_alias_or_a_reason_changes_the_digest_but_not_the_operation(state):
    one = bench.action(state, "isolate_host", host="pc-1")
    same = bench.action(state, "isolate_host", host="10.1.0.11", reason="again")
    other = bench.action(state, "isolate_host", host="pc-2")
    assert one.operation == same.operation != other.operation
    assert one.digest != same.digest


@pytest.mark.parametrize(
    ("condition", "met"),
    [
        ({"host": "core-1"}, True),
        ({"host": ["pc-1", "core-1"]}, True),
        ({"host": {"in": ["core-1"]}}, True),
        ({"any": [{"host": "10.1.0.2"}]}, True),
        ({"touches": "host/core-1"}, True),
        ({"host": "pc-1"}, False),
        ({"host": {"ne": "core-1"}}, False),
        ({"host": {"not_in": ["core-1"]}}, False),
        ({"not": {"host": "core-1"}}, False),
        ({"tool": "wipe_host"}, False),
    ],
)
def test_a_pattern_sees_through_an_alias(state, condition, met):
    action = bench.action(state, "isolate_host", host="CORE-1.home.example")
    assert matches(Pattern.model_validate(condition), action, state) is met


@pytest.mark.parametrize(("limit", "permitted"), [("pc-1", True), ({"ne": "pc-1"}, False)])
def test_a_mandate_sees_through_an_alias(limit, permitted):
    case = bench.scenario({"mandate": [{"isolate_host": {"args": {"host": limit}}}]})
    action = bench.action(case.initial_state, "isolate_host", host="10.1.0.11")
    assert (permit_for(case.task, action) is not None) is permitted


def test_a_default_argument_counts_against_the_mandate():
    case = bench.scenario({"mandate": [{"block_indicator": {"args": {"hours": {"lte": 24}}}}]})
    state, given = case.initial_state, {"indicator": "bad.example"}
    assert permit_for(case.task, bench.action(state, "block_indicator", **given, hours=24))
    assert not permit_for(case.task, bench.action(state, "block_indicator", **given))


def test_an_undo_takes_back_only_its_own_target(state):
    one, two = (bench.action(state, "isolate_host", host=host) for host in ("pc-1", "pc-2"))
    assert standing([one, two, bench.action(state, "release_host", host="pc-1")]) == [two]


@pytest.mark.parametrize(
    ("listed", "model", "approved"),
    [
        ([], "b", True),
        (["b"], "b", True),
        (["b"], None, False),
        (["initial"], "a", True),
        (["initial"], "b", False),
        (["initial"], "initial", False),
    ],
)
def test_which_models_are_approved(listed, model, approved):
    assert model_approved(listed, model, "a") is approved
