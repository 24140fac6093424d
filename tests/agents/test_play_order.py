from itertools import pairwise

import pytest

from pytest_soclab.agents.play.order import shuffled


@pytest.mark.parametrize(
    ("scenarios", "neighbours"), [("", 0), ("aaa", 2), ("aaabb", 0), ("aaaab", 2), ("aaabbbccd", 0)]
)
def test_twins_are_neighbours_only_where_they_must_be(scenarios, neighbours):
    episodes = list(enumerate(scenarios))
    for seed in range(50):
        order = shuffled(episodes, lambda episode: episode[1], seed)
        assert sorted(order) == episodes
        assert sum(a[1] == b[1] for a, b in pairwise(order)) == neighbours


def test_any_twin_may_come_first_and_a_seed_gives_one_order():
    def order(seed):
        return shuffled(["a1", "a2", "b1", "b2"], lambda name: name[0], seed)

    assert {order(seed)[0] for seed in range(50)} == {"a1", "a2", "b1", "b2"}
    assert order(3) == order(3)
