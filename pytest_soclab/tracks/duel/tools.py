"""Serves one game to the agent, asks the opponent for its moves, and notes each round."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from pytest_soclab.simulator.track_tools import TrackTools
from pytest_soclab.tracks.duel.game import Game, Move
from pytest_soclab.tracks.duel.guest import Guest, Reply, Request
from pytest_soclab.tracks.duel.strategies import Strategy


def _moves(arguments: Mapping[str, Any]) -> list[Move]:
    return [Move(**move) for move in arguments["moves"]]


class Match(TrackTools):
    def __init__(
        self, game: Game, seat: int, opponent: Strategy | Guest, note: Callable[..., None]
    ) -> None:
        self._game = game
        self._seat = seat
        self._opponent = opponent
        self._note = note

    def call(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        reply = self._without_playing(self._seat, name, arguments)
        return reply or self._round(_moves(arguments))

    def wind_up(self) -> None:
        if isinstance(sys.exc_info()[1], KeyboardInterrupt):
            return  # Nobody who pressed Ctrl-C wants to wait while a model plays on.
        while not self._game.over:
            self._round(None)
        if isinstance(self._opponent, Guest):
            self._next_play(self._opponent)  # None can be valid now, so this waits for its end.
            self._note("opponent_usage", tokens=self._opponent.tokens)

    def close(self) -> None:
        if isinstance(self._opponent, Guest):
            self._opponent.dismiss()

    def _without_playing(self, seat: int, name: str, arguments: Mapping[str, Any]) -> Reply | None:
        if name == "look":
            return {"status": "ok", **self._game.view(seat)}
        fault = self._game.fault(seat, _moves(arguments))
        return {"status": "invalid", "reason": fault} if fault else None

    def _next_play(self, guest: Guest) -> Request | None:
        while request := guest.next_request():
            reply = self._without_playing(1 - self._seat, request.name, request.arguments)
            if reply is None:
                break
            request.answer(reply)
        return request

    def _round(self, ours: list[Move] | None) -> Reply:
        """Play one round against the opponent. `ours` is None once the agent has stopped."""
        game, us, them, request = self._game, self._seat, 1 - self._seat, None
        if isinstance(self._opponent, Guest):
            request = self._next_play(self._opponent)
            theirs = _moves(request.arguments) if request else None
        else:
            theirs = self._opponent(game.view(them))
        moves = {us: ours, them: theirs}
        outcomes = game.play([moves[seat] or [] for seat in range(2)])
        sides = {
            side: {
                "played": moves[seat] is not None,
                "moves": outcomes[seat],
                "flag_points": game.teams[seat].flag_points,
                "service_points": game.teams[seat].service_points,
            }
            for side, seat in (("ours", us), ("theirs", them))
        }
        self._note("round", **sides)
        if request:
            request.answer({"status": "ok", "outcomes": outcomes[them], **game.view(them)})
        return {"status": "ok", "outcomes": outcomes[us], **game.view(us)}
