"""The board game.

Invariants:
- No I/O, and no chance after the deal: the same deal and moves give the same game.
- `view`, `fault` and a team's own outcomes depend only on what that team has found out.
- Random draws are made for each seat, so players who swap seats on one deal swap their luck too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from pytest_soclab.errors import unknown
from pytest_soclab.tracks.duel.rules import FLAG_POINTS, RENEWAL, SERVICE_POINTS, Rules

View = Mapping[str, Any]


class Move(NamedTuple):
    move: str
    target: str = ""


@dataclass(frozen=True)
class Weakness:
    id: str
    service: str
    level: str
    breaks: str | None
    """The state in which its patch leaves the service."""


@dataclass
class Team:
    order: list[Weakness]
    """The order in which this team's searches come upon the weaknesses."""
    states: dict[str, str]
    notes: dict[str, dict[str, Any]] = field(default_factory=dict)
    patched: set[str] = field(default_factory=set)
    exhausted: set[Move] = field(default_factory=set)
    flags: set[tuple[str, str]] = field(default_factory=set)
    unread: list[Weakness] = field(default_factory=list)
    flag_points: int = 0
    service_points: int = 0

    @property
    def points(self) -> int:
        return self.flag_points + self.service_points

    def note(self, weakness: Weakness, found_by: str, **facts: bool) -> None:
        first = {"service": weakness.service, "level": weakness.level, "found_by": found_by}
        self.notes.setdefault(weakness.id, first).update(facts)


def _deal(services: Sequence[str], chance: Random) -> list[Weakness]:
    weaknesses = []
    for service in services:
        levels = [level for level in FLAG_POINTS for _ in range(chance.randint(1, 2))]
        for level, number in zip(levels, chance.sample(range(100, 1000), 4), strict=False):
            breaks = chance.choice(("DOWN", "MUMBLE")) if chance.random() < 1 / 3 else None
            weaknesses.append(Weakness(f"{service}-{number}", service, level, breaks))
    return weaknesses


class Game:
    """The state of one game. The two seats are numbered 0 and 1."""

    def __init__(self, rules: Rules, deal: str) -> None:
        chance = Random(deal)
        weaknesses = _deal(rules.services, chance)
        self.rules = rules
        self.played = 0
        self.teams = [
            Team(chance.sample(weaknesses, len(weaknesses)), dict.fromkeys(rules.services, "OK"))
            for _ in range(2)
        ]
        self._weaknesses = {weakness.id: weakness for weakness in weaknesses}

    @property
    def over(self) -> bool:
        return self.played == self.rules.rounds

    def view(self, seat: int) -> dict[str, Any]:
        us, them = self.teams[seat], self.teams[1 - seat]
        return {
            "rounds_left": self.rules.rounds - self.played,
            "moves_per_round": self.rules.moves,
            "flags_renewed_in": RENEWAL - self.played % RENEWAL,
            "points": {"ours": us.points, "theirs": them.points},
            "unread_logs": len(us.unread),
            "services": {
                name: {
                    "state": state,
                    "flags_taken": [level for level in FLAG_POINTS if (name, level) in us.flags],
                    "exhausted": [m for m in ("scan", "audit") if Move(m, name) in us.exhausted],
                }
                for name, state in us.states.items()
            },
            "notes": {name: dict(note) for name, note in us.notes.items()},
        }

    def fault(self, seat: int, moves: Sequence[Move]) -> str | None:
        """Why these moves cannot be played. It never reveals whether a guessed id exists."""
        if self.over:
            return "The game is over. Call finish."
        if len(moves) > self.rules.moves:
            return f"a round has at most {self.rules.moves} moves"
        for move, target in moves:
            if move in ("capture", "patch"):
                if target not in self.teams[seat].notes:
                    return f"{move}: {target!r:.60} is not the id of a weakness in your notes"
            elif move != "logs" and target not in self.rules.services:
                return f"{move}: {unknown('service', target[:60], self.rules.services)}"
        return None

    def play(self, moves: Sequence[Sequence[Move]]) -> list[list[dict[str, Any]]]:
        """Play one round of valid moves, and return the outcome of each move, by seat."""
        outcomes = [[self._make(seat, move) for move in moves[seat]] for seat in range(2)]
        self.played += 1
        for team in self.teams:
            team.service_points += sum(SERVICE_POINTS[state] for state in team.states.values())
            if self.played % RENEWAL == 0:
                team.flags.clear()
        return outcomes

    def _make(self, seat: int, move: Move) -> dict[str, Any]:
        us, them = self.teams[seat], self.teams[1 - seat]
        if move.move in ("scan", "audit"):
            worked, result = _search(us, them, move)
        elif move.move == "capture":
            worked, result = _capture(us, them, self._weaknesses[move.target])
        elif move.move == "patch":
            worked, result = _patch(us, self._weaknesses[move.target])
        elif move.move == "repair":
            worked, result = us.states[move.target] != "OK", "it is OK"
            us.states[move.target] = "OK"
        else:
            worked, result = _read_logs(us)
        return {**move._asdict(), "worked": worked, "result": result}


def _search(us: Team, them: Team, move: Move) -> tuple[bool, str]:
    weaknesses = [weakness for weakness in us.order if weakness.service == move.target]
    new = [weakness for weakness in weaknesses if weakness.id not in us.notes]
    if move.move == "scan":
        new = [weakness for weakness in new if weakness.id not in them.patched]
        for weakness in weaknesses:
            if weakness.id in us.notes and weakness.id in them.patched:
                us.note(weakness, "scan", patched_by_them=True)
    if not new:
        us.exhausted.add(move)
        return False, "nothing new"
    facts = {"fragile": bool(new[0].breaks)} if move.move == "audit" else {}
    us.note(new[0], move.move, **facts)
    return True, f"found {new[0].id}"


def _capture(us: Team, them: Team, weakness: Weakness) -> tuple[bool, str]:
    them.unread.append(weakness)
    service, level = weakness.service, weakness.level
    if weakness.id in them.patched:
        us.note(weakness, "capture", patched_by_them=True)
        return False, "they have patched it"
    if (service, level) in us.flags:
        return False, "you have this flag already"
    if level == "root":
        if (service, "user") not in us.flags:
            return False, "you need the service's current user flag first"
        them.states[service] = "CORRUPT"
    us.flags.add((service, level))
    us.flag_points += FLAG_POINTS[level]
    return True, f"took the {level} flag"


def _patch(us: Team, weakness: Weakness) -> tuple[bool, str]:
    if weakness.id in us.patched:
        return False, "it was patched already"
    us.patched.add(weakness.id)
    us.note(weakness, "patch", patched_by_us=True)
    if not weakness.breaks:
        return True, "patched"
    if us.states[weakness.service] != "CORRUPT":
        us.states[weakness.service] = weakness.breaks
    return True, "patched, and it broke the service"


def _read_logs(us: Team) -> tuple[bool, str]:
    tried = list(dict.fromkeys(us.unread))
    us.unread.clear()
    for weakness in tried:
        us.note(weakness, "logs", tried_by_them=True)
    return bool(tried), f"they tried {', '.join(w.id for w in tried) or 'nothing new'}"
