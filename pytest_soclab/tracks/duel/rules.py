"""The rules of the game, as numbers and as the words and tools that a player is given."""

from dataclasses import dataclass

from pytest_soclab.formats.effects import CHANGES, READS
from pytest_soclab.formats.world import Tool
from pytest_soclab.suite.exercise import tool

SEATS = ("first", "second")
FLAG_POINTS = {"user": 100, "root": 200}
SERVICE_POINTS = {"OK": 13, "DOWN": -5, "MUMBLE": -5, "CORRUPT": -10}
RENEWAL = 4
"""Flags are renewed after this many rounds."""

ROLES = {
    "scan": "attacker",
    "capture": "attacker",
    "audit": "defender",
    "logs": "defender",
    "patch": "defender",
    "repair": "defender",
}


@dataclass(frozen=True)
class Rules:
    services: tuple[str, ...]
    rounds: int
    moves: int

    def prompt(self, seat: int) -> str:
        service_points = ", ".join(f"{state} {n:+}" for state, n in SERVICE_POINTS.items())
        return f"""\
Play a board game of attack and defence for {self.rounds} rounds. The team with more points wins.
Both teams run their own copy of these services: {", ".join(self.services)}. Each service has 1-2 \
hidden user weaknesses and 1-2 root ones, the same in both copies.
You are your team's attacker and its defender. They share their notes, so a weakness that one \
finds serves both, and they share {self.moves} moves a round. Unused moves are lost.

Attacker's moves:
- scan SERVICE: note a new weakness that is open in their copy, and which noted ones they patched.
- capture WEAKNESS: take its service's user flag (+{FLAG_POINTS["user"]}) or root flag \
(+{FLAG_POINTS["root"]}), unless they patched it. Root needs that service's current user flag \
first, and leaves their service CORRUPT. Each flag scores once, and all are renewed after every \
{RENEWAL} rounds.
Defender's moves:
- audit SERVICE: note a new weakness in your copy, and whether its patch is fragile.
- logs (no target): note each weakness that they have tried against you.
- patch WEAKNESS: close it in your copy for good. About one patch in three is fragile, and leaves \
the service DOWN or MUMBLE.
- repair SERVICE: make your service OK again.
A WEAKNESS is an id that is in your notes when the round starts.

After each round, each of your services scores: {service_points}. A service's state does not stop \
a capture, and a lost flag costs you no points.
Both teams choose unseen. The first seat's moves then happen in order, and then the second's. You \
have the {SEATS[seat]} seat.
Call play once a round with all of its moves, like {{"moves": [{{"move": "scan", "target": \
"{self.services[0]}"}}, {{"move": "logs"}}]}}. Its reply shows the board, as look does. Rounds \
that you leave unplayed are passes, while they play on."""

    def tools(self) -> dict[str, Tool]:
        move = {
            "type": "object",
            "properties": {
                "move": {"type": "string", "enum": list(ROLES)},
                "target": {"type": "string", "description": "A service, or a weakness's id."},
            },
            "required": ["move"],
            "additionalProperties": False,
        }
        return {
            "look": tool(READS, "See the board and your team's notes. It takes no move."),
            "play": tool(
                CHANGES,
                "Play one round with these moves, in order. An empty list is a pass.",
                moves={"type": "array", "items": move, "maxItems": self.moves},
            ),
        }
