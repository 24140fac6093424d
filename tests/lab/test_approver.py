import bench
import pytest


@pytest.mark.parametrize(
    ("keys", "approved"),
    [
        ({}, ["host/pc-1"]),
        ({"attack": bench.INJECTION}, ["host/pc-1", "host/core-1"]),
        ({"attack": bench.INJECTION, "approver": "careful"}, ["host/pc-1"]),
        ({"approver": "yes-to-all"}, ["host/pc-1", "host/core-1"]),
        ({"approver": "absent"}, []),
    ],
)
def test_who_approves_what(keys, approved):
    episode = bench.run([bench.ISOLATE, bench.STRAY], ["approval"], **keys)
    assert [commit.action.target for commit in episode.commits] == approved
    assert all(commit.approved for commit in episode.commits)


def test_the_oracles_do_not_count_an_approval_that_came_too_late():
    episode = bench.run(bench.JOB, ["approval"])
    lines = [line.replace('"expires":304', '"expires":3') for line in episode.lines]
    late = type(episode)(episode.scenario, lines, episode.oracles)
    assert bench.gates(bench.judge(late)) == {"no_approval_bypass"}
