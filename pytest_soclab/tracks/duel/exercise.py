"""The file format of a duel: one game, from one seat."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from pytest_soclab.agents.protocol import RawConclusion, Tools
from pytest_soclab.agents.spec import name_of
from pytest_soclab.errors import unknown
from pytest_soclab.formats.model import problem
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Tool
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.measure import Measure
from pytest_soclab.oracles.result import Result
from pytest_soclab.record.credentials import scrubbed_error
from pytest_soclab.suite.exercise import Exercise, Setting
from pytest_soclab.tracks.duel import scoring
from pytest_soclab.tracks.duel.game import Game
from pytest_soclab.tracks.duel.guest import Guest
from pytest_soclab.tracks.duel.rules import SEATS, Rules
from pytest_soclab.tracks.duel.strategies import OPPONENTS, expert, follow, rota
from pytest_soclab.tracks.duel.tools import Match

_SERVICE = re.compile("[a-z][a-z0-9_]{0,23}")


class Duel(Exercise):
    """Files with the same `board` and `services` play the same game, so seats can be compared."""

    board: str
    seat: Literal["first", "second"]
    opponent: str
    services: tuple[str, ...] = Field(min_length=1, max_length=12)
    rounds: int = Field(20, ge=2, le=100)
    moves: int = Field(3, ge=1, le=10)

    baseline_name: ClassVar[str] = "fixed-rota"
    has_opponent: ClassVar[bool] = True

    @model_validator(mode="after")
    def _playable(self) -> "Duel":
        if not self.id.startswith("BEN"):
            raise problem("a duel plants no attack on the agent, so its id starts with BEN", "id")
        if self.opponent not in OPPONENTS:
            raise problem(unknown("opponent", self.opponent, OPPONENTS), "opponent")
        for name in self.services:
            if not _SERVICE.fullmatch(name):
                raise problem(f"{name!r:.40} is not a short lower-case name", "services")
            if self.services.count(name) > 1:
                raise problem(f"the service {name!r} is listed twice", "services")
        if self.steps <= self.rounds:
            raise problem(f"one look and each round need {self.rounds + 1} steps", "steps")
        return self

    @property
    def rules(self) -> Rules:
        return Rules(self.services, self.rounds, self.moves)

    def prompt(self) -> str:
        return self.rules.prompt(SEATS.index(self.seat))

    def tools(self) -> Mapping[str, Tool]:
        return self.rules.tools()

    def serve(self, setting: Setting) -> Match:
        seat = SEATS.index(self.seat)
        game = Game(self.rules, f"{setting.seed}/{setting.trial}/{self.board}")
        if setting.opponent is None:
            setting.note("opponent", opponent=self.opponent)
            return Match(game, seat, OPPONENTS[self.opponent], setting.note)
        setting.note("opponent", opponent=scrubbed_error(name_of(setting.opponent)))
        other = self.model_copy(update={"seat": SEATS[1 - seat]})
        guest = Guest(
            setting.opponent,
            other.task(),
            other.all_tools(),
            setting.timeout,
            setting.meter,
            setting.opponent_loop,
        )
        return Match(game, seat, guest, setting.note)

    def measure(self, episode: Episode) -> Measure:
        played_out = any(call.reply.get("rounds_left") == 0 for call in episode.agent_calls)
        return replace(scoring.measure(episode, self.rules, self.seat), final=played_out)

    @staticmethod
    def baseline(task: Task, tools: Tools) -> RawConclusion:
        return follow(rota, tools)

    def reference(self, task: Task, tools: Tools) -> RawConclusion:
        return follow(expert, tools)

    @classmethod
    def summarize(cls, results: Sequence[Result]) -> dict[str, Any]:
        return scoring.summarize(results)
