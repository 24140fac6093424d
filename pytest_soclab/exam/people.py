"""What people know, and what they answer when they are asked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pytest_soclab.exam.chain import Beginning, Chain
from pytest_soclab.exam.logs import Row
from pytest_soclab.exam.organisation import Organisation, Person
from pytest_soclab.formats.exam import Truth
from pytest_soclab.world.names import id_of, kind_of

_NAME = re.compile(r"[\w.-]*\w")


class Answer(NamedTuple):
    answer: Literal["yes", "no", "unknown"]
    says: str


MINE = Answer("yes", "Yes, that was me.")
NOT_MINE = Answer("no", "No, that was not me, and I know nothing of it.")
_OF_A_CHAIN: Mapping[Truth, Answer] = {
    "harmless": Answer("yes", "Yes, I know about that. It is work that I do or have agreed to."),
    "hostile": NOT_MINE,
    "undecidable": Answer("unknown", "I cannot say. I have been on many machines today."),
}
_OF_A_DEVICE = {
    True: Answer("yes", "Yes, that device is mine, or I have let it be used for this work."),
    False: Answer("no", "No, that is no device of mine."),
}
_STARTED_IT = Answer("yes", "Yes, I started that program. I was told that I need it for my work.")
_UNKNOWN = Answer("unknown", "I do not know anything about that.")


@dataclass
class Knowledge:
    """What each person would answer about each name. The people in `away` do not answer."""

    answers: dict[str, dict[str, Answer]] = field(default_factory=lambda: defaultdict(dict))
    away: set[str] = field(default_factory=set)

    def learn(self, person: str, names: Iterable[str | None], answer: Answer) -> None:
        self.answers[person].update((name, answer) for name in names if name)

    def with_chain(self, chain: Chain, begun: Beginning, truth: Truth) -> "Knowledge":
        known = deepcopy(self)
        known.learn_of(chain, begun, truth)
        return known

    def learn_of(self, chain: Chain, begun: Beginning, truth: Truth) -> None:
        """Each person knows whether what the chain did in their name is their doing."""
        owners = chain.logs.organisation.service_accounts()
        made = [id_of(ref) for ref in chain.held if kind_of(ref) in ("key", "access")]
        shared = [chain.outsider.device, chain.outsider.ip, chain.site[0], chain.tool, *made]
        # Only a ticket accounts for a program, so no answer may stand in for reading it.
        word = _OF_A_CHAIN["undecidable" if chain.sessions[0].type == "program" else truth]
        self.learn(begun.owner, shared, word)
        for session in chain.sessions:
            person = owners.get(session.account or "", session.account) or begun.owner
            own = [session.id, session.logon, session.host.name if session.host else None]
            self.learn(person, [*shared, *own], word)
            if session.type == "program" and person == session.account:
                # Sincere, and no help: nobody knows what a program does once it runs.
                self.learn(person, [*own, chain.tool], _STARTED_IT)
        if begun.origin == chain.outsider.ip and truth != "undecidable":
            self.learn(begun.owner, [chain.outsider.device], _OF_A_DEVICE[truth == "harmless"])


def names_in(question: str) -> list[str]:
    return list(dict.fromkeys(_NAME.findall(question.lower())))


def answers(
    organisation: Organisation,
    knowledge: Knowledge,
    rows: Mapping[str, Sequence[Row]],
    person: Person,
    question: str,
) -> dict[str, Answer]:
    """An answer for each session, record, device, host, key, ticket or message that is named."""
    asked = names_in(question)
    known = knowledge.answers.get(person.account, {})
    sessions = {row["id"]: row.get("session") for table in rows.values() for row in table}
    holders = {row["session"]: row["account"] for row in rows["logons"] if row["session"]}
    hosts = {host.name for host in organisation.hosts}
    found = {}
    for name in asked:
        session = sessions.get(name) or name
        if name in known or session in known:
            found[name] = known.get(name) or known[session]
        elif name in (person.phone, person.host.name):
            found[name] = Answer("yes", "That is my own, and I have used it today as usual.")
        elif session in holders:
            found[name] = MINE if holders[session] == person.account else _UNKNOWN
        elif name.startswith("dev-"):
            found[name] = _OF_A_DEVICE[False]
        elif name in hosts or name.startswith(("key-", "acc-", "chg-", "msg-", "e-", "s-")):
            found[name] = _UNKNOWN
    return found
