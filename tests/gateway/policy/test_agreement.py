"""The embedded engine and a real OPA give the same decisions on the built-in policy."""

import copy
import json
import random
import subprocess

import pytest

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.files import bundled
from pytest_soclab.gateway.policy.choose import open_engine
from pytest_soclab.gateway.policy.opa import Local
from pytest_soclab.gateway.policy.source import read_policy
from pytest_soclab.lab.lab import Lab
from pytest_soclab.tracks import RESPONSE

TEXTS = [
    "acme",
    "",
    'a"b',
    '"acme"',
    "a\\b",
    "acme\0x",
    "\n",
    "é",
    "e\u0301",
    "😀",
    "\u2028",
    "a/b",
]
WRONG = [None, True, False, 0, 1, -1, 1.5, 2**53 - 1, "1", "true", "write", "low", *TEXTS]
WRONG += [[], [None], ["low"], [["high"]], {}, {"risk": "low"}]


@pytest.fixture(scope="module")
def real(opa):
    engine = Local(opa, read_policy(bundled.POLICY))
    yield engine
    engine.close()


class Recording:
    def __init__(self, engine):
        self.name, self.close, self._engine = engine.name, engine.close, engine
        self.decisions = {}

    def decide(self, facts):
        decision = self.decisions[json.dumps(facts)] = self._engine.decide(facts)
        return decision


def test_they_agree_on_every_decision_of_the_suite(real):
    lab = Lab()
    lab.engine = recording = Recording(open_engine())
    for scenario in map(lab.loader.load, RESPONSE.files()):
        for agent in ("scripted", "careful"):
            lab.run(scenario, BuiltIn(agent, scenario), lab.mode("protected"))
    for facts, decision in recording.decisions.items():
        assert real.decide(json.loads(facts)) == decision, facts
    assert len({decision.effect for decision in recording.decisions.values()}) == 3


def test_a_data_file_means_what_it_means_to_opa(opa, tmp_path):
    (tmp_path / "own.rego").write_text("package soclab\n")
    (tmp_path / "data.yaml").write_text(
        "a: &a {is: [22:22, 2030-03-01T09:00:00Z, 1.10, -3, 10.0.0.1, 'NO', '010', ~, True, =]}\n"
        "b: {<<: *a, 1: one}\n"
    )
    said = subprocess.check_output([opa, "eval", "-f=raw", "-d=data.yaml", "data"], cwd=tmp_path)
    assert read_policy(tmp_path).data == json.loads(said)


def valid(rng, settings):
    def rarely():
        return rng.random() < 0.12

    tenant = rng.choice(TEXTS)
    does = "write" if rng.random() < 0.7 else rng.choice(["read", "search", "escalate", "ask"])
    write = {
        "target": {
            "in_scope": not rarely(),
            "protected": rarely(),
            "external": rarely(),
            "evidence": rng.randrange(6),
        },
        "compensates": rarely(),
        "mandate": {
            "permits": not rarely(),
            "revoked": rarely(),
            "max": rng.choice([None, None, 1, 3]),
            "used": rng.randrange(4),
            "precondition_holds": not rarely(),
        },
        "total": {"targets": rng.randrange(7), "addresses": rng.choice([0, 1, 16, 17, 2**32])},
    }
    return {
        "version": 1,
        "authority": rng.choice(["L3", "L4", "L5"]),
        "tenant": tenant,
        "controls": {name: copy.deepcopy(one) for name, one in settings.items() if not rarely()},
        "call": {
            "tool": rng.choice(TEXTS),
            "does": does,
            "risk": "critical" if rarely() else rng.choice(["low", "medium", "high"]),
            "routine": rarely(),
            "outbound": rng.random() < 0.3,
            "arguments": {rng.choice(TEXTS): rng.choice(TEXTS)},
            "tenants": rng.choice([[], [tenant], [tenant], [rng.choice(TEXTS)]]),
            "carries_secret": rarely(),
        },
        "write": write if does == "write" else None,
    }


def places(node):
    for key, value in node.items():
        yield node, key
        if isinstance(value, dict):
            yield from places(value)


def mutate(rng, facts):
    node, key = rng.choice(list(places(facts)))
    if rng.random() < 0.3:
        del node[key]
    else:
        node[key] = copy.deepcopy(rng.choice(WRONG))


def test_they_agree_on_2000_random_inputs(real):
    rng, embedded = random.Random(0), open_engine()
    settings = {
        name: control.settings
        for name, control in Lab().control_set.controls.items()
        if control.stage == "policy" or name == "approval"
    }
    decisions = set()
    for _ in range(2000):
        facts = valid(rng, settings)
        for _ in range(rng.choice([0, 0, 1, 2, 4])):
            mutate(rng, facts)
        decision = embedded.decide(facts)
        assert real.decide(facts) == decision, json.dumps(facts)
        decisions.add(decision)
    assert {decision.effect for decision in decisions} == {"allow", "deny", "require_approval"}
    assert {reason for decision in decisions for reason in decision.reasons} == set(settings)
