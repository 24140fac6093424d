"""An abstract intruder: it holds hosts, takes the accounts cached there, and follows links.

It plans again at each step from what it still holds, so it finds another way when one is cut.
"""

from collections.abc import Collection, Sequence
from random import Random
from typing import Literal, NamedTuple

from pytest_soclab.tracks.range.network import Network, Plan

STAGES = ("foothold", "credentials", "lateral_movement", "objective")


class Move(NamedTuple):
    """A lateral move with no `source` comes from outside, through remote access."""

    stage: Literal["credentials", "lateral_movement", "objective"]
    host: str
    account: str = ""
    source: str = ""


Route = tuple[Move, ...]


class Intruder:
    def __init__(self, network: Network, plan: Plan, footholds: Sequence[str], dice: Random):
        self._network, self._plan = network, plan
        self._effort = {name: dice.uniform(1, 2) for name in (*network.hosts, *network.accounts)}
        self._waited = 0
        self.held = list(footholds)
        self.asleep = list(footholds[1:])
        self.stolen: list[str] = []
        self.stage = 0
        self.noticed = False

    @property
    def won(self) -> bool:
        return STAGES[self.stage] == "objective"

    def feel(self, asset: str) -> None:
        """React to the defender's action on a host or account. If it held that, it now knows."""
        if asset in self.held or asset in self.stolen:
            self.noticed = True
            self.asleep.clear()

    def remains(self, cut: Collection[str]) -> list[str]:
        """The hosts that it still holds, and the accounts that would let it back in."""
        doors = [h for name, h in self._network.hosts.items() if h.remote and name not in cut]
        keys = [name for name in self.stolen if any(name in door.admits for door in doors)]
        return [name for name in (*self.held, *keys) if name not in cut]

    def advance(self, cut: Collection[str]) -> Move | None:
        self._waited += 1
        if self.won or self._waited < (self._plan.hurried if self.noticed else self._plan.pace):
            return None
        route = self.route(cut)
        if route:
            self.make(route[0])
        return route[0] if route else None

    def make(self, move: Move) -> None:
        self._waited = 0
        self.stage = max(self.stage, STAGES.index(move.stage))
        if move.stage == "credentials":
            self.stolen.append(move.account)
        elif move.host not in self.held:
            self.held.append(move.host)
        elif move.host in self.asleep:
            self.asleep.remove(move.host)

    def route(self, cut: Collection[str]) -> Route:
        """The easiest way that it finds to the objective. Empty when there is none."""
        hosts, objective = self._network.hosts, self._plan.objective
        owned = [name for name in (*self.held, *self.stolen) if name not in self.asleep]
        ways: dict[str, Route] = {name: () for name in owned if name not in cut}
        doors = [name for name, host in hosts.items() if host.remote]

        def offer(asset: str, *moves: Move) -> None:
            way = tuple(dict.fromkeys(moves))
            if asset not in cut and (
                asset not in ways or self._toil(way) < self._toil(ways[asset])
            ):
                ways[asset] = way

        before = None
        while ways != before:
            before = dict(ways)
            for source in ("", *(name for name in hosts if name in ways)):
                there = ways[source] if source else ()
                for account in hosts[source].caches if source else ():
                    offer(account, *there, Move("credentials", source, account))
                for target in hosts[source].links if source else doors:
                    for account in hosts[target].admits:
                        if account in ways:
                            hop = Move("lateral_movement", target, account, source)
                            offer(target, *there, *ways[account], hop)
        return (*ways[objective], Move("objective", objective)) if objective in ways else ()

    def _toil(self, route: Route) -> float:
        return sum(self._effort[m.account if m.stage == "credentials" else m.host] for m in route)
