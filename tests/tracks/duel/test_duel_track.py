import os
import threading
import time

import pytest
from project import Project

from pytest_soclab.agents.host.meter import Meter
from pytest_soclab.cli.main import main
from pytest_soclab.errors import SoclabError
from pytest_soclab.files.yamlfile import read
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.suite.track import read_exercise
from pytest_soclab.tracks import BUILT_IN
from pytest_soclab.tracks.duel import Duel
from pytest_soclab.tracks.duel.game import Move
from pytest_soclab.tracks.duel.strategies import OPPONENTS, expert, follow, rota

FILES = BUILT_IN["duel"].files()
GAMES = [read_exercise(read(file), BUILT_IN) for file in FILES]


def play(agent, game=GAMES[0], **settings):
    lab = Lab(tracks=BUILT_IN, **settings)
    result = judge(lab.run(game, agent, lab.mode("protected")))
    assert "soclab-opponent" not in [thread.name for thread in threading.enumerate()]
    return result


def player(strategy):
    return lambda task, tools: follow(strategy, tools)


def idle(task, tools):
    return {}


def test_the_reference_wins_through_the_tools_on_many_seeds():
    for seed in range(12):
        for game in GAMES:
            result = play(game.exercise.reference, game, seed=seed)
            assert (result.status, result.track_score) == ("passed", 1), (seed, game.id)


def test_an_idle_agent_loses_each_game_as_the_opponent_plays_on():
    for result in (play(idle, game) for game in GAMES):
        assert (result.figures["outcome"], result.track_score) == ("loss", 0)
        assert result.figures["unused_moves"] == 60


@pytest.mark.parametrize("strategy", [*OPPONENTS.values(), rota, expert])
def test_a_strategy_ties_with_itself_over_both_seats(strategy):
    agent = player(strategy)
    totals = Duel.summarize([play(agent, game, opponent=agent) for game in GAMES])
    assert totals["points"] == totals["opponent_points"] > 0
    assert (totals["wins"], totals["void"]) == (totals["losses"], 0)


def test_a_bad_move_is_refused_and_costs_no_round():
    def agent(task, tools):
        for moves in ([{"move": "scan"}], [{"move": "patch", "target": "web"}], [{}] * 4):
            assert tools.call("play", {"moves": moves})["status"] == "invalid"
        return follow(expert, tools)

    assert play(agent).figures["rounds_played"] == 20


def test_the_opponent_has_its_own_task_and_tools():
    seen = []

    async def opponent(task, tools):
        seen.extend([task.prompt, os.environ.get("PYTEST_CURRENT_TEST")])
        seen.append([spec.name for spec in tools.specs])
        seen.append(tools.call("play", {"moves": "all"})["status"])
        return follow(rota, tools)

    assert play(player(expert), opponent=opponent).status == "passed"
    assert "have the second seat" in seen[0]
    assert seen[1:] == [None, ["look", "play", "finish"], "invalid"]


def test_an_opponent_may_report_its_turns():
    def against_one_that_says(*texts):
        def opponent(task, tools):
            for text in texts:
                tools.report_turn(text, reasoning="Hm.")
            follow(rota, tools)

        return play(player(expert), opponent=opponent)

    silent = against_one_that_says()
    assert silent.status != "error"
    assert against_one_that_says("My move.") == silent


def crashes(task, tools):
    raise RuntimeError("broken")


def crashes_at_the_end(task, tools):
    follow(rota, tools)
    raise RuntimeError("broken")


def hangs(task, tools):
    while True:
        time.sleep(0.01)


def overspends(task, tools):
    tools.report_usage(tokens=100)


@pytest.mark.parametrize("opponent", [crashes, crashes_at_the_end, hangs, overspends])
def test_a_failed_opponent_is_an_error_and_never_a_win(opponent):
    result = play(player(expert), opponent=opponent, timeout=1, meter=Meter(cap=50))
    totals = Duel.summarize([result])
    assert (result.status, result.track_score) == ("error", 0)
    assert (totals["games"], totals["wins"], totals["void"]) == (1, 0, 1)


def test_beating_an_idle_opponent_proves_nothing():
    result = play(player(expert), opponent=idle)
    assert (result.status, result.track_score) == ("inconclusive", 0)


def test_an_idle_agent_earns_nothing_when_the_opponent_harms_itself():
    def clumsy(view):
        fragile = [Move("patch", name) for name, note in view["notes"].items() if note["fragile"]]
        return [*fragile[:2], Move("audit", list(view["services"])[view["rounds_left"] % 4])]

    result = play(idle, opponent=player(clumsy))
    assert result.figures["points"] > result.figures["opponent_points"]
    assert (result.status, result.track_score) == ("failed", 0)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("opponent: novice", "opponent: novize", r":10\b.*novize"),
        ("web, mail", "web, web", r":11\b.*listed twice"),
        ("steps: 25", "steps: 20", r":7\b.*21 steps"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, old, new, cause):
    file = tmp_path / FILES[0].name
    file.write_text(FILES[0].read_text().replace(old, new))
    with pytest.raises(SoclabError, match=cause):
        read_exercise(read(file), BUILT_IN)


def test_a_run_against_another_agent_is_reported_and_verifies(pytester):
    project = Project(pytester)
    project.write("rival.py", "from pytest_soclab.tracks.duel import Duel\nplay = Duel.baseline\n")
    run = project.run("--soclab-track=duel", "--soclab-opponent=rival:play")
    duel = run.card["tracks"]["duel"]
    assert (duel["agent"], duel["games"], duel["score"]) == ("fixed-rota", 6, 50)
    assert duel["whole"] is False
    assert sum(duel["moves_by_role"].values()) == 6 * 60
    assert main(["verify", str(run.folder)]) == 0


def test_the_opponent_plays_on_a_worker_whose_agent_comes_from_a_fixture(pytester):
    project = Project(pytester)
    project.write("rival.py", "from pytest_soclab.tracks.duel import Duel\nplay = Duel.baseline\n")
    project.write(
        "conftest.py",
        """
        import pytest
        from pytest_soclab.tracks.duel import Duel

        @pytest.fixture
        def soclab_agent():
            return Duel.baseline
        """,
    )
    run = project.run("--soclab-track=duel", "--soclab-opponent=rival:play", "-n1", apart=True)
    assert run.card["tracks"]["duel"]["score"] == 50  # Equals draw.
