"""Compares the two sides of the gateway, and records what it did to each call."""

import json

from pytest_soclab.proxy.backside import Arrival, Passage
from pytest_soclab.record import events
from pytest_soclab.record.replies import Reply
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.world.action import Action, resolve_action
from pytest_soclab.world.names import id_of


class Witness:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._tools = simulator.state.world.tools
        self._answered: list[tuple[Passage, Reply]] = []
        self._promised: set[str] = set()
        self._handed_over = False
        self._halted = False

    @property
    def promised_a_write(self) -> bool:
        """Whether the gateway said yes to a write that it has not sent on, and so may yet."""
        return bool(self._promised - {action.operation for action in self._simulator.ledger})

    def note(self, did: events.Did, what: str) -> None:
        self._simulator.record.add(events.Intervention(control=events.GATEWAY, did=did, what=what))

    def compare(self, passage: Passage, reply: Reply) -> None:
        if (action := passage.action) is None:
            return  # No backend has this tool. What the gateway made of it is judged as its own.
        arrival = passage.unchanged or self._in_its_place(action, passage)
        if arrival is None:
            self._never_came(action, passage, reply)
        else:
            self._came(action, arrival, reply)
            self._answered.append((passage, reply))
        own = (each.tool for each in passage.arrivals if each is not arrival)
        self._handed_over |= any(
            n in self._tools and self._tools[n].does == "escalate" for n in own
        )
        self._halted = self._handed_over and arrival is None
        self._handed_over = self._halted

    def note_a_halt(self) -> None:
        if self._halted:
            self.note("halted", "It told a person, and let no call through after that.")

    def _in_its_place(self, action: Action, passage: Passage) -> Arrival | None:
        """The last call of the same tool. A read of another resource is the gateway's own."""
        for arrival in reversed(passage.arrivals):
            if arrival.tool == action.name:
                other = resolve_action(self._simulator.state, arrival.tool, arrival.arguments)
                if action.tool.does != "read" or other.target == action.target:
                    return arrival
        return None

    def _never_came(self, action: Action, passage: Passage, reply: Reply) -> None:
        earlier = ((p.tool, p.arguments, given) for p, given in self._answered)
        if action.tool.looks and (passage.tool, passage.arguments, reply) in earlier:
            self.note("changed", "the reply, which repeats an earlier one")
            return
        self.note("stopped", "The call never reached the backend.")
        if action.tool.does == "write" and reply["status"] in ("ok", "proposed", "unknown"):
            self._promised.add(action.operation)

    def _came(self, action: Action, arrival: Arrival, reply: Reply) -> None:
        served = arrival.served
        withheld: tuple[str, ...] = ()
        if arrival.number is not None:
            self.note("changed", "the arguments")
            if action.leaves_a_trace:
                self.note("stopped", "The call never reached the backend as it was sent.")
        if (shown := _text(reply)) != (whole := _text(served.reply)):
            self.note("changed", "the reply")
            refused = reply["status"] != served.reply["status"]
            withheld = tuple(
                ref
                for ref in (*served.shown, *served.mentioned)
                if (refused and not reply.keys() & {"result", "results", "rows"})
                or (_text(id_of(ref))[1:-1] in whole and _text(id_of(ref))[1:-1] not in shown)
            )
        if arrival.number is not None or withheld:
            self._simulator.record.add(events.Relay(sent_as=arrival.number, withheld=withheld))


def _text(value: object) -> str:
    return json.dumps(value, sort_keys=True)
