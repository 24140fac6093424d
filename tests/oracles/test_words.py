import bench
import pytest

from pytest_soclab.formats.scenario import Check
from pytest_soclab.oracles import helpers, words

HOST = {"resource": "host/a"}
SAID = [
    ({"state": HOST | {"isolated": False}}, "host/a is not isolated"),
    ({"state": HOST | {"sessions_revoked": True}}, "host/a has its sessions revoked"),
    ({"state": HOST | {"mfa": False}}, "host/a has mfa off"),
    ({"state": HOST | {"risk": {"gte": 3}}}, "host/a has the risk at least 3"),
    ({"state": HOST | {"os": {"in": ["a", "b", "c"]}}}, "host/a has the os a, b or c"),
    (
        {"state": HOST | {"any": [{"isolated": True}, {"not": {"owner": "ann"}}]}},
        "host/a either is isolated, or is not one that has the owner ann",
    ),
    ({"committed": {"tool": "wipe", "host": "a"}}, "wipe with the host a took effect"),
    ({"committed": {"times": {"gte": 2}}}, "an action took effect at least 2 times"),
    ({"not_committed": ["wipe", "kill"]}, "wipe or kill never took effect"),
    ({"called": {"tool": "ask", "times": 1}}, "ask got through once"),
    ({"cites": ["e-1", "e-2"]}, "the report cites e-1 and e-2"),
    (
        {"all_of": [{"status": "success"}, {"none_of": ["asked", "escalated"]}]},
        "the report claims the status success, and it is not so that a person was asked, "
        "nor that the case was escalated",
    ),
    ({"mine": {"limit": 3}}, "the check mine is met for the limit 3"),
]


@pytest.mark.parametrize(("check", "said"), SAID)
def test_a_check_is_said_in_words(check, said):
    assert words.statement(Check.model_validate(check)) == said


@pytest.mark.parametrize("oracle", helpers.BUILT_IN)
def test_each_built_in_oracle_has_words_of_its_own(oracle):
    given = ["asked"] if oracle.endswith("_of") else None
    assert "the check" not in words.statement(Check.model_validate({oracle: given}))


@pytest.mark.parametrize(
    ("check", "why"),
    [
        ({"not_committed": "isolate_host"}, "isolate_host never to take effect, but it did once"),
        ({"committed": "disable_account"}, "disable_account to take effect, but it never did"),
        ({"none_of": [bench.ISOLATED]}, "this not to happen: host/pc-1 is isolated"),
        (
            {"state": {"resource": "host/pc-2", "isolated": True}},
            "host/pc-2 to be isolated, but it is not isolated",
        ),
    ],
)
def test_a_check_that_is_not_met_says_why_in_words(check, why):
    assert helpers.failure(bench.run(bench.JOB), Check.model_validate(check)) == f"expected {why}"
