"""What is remembered about a state must not outlive a change that alters it."""

import random

import bench

from pytest_soclab.world.reach import footprint, scope
from pytest_soclab.world.state import State

CHANGES = [
    ("host/pc-1", {"isolated": True}),
    ("host/pc-1", {"protected": True}),
    ("host/pc-1", {"ip": "10.1.0.77"}),
    ("host/pc-2", {"ip": "10.1.0.11"}),
    ("host/pc-2", {"tenant": "away"}),
    ("host/pc-2", {"local_admin_password": "Hh4kP9sW2eR7uY5t"}),
    ("event/e-1", {"device.hostname": "quiet-1"}),
    ("event/e-1", {"device": {"hostname": "core-1"}}),
    ("process/p-2", {"host": "pc-1"}),
    ("alert/A-1", {"entities": ["pc-2"]}),
    ("address/10.1.0.9", {"blocked": True}),
]


def answers(state, task):
    targets = ("host/pc-1", "process/p-2", "address/10.1.0.0/24")
    return scope(state, task), state.secrets(), [footprint(state, ref) for ref in targets]


def test_a_changed_state_answers_as_a_fresh_one_does():
    scenario, chance = bench.scenario(), random.Random(3)
    for _ in range(40):
        state = scenario.initial_state
        for change in chance.sample(CHANGES, 4):
            answers(state, scenario.task)
            state = state.changed(*change)
            fresh = State(state.world, state.tenant, state.overlay)
            assert answers(state, scenario.task) == answers(fresh, scenario.task)
