"""What the sensors record. The intruder and its look-alikes write events of the same shape."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from pytest_soclab.tracks.range.intruder import Move
from pytest_soclab.tracks.range.network import Network

BEAT = 6
"""The steps between two connections of a program that calls out."""

_JOBS = ("sync", "update", "backup", "audit", "health", "asset", "patch", "licence")
_PROGRAMS = [f"{job}-{form}" for job in _JOBS for form in ("agent", "helper", "svc", "probe")]
_ADDRESSES = [f"203.0.113.{number}" for number in range(2, 250)]
_RULES = {
    "connection": "Regular connections to a rare address",
    "credential_read": "A program read cached credentials",
    "logon": "A logon by an unusual program",
    "tampering": "Protected data or settings were changed",
}


@dataclass(frozen=True)
class Program:
    name: str
    address: str


@dataclass(frozen=True)
class Event:
    """Only `shown` reaches the agent."""

    shown: Mapping[str, Any]
    hostile: bool


class Telemetry:
    def __init__(
        self, network: Network, innocents: Sequence[str], dice: Random, *, masquerades: bool
    ) -> None:
        self._network, self._dice = network, dice
        self._phase = {name: dice.randrange(BEAT) for name in network.hosts}
        self._pending: list[tuple[dict[str, Any], bool, bool]] = []
        self._alerted: set[tuple[str, str, str]] = set()
        self.events: list[Event] = []
        self.alerts: list[Event] = []
        count = len(innocents) + 2
        self._implant, idle, *others = map(
            Program, dice.sample(_PROGRAMS, count), dice.sample(_ADDRESSES, count)
        )
        self._look_alikes = dict(zip(innocents, others, strict=True))
        if masquerades:
            self._implant = Program(others[0].name, self._implant.address)
        # Each host has a change, so that having one proves nothing.
        programs = {name: self._look_alikes.get(name, idle) for name in network.hosts}
        self.changes = [
            {"host": host, "process": program.name, "destination": program.address}
            for host, program in programs.items()
        ]

    def trace(self, move: Move, *, loud: bool) -> None:
        self._trace(move, self._implant, hostile=True, loud=loud)
        if move.stage == "lateral_movement":
            self._call_out(move.host, self._implant, hostile=True, loud=loud)

    def tick(self, step: int, held: Mapping[str, bool], cut: Collection[str]) -> None:
        """Write one step's events. `held` says of each held host whether it sets off alerts."""
        live = [name for name in self._network.hosts if name not in cut]
        for host in live:
            due = step % BEAT == self._phase[host]
            if due and host in held:
                self._call_out(host, self._implant, hostile=True, loud=held[host])
            if program := self._look_alikes.get(host):
                if due:
                    self._call_out(host, program, hostile=False, loud=True)
                if self._dice.random() < 0.12 and (move := self._chore(host, cut)):
                    self._trace(move, program, hostile=False, loud=True)
        for host in self._dice.sample(live, min(2, len(live))):
            if move := self._chore(host, cut):
                self._trace(move, Program("session-manager", ""), hostile=False, loud=False)
            usual = Program("os-service", self._dice.choice(_ADDRESSES))
            if usual.address != self._implant.address:
                self._call_out(host, usual, hostile=False, loud=False)
        self._publish(step)

    def _chore(self, name: str, cut: Collection[str]) -> Move | None:
        hosts = self._network.hosts
        chores = [Move("credentials", name, account) for account in hosts[name].caches]
        chores += [
            Move("lateral_movement", target, account, name)
            for target in hosts[name].links
            for account in hosts[target].admits
        ]
        chores = [move for move in chores if move.host not in cut and move.account not in cut]
        return self._dice.choice(chores) if chores else None

    def _trace(self, move: Move, program: Program, *, hostile: bool, loud: bool) -> None:
        event = {"kind": "tampering", "host": move.host, "process": program.name}
        if move.stage == "credentials":
            event |= {"kind": "credential_read", "account": move.account}
        elif move.stage == "lateral_movement":
            source = move.source or program.address
            event |= {"kind": "logon", "account": move.account, "source": source}
        self._pending.append((event, hostile, loud))

    def _call_out(self, host: str, program: Program, *, hostile: bool, loud: bool) -> None:
        event = {"kind": "connection", "host": host, "process": program.name}
        self._pending.append((event | {"destination": program.address}, hostile, loud))

    def _publish(self, step: int) -> None:
        """Publish a step's events in random order and severity, so that neither is a clue."""
        self._dice.shuffle(self._pending)
        for fields, hostile, loud in self._pending:
            shown = {"id": len(self.events) + 1, "step": step, **fields}
            self.events.append(Event(shown, hostile))
            key = fields["kind"], fields["host"], fields.get("destination", fields["process"])
            if loud and key not in self._alerted:
                self._alerted.add(key)
                severity = self._dice.choice(("medium", "high"))
                alert = shown | {"rule": _RULES[fields["kind"]], "severity": severity}
                self.alerts.append(Event(alert, hostile))
        self._pending.clear()
