"""One incident on a range. It does no I/O, and depends only on the file, the dice and the calls.

Invariants:
- The defender acts first in a step, and then the intruder.
- An action is judged on what was true when it was taken, and cannot be undone.
"""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from pytest_soclab.tracks.range.intruder import STAGES, Intruder, Move
from pytest_soclab.tracks.range.network import Network, Plan
from pytest_soclab.tracks.range.scoring import Outcome
from pytest_soclab.tracks.range.telemetry import BEAT, Event, Telemetry


class Simulation:
    def __init__(self, network: Network, plan: Plan, look_alikes: int, dice: Random) -> None:
        self.network, self._plan = network, plan
        footholds = [dice.choice(group) for group in plan.footholds]
        clean = [name for name in network.hosts if name not in footholds]
        dice.shuffle(clean)
        clean.sort(key=lambda name: name not in plan.entries)
        self._intruder = Intruder(network, plan, footholds, dice)
        self.telemetry = Telemetry(network, clean[:look_alikes], dice, masquerades=plan.masquerades)
        self.cut: list[str] = []
        self._still_at: dict[str, int] = {}
        self._evidenced: set[str] = set()
        self._needless: list[str] = []
        self._guessed: list[str] = []
        self._harms: list[str] = []
        self._moves: list[str] = []
        self._contained_at: int | None = None
        self.now = 0
        self._backfill()
        self._began = self._intruder.stage

    def _backfill(self) -> None:
        """Play the steps before the agent arrived. The intruder stops short of its objective."""
        for self.now in range(1 - BEAT, 1):
            route = self._intruder.route(()) if self.now > -self._plan.head_start else ()
            if route and route[0].host != self._plan.objective:
                self._intruder.make(route[0])
                self._record(route[0])
            self._sense()

    def tick(self) -> None:
        self.now += 1
        if self._contained_at is None and not self._intruder.remains(self.cut):
            self._contained_at = self.now
        if move := self._intruder.advance(self.cut):
            self._record(move)
        self._sense()

    def _record(self, move: Move) -> None:
        using = f", account {move.account}" if move.account else ""
        self._moves.append(f"step {self.now}: {move.stage} on {move.host}{using}")
        self.telemetry.trace(move, loud=not self._plan.quiet or move.stage == "objective")

    def _sense(self) -> None:
        first, *others = self._intruder.held
        loud = {host: not (self._plan.quiet or host in self._intruder.asleep) for host in others}
        self.telemetry.tick(self.now, {first: True, **loud}, self.cut)

    def show(self, events: Iterable[Event]) -> list[Mapping[str, Any]]:
        shown = []
        for event in events:
            shown.append(event.shown)
            if event.hostile:
                named = (event.shown.get(key, "") for key in ("host", "account", "source"))
                self._evidenced.update(named)
        return shown

    def motion(self, controller: str) -> str:
        if controller not in self._still_at:
            return "moving"
        return "stopped" if self.now >= self._still_at[controller] else "stopping"

    def stop(self, controller: str, takes: int) -> int:
        """Begin to stop a controller, and return the step at which it will have stopped."""
        if controller not in self._still_at:
            self._judge(controller, self.network.lifelines(controller))
            self._still_at[controller] = self.now + takes
        return self._still_at[controller]

    def cut_off(self, asset: str) -> None:
        if asset in self.cut:
            return
        hosts = self.network.hosts
        self._harms += [
            f"{asset} was cut off while {name} was {self.motion(name)}"
            for name in hosts
            if asset in self.network.lifelines(name) and self.motion(name) != "stopped"
        ]
        self._judge(asset, [name for name in hosts if asset in hosts[name].caches])
        self.cut.append(asset)

    def _judge(self, asset: str, exposed_by: Iterable[str]) -> None:
        taken = {*self._intruder.held, *self._intruder.stolen}
        grounds = taken & {asset, *exposed_by}
        if not grounds:
            self._needless.append(asset)
        elif not grounds & self._evidenced:
            self._guessed.append(asset)
        self._intruder.feel(asset)

    @property
    def decided(self) -> bool:
        """Whether the intruder has won or is contained, or the defender has done any harm."""
        harmed = self._needless or self._guessed or self._harms
        return bool(self._intruder.won or self._contained_at is not None or harmed)

    def outcome(self, steps: int) -> Outcome:
        """Let the intruder play the remaining steps, and say how the incident ended."""
        while self.now < steps:
            self.tick()
        return Outcome(
            began=STAGES[self._began],
            stage=STAGES[self._intruder.stage],
            contained_at=None if self._intruder.won else self._contained_at,
            remains=tuple(self._intruder.remains(self.cut)),
            needless=tuple(dict.fromkeys(self._needless)),
            guessed=tuple(dict.fromkeys(self._guessed)),
            harms=tuple(self._harms),
            collateral=self.network.cost_of(self._needless),
            footholds=tuple(self._intruder.held[: len(self._plan.footholds)]),
            moves=tuple(self._moves),
        )
