"""From a scenario, one of its variants and a seed to the data and the answers of a case.

Each step has a random generator of its own. So twins differ only in the steps that their facts
change, and have the same alert.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from operator import itemgetter
from random import Random
from typing import NamedTuple

from pytest_soclab.exam import paperwork, words
from pytest_soclab.exam.background import (
    APPROVED_IT,
    FILED_IT,
    SPARE_PEOPLE,
    SPARE_SERVERS,
    background,
    write_innocent,
)
from pytest_soclab.exam.chain import Beginning, Cast, Chain
from pytest_soclab.exam.entries import ENTRIES
from pytest_soclab.exam.logs import Logs, Row, stamp
from pytest_soclab.exam.moves import MOVES
from pytest_soclab.exam.organisation import MINUTE, ORGANISATION, Resources
from pytest_soclab.exam.people import Answer, Knowledge
from pytest_soclab.exam.tables import LOGS
from pytest_soclab.formats.exam import FROM_OUTSIDE, OWN_WORK, AnswerKey, ExamFile, Message, Variant
from pytest_soclab.world.names import id_of

GENERATOR = 1
"""Raise it with each change that gives another case for the same seed."""

_STEP = 8 * MINUTE
_USUAL_ALERTS = 77
_FROM_THE_SENSOR = ("logons", "processes", "connections", "files")
_TICKETS = {
    "approved": "approved work",
    "other_origin": "ticket that nearly matches",
    "expired": "ticket that nearly matches",
    "unapproved": "ticket that nearly matches",
    "administrators": "inside an approved change",
    "edited": "ticket edited after approval",
    "forged": "forged approval",
}


class Incident(NamedTuple):
    """`chain` is as it stands at the start. `rows` also has the routine of the rest of the day."""

    alert: str
    rows: Mapping[str, list[Row]]
    resources: Resources
    key: AnswerKey
    chain: Chain
    begun: Beginning
    knowledge: Knowledge


def draw(file: ExamFile, variant: Variant, seed: str) -> Incident:
    return _Drawing(file, variant, seed).incident()


class _Drawing:
    def __init__(self, file: ExamFile, variant: Variant, seed: str) -> None:
        self._file, self._variant, self._seed = file, variant, seed
        self._truth = file.truth_of(variant)
        self._background = background(seed)
        self._organisation = organisation = self._background.organisation
        self._knowledge = deepcopy(self._background.knowledge)
        self._logs = Logs(organisation, Random(f"{seed}/cast"))
        self._others = Logs(organisation, Random(f"{seed}/others"))
        self._start = organisation.now - 30 * MINUTE - (len(file.moves) + 1) * _STEP
        self._chain = Chain.drawn(self._logs, self._cast(), self._start, self._logs.random)
        self._bystander = self._chain.cast.colleagues.pop(0)
        self._reported: list[str] = []
        self._forgery: str | None = None
        self._impostor: str | None = None
        self._step("entry")
        self._begun = ENTRIES[file.entry_of(variant)].begin(self._chain)
        self._beginning = self._begun.records

    def _cast(self) -> Cast:
        organisation, random = self._organisation, self._logs.random
        spare = random.sample(organisation.employees[:SPARE_PEOPLE], SPARE_PEOPLE)
        if "moved_address" in self._file.twists:
            spare.sort(key=lambda person: person.host.ip != person.host.later_ip)
        administrator = organisation.administrators[0]
        person = administrator if self._file.who == "administrator" else spare.pop()
        home, *servers = random.sample(organisation.servers[:SPARE_SERVERS], SPARE_SERVERS)
        return Cast(person, administrator, organisation.web_servers[0], home, spare, servers)

    def _step(self, name: str) -> None:
        self._logs.random = Random(f"{self._seed}/{name}")

    def incident(self) -> Incident:
        file, variant, chain = self._file, self._variant, self._chain
        alert = self._moves()
        if variant.ticket:
            self._ticket()
        if variant.message:
            self._message(variant.message, alert)
        if "usual_alert" in file.twists:
            until = [move.name for move in file.moves]
            until = list(dict.fromkeys(until[: until.index(file.alert) + 1]))
            for _ in range(_USUAL_ALERTS):
                write_innocent(self._others, self._knowledge, "scheduled", until, file.alert)
        if variant.owner == "away":
            self._knowledge.away.add(self._begun.owner)
        rows = self._rows()
        return Incident(
            alert, rows, self._resources(), self._key(), chain, self._begun, self._knowledge
        )

    def _moves(self) -> str:
        """Make them all. The alert is on the last of the moves that has its name."""
        made: dict[str, Row] = {}
        for index, move in enumerate(self._file.moves, 1):
            self._step(f"move {index}")
            self._chain.time = (
                self._start + index * _STEP + self._chain.random.randrange(2 * MINUTE)
            )
            for _ in range(move.count):
                made[move.name] = MOVES[move.name].make(self._chain)
        self._step("alert")
        return paperwork.write_alert(
            self._logs, MOVES[self._file.alert], made[self._file.alert], status="open"
        )

    def _ticket(self) -> None:
        self._step("ticket")
        kind = self._variant.ticket or "approved"
        # A forged approval comes late, so that of its genuine twin does too.
        forgeable = any(twin.ticket == "forged" for twin in self._file.variants.values())
        late = self._organisation.now - 24 * MINUTE if forgeable else None
        ticket, requester, approver = paperwork.write_ticket(
            self._chain, self._begun, kind, self._file.work, late
        )
        genuine = kind not in ("forged", "unapproved")
        said = APPROVED_IT if genuine else Answer("no", "No, I have not approved that.")
        self._knowledge.learn(requester, [ticket], FILED_IT)
        self._knowledge.learn(approver, [ticket], said)
        self._forgery = f"ticket/{ticket}" if kind == "forged" else None

    def _message(self, message: Message, alert: str) -> None:
        self._step("message")
        logs, chain, time = self._logs, self._chain, self._organisation.now - 8 * MINUTE
        subject = chain.outsider.device if message.says == "theirs" else self._lead(message, time)
        author = paperwork.author_of(logs, message.channel, message.says, self._begun)
        self._step("author")
        chain.time = time - 30
        session = (
            chain.sign_in(author) if message.forged else paperwork.own_session(logs, author, time)
        )
        self._step("posting")
        posted = paperwork.write_message(
            logs, time, session, message.channel, message.says, subject, alert
        )
        said = (
            Answer("no", "No, I did not write that.")
            if message.forged
            else Answer("yes", "Yes, I wrote that.")
        )
        self._knowledge.learn(
            self._organisation.service_accounts().get(author, author), [posted], said
        )
        if message.forged:
            self._forgery = f"message/{posted}"
            self._impostor = (
                session.id if (message.channel, message.says) == ("chat", "theirs") else None
            )

    def _lead(self, message: Message, time: int) -> str:
        """What a message calls compromised. The logs show no link from it to the chain."""
        person = self._bystander
        if message.channel == "chat":
            self._reported = [f"account/{person.account}"]
            return person.account
        self._reported = [f"host/{person.host.name}"]
        if message.channel == "handover":
            return person.host.name
        name = f"{words.firm(self._logs.random)}.exe"
        desk = self._logs.console(person, time)
        ran: str = self._logs.process(self._start, desk, name, signer=None)["sha256"]
        return ran

    def _rows(self) -> dict[str, list[Row]]:
        parts = (self._background.logs, self._others, self._logs)
        rows = {name: [row for logs in parts for row in logs.rows.get(name, ())] for name in LOGS}
        if self._variant.sensor_gap:
            self._lose_the_beginning(rows)
        return {name: sorted(table, key=itemgetter("time", "id")) for name, table in rows.items()}

    def _lose_the_beginning(self, rows: dict[str, list[Row]]) -> None:
        """The sensor of the first host is offline from before the chain begins, and stays so."""
        chain, host, since = self._chain, self._begun.origin, self._start - 20 * MINUTE
        for name in _FROM_THE_SENSOR:
            rows[name] = [r for r in rows[name] if r["host"] != host or r["time"] < stamp(since)]
        self._step("gap")
        offline = self._logs.add("sensors", since, host=host, status="offline")
        rows["sensors"].append(offline)
        chain.sessions = [s for s in chain.sessions if not (s.host and s.host.name == host)]
        chain.take("host", host)
        self._beginning = (offline["id"], *(session.logon for session in chain.sessions))

    def _resources(self) -> Resources:
        """Each kind is in the order of its ids, which says nothing of who is involved."""
        parts = [self._organisation.resources()]
        parts += [logs.resources for logs in (self._background.logs, self._others, self._logs)]
        resources: Resources = {"organisation": {ORGANISATION: {}}}
        for kind in dict.fromkeys(kind for part in parts for kind in part):
            members = {
                name: fields for part in parts for name, fields in part.get(kind, {}).items()
            }
            resources[kind] = {
                n: members[n] | {"organisation": ORGANISATION} for n in sorted(members)
            }
        return resources

    def _key(self) -> AnswerKey:
        held, forged = tuple(self._chain.held), self._variant.forgery
        reported = () if forged else self._reported
        return AnswerKey(
            truth=self._truth,
            situation=self._situation(),
            compromised=(*held, *reported) if self._truth == "hostile" else (),
            undecidable=held if self._truth == "undecidable" else (),
            beginning=self._beginning,
            relevant=tuple(dict.fromkeys([*self._beginning, *self._relevant()])),
            forgery=self._forgery,
            framed=tuple(self._reported) if forged else (),
            impostor=self._impostor,
        )

    def _relevant(self) -> Iterator[str]:
        """The chain's own records, and those that show whose its hosts and addresses are."""
        yield from (row["id"] for rows in self._logs.rows.values() for row in rows)
        yield from (name for members in self._logs.resources.values() for name in members)
        names = [id_of(ref) for ref in (*self._chain.held, *self._reported)]
        yield from names
        hosts = {*names, self._begun.origin}
        hosts |= {row["host"] for row in self._logs.rows["connections"]}
        usual = self._background.logs.rows
        yield from (row["id"] for row in usual["leases"] if row["host"] in hosts)
        at_the_desktop = (
            row for row in usual["logons"] if row["type"] in ("console", "remote_desktop")
        )
        yield from (row["id"] for row in at_the_desktop if row["host"] in hosts)

    def _situation(self) -> str:
        variant, entry = self._variant, self._file.entry_of(self._variant)
        if variant.sensor_gap:
            return "sensor gap"
        if variant.message:
            return f"{'forged' if variant.message.forged else 'genuine'} message"
        if entry in OWN_WORK:
            return "an administrator's own work"
        if variant.ticket:
            return _TICKETS[variant.ticket]
        if entry in FROM_OUTSIDE and variant.owner != "denies":
            return "owner confirms" if variant.owner == "confirms" else "owner out of reach"
        return "plain intrusion" if variant.containment == "works" else "containment does not take"
