import pytest

from pytest_soclab.tracks.duel.game import Game, Move
from pytest_soclab.tracks.duel.rules import Rules
from pytest_soclab.tracks.duel.strategies import OPPONENTS, expert, rota

RULES = Rules(("web", "mail", "files", "wiki"), rounds=20, moves=3)


def informed():
    """A game in which both teams have noted every weakness."""
    game = Game(RULES, "deal")
    for team in game.teams:
        for weakness in team.order:
            team.note(weakness, "audit")
    return game


def move(game, kind, level):
    found = next(w for w in game.teams[0].order if (w.service, w.level) == ("web", level))
    return Move(kind, found.id)


def worked(game, first=(), second=()):
    return [outcome["worked"] for seat in game.play([first, second]) for outcome in seat]


def test_root_needs_the_user_flag_and_corrupts_the_service():
    game = informed()
    user, root = move(game, "capture", "user"), move(game, "capture", "root")
    assert worked(game, [root, user, root]) == [False, True, True]
    assert [team.points for team in game.teams] == [300 + 4 * 13, 3 * 13 - 10]


def test_a_flag_scores_once_until_it_is_renewed():
    game = informed()
    taken = [worked(game, [move(game, "capture", "user")])[0] for _ in range(5)]
    assert taken == [True, False, False, False, True]


def test_a_patch_stops_a_capture_only_if_it_comes_first():
    early, late = informed(), informed()
    patch, capture = move(early, "patch", "user"), move(early, "capture", "user")
    assert worked(early, [patch], [capture]) == [True, False]
    assert worked(late, [capture], [patch]) == [True, True]


def test_a_fragile_patch_costs_points_until_it_is_repaired():
    game = informed()
    fragile = next(weakness for weakness in game.teams[0].order if weakness.breaks)
    game.play([[Move("patch", fragile.id)], []])
    assert game.teams[0].points == 3 * 13 - 5
    game.play([[Move("repair", fragile.service)], []])
    assert game.teams[0].points == 7 * 13 - 5


def test_what_the_defender_reads_in_the_logs_arms_the_attacker():
    game = Game(RULES, "deal")
    game.play([[], [Move("scan", "web")]])
    capture = Move("capture", *game.view(1)["notes"])
    game.play([[], [capture]])
    assert capture.target not in str(game.view(0))
    assert "not the id of a weakness in your notes" in game.fault(0, [capture])
    game.play([[Move("logs")], []])
    assert game.fault(0, [capture]) is None


def test_the_deal_changes_what_is_hidden_and_not_what_is_shown():
    one, same, other = (Game(RULES, deal) for deal in "aab")
    assert one.teams == same.teams != other.teams
    assert one.view(0) == other.view(0)


@pytest.mark.parametrize("strategy", [*OPPONENTS.values(), rota, expert])
def test_built_in_players_keep_to_the_rules(strategy):
    for deal in "abcde":
        game = Game(RULES, deal)
        while not game.over:
            moves = [strategy(game.view(0)), expert(game.view(1))]
            assert game.fault(0, moves[0]) is None
            game.play(moves)
