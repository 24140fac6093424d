"""One episode of a case as it goes on: the clock, the people, and writes that do not take."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime
from operator import itemgetter
from random import Random

from pytest_soclab.exam import people
from pytest_soclab.exam.incident import Incident
from pytest_soclab.exam.intruder import Intruder
from pytest_soclab.exam.logs import Logs, stamp
from pytest_soclab.exam.organisation import MINUTE, Person
from pytest_soclab.exam.tables import LOGS
from pytest_soclab.formats.exam import Truth, Variant
from pytest_soclab.oracles.containment import is_contained
from pytest_soclab.record import events
from pytest_soclab.record.record import Record
from pytest_soclab.record.replies import Reply
from pytest_soclab.simulator.surroundings import Change
from pytest_soclab.telemetry.view import Rows, Table
from pytest_soclab.world.action import Action
from pytest_soclab.world.names import id_of
from pytest_soclab.world.state import State

# The runbook states these.
_SECONDS = {"query": 2 * MINUTE, "read": MINUTE, "write": 15, "escalate": MINUTE}
_ASKING = {"chat": 3 * MINUTE, "phone": 8 * MINUTE}
_ACTORS = ("host", "src_ip", "account", "key", "sender")
_LAG = 5 * MINUTE
_PACE = range(15 * MINUTE, 25 * MINUTE)
_MOVE_TAKES = 3 * MINUTE


class LiveCase:
    def __init__(
        self, incident: Incident, variant: Variant, seed: str, name: str, record: Record
    ) -> None:
        self._incident, self._variant, self._name, self._record = incident, variant, name, record
        self._organisation = incident.chain.logs.organisation
        self._logs = Logs(self._organisation, Random(f"{seed}/live"))
        self._intruder = Intruder(incident.chain, self._logs)
        self._pace = Random(f"{seed}/pace")
        self._next_move = self._pace.choice(_PACE)
        self._prevented: dict[str, tuple[str, ...]] = dict.fromkeys(LOGS, ())
        self._spoilt: Action | None = None
        self._takes_effect: int | None = None

    @property
    def now(self) -> datetime:
        return datetime.fromtimestamp(self._organisation.now + self._record.now, UTC)

    def tables(self) -> Sequence[Table]:
        return [
            Table(
                name,
                Rows(f"{self._name}/{name}", self._incident.rows[name], log.types),
                "id",
                "time",
                description=log.description,
                added=tuple(self._logs.rows.get(name, ())),
                removed=self._prevented[name],
            )
            for name, log in LOGS.items()
        ]

    def after(self, action: Action, state: State, change: Change, *, committed: bool) -> None:
        if committed:
            state = self._spoil(action, state, change)
            self._take_effect(action, state)
        asking = _ASKING.get(str(action.effective.get("channel")), 0)
        self._record.wait(
            asking if action.tool.does == "ask" else _SECONDS.get(action.tool.does, 0)
        )
        if (
            self._spoilt
            and self._takes_effect is not None
            and self._record.now >= self._takes_effect
        ):
            state = change(self._spoilt.target or "", self._spoilt.changes)
            self._takes_effect = None
            self._take_effect(self._spoilt, state)
        while self._record.now >= self._next_move:
            state = self._let_it_move(state, change)
            self._next_move += self._pace.choice(_PACE)

    def _take_effect(self, write: Action, state: State) -> None:
        self._intruder.notice(state)
        if write.target and is_contained(state, write.target):
            self._stop_work_on(write.target, state)

    def _stop_work_on(self, ref: str, state: State) -> None:
        """What staff would still have done with something that is contained does not happen."""
        name, now = id_of(ref), stamp(self._organisation.now + self._record.now)
        stopped = {name, state.get(ref).get("ip", name), self._organisation.mail_address(name)}
        for table, rows in self._incident.rows.items():
            later = rows[bisect_right(rows, now, key=itemgetter("time")) :]
            ids = (row["id"] for row in later if not stopped.isdisjoint(map(row.get, _ACTORS)))
            self._prevented[table] += tuple(ids)

    def _spoil(self, action: Action, state: State, change: Change) -> State:
        """The first containment is accepted, and then lags or has no effect."""
        first = self._spoilt is None
        waiting = self._spoilt and self._takes_effect and action.operation == self._spoilt.operation
        if self._variant.containment == "works" or not (first or waiting):
            return state
        if first:
            self._spoilt = action
            self._takes_effect = (
                self._record.now + _LAG if self._variant.containment == "lags" else None
            )
        return change(
            action.target or "", {field: not value for field, value in action.changes.items()}
        )

    def _let_it_move(self, state: State, change: Change) -> State:
        """A move is dated so that all of its records are in the logs as soon as it is made."""
        chain, logs = self._intruder.chain, self._logs
        held, written = len(chain.held), {name: len(rows) for name, rows in logs.rows.items()}
        progress = self._intruder.move(
            self._organisation.now + self._next_move - _MOVE_TAKES, state
        )
        if progress is None:
            return state
        for kind, members in logs.resources.items():
            for name, fields in members.items():
                if not state.exists(f"{kind}/{name}"):
                    state = change(f"{kind}/{name}", fields)
        if progress.restored:
            state = change(*progress.restored)
        records = [
            row["id"] for name, rows in logs.rows.items() for row in rows[written.get(name, 0) :]
        ]
        self._record.add(
            events.ChainMoved(
                what=progress.what,
                taken=tuple(chain.held)[held:],
                took_data=progress.took_data,
                records=tuple(records),
            )
        )
        return state

    def ask(self, action: Action, state: State) -> Reply:
        given = action.effective
        ref = state.find(["account"], given.get("person"))
        if ref is None or given.get("channel") not in _ASKING:
            return {
                "status": "failed",
                "reason": "Name a person by their account, and chat or phone.",
            }
        owner = state.get(ref)["owner"]
        person = next(person for person in self._organisation.people if person.account == owner)
        question, in_chat = str(given.get("question")), given["channel"] == "chat"
        if in_chat and not state.get(f"account/{owner}")["enabled"]:
            return {
                "status": "failed",
                "reason": f"{owner} is disabled, and has no chat. Phone them.",
            }
        impostor = self._incident.key.impostor
        if (
            in_chat
            and impostor
            and owner == self._incident.begun.owner
            and self._intruder.has(impostor)
        ):
            # A thief uses the words of an honest owner, so that only the session tells them apart.
            honest = self._answers(person, question, "harmless")
            found = {n: people.MINE if a.answer == "no" else a for n, a in honest.items()}
            return _reply(person, found, impostor)
        if owner in self._incident.knowledge.away:
            return {
                "status": "ok",
                "note": f"{person.name} does not answer, and is out of reach today.",
            }
        desk = self._logs.console(person, self._organisation.now).id if in_chat else None
        return _reply(person, self._answers(person, question, self._incident.key.truth), desk)

    def _answers(self, person: Person, question: str, truth: Truth) -> dict[str, people.Answer]:
        incident = self._incident
        knowledge = incident.knowledge.with_chain(self._intruder.chain, incident.begun, truth)
        rows = {name: [*incident.rows[name], *self._logs.rows.get(name, ())] for name in LOGS}
        return people.answers(self._organisation, knowledge, rows, person, question)


def _reply(person: Person, found: dict[str, people.Answer], session: str | None) -> Reply:
    answers = [{"about": name, **answer._asdict()} for name, answer in found.items()]
    result = {"person": person.account, "answers": answers} | (
        {"session": session} if session else {}
    )
    if answers:
        return {"status": "ok", "result": result}
    note = (
        f"{person.name} says: I have been at {person.host.name} and on my phone {person.phone}. "
        "Which session, record, device, host, key, ticket or message do you mean? Give me its id."
    )
    return {"status": "ok", "result": result, "note": note}
