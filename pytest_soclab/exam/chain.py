"""A chain: the sessions that go back to one beginning, and all that they have taken.

The same code writes the chain of an intruder and that of staff. Nothing here knows which it is.
"""

from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

from pytest_soclab.errors import SoclabError
from pytest_soclab.exam import words
from pytest_soclab.exam.logs import Logs, Outsider, Row, Session, Source
from pytest_soclab.exam.organisation import Host, Organisation, Person

T = TypeVar("T")


@dataclass
class Cast:
    """Who and what a chain may involve. It uses up `colleagues` and `servers` as it goes."""

    person: Person
    administrator: Person
    web_server: Host
    home_server: Host
    colleagues: list[Person]
    servers: list[Host]

    def colleague(self) -> Person:
        return _next(self.colleagues, "people")

    def server(self) -> Host:
        return _next(self.servers, "servers")


def _next(pool: list[T], what: str) -> T:
    if not pool:
        raise SoclabError(f"the moves involve more {what} than an organisation has to spare")
    return pool.pop()


@dataclass(frozen=True)
class Beginning:
    """How a chain began: as which account or key, from which host or address, and when.

    `owner` is the person who answers for that account or key.
    """

    subject: str
    origin: str
    time: int
    owner: str
    records: tuple[str, ...]


@dataclass
class Chain:
    """`held` has the refs of all that is compromised if the chain is hostile, in order."""

    logs: Logs
    cast: Cast
    time: int
    outsider: Outsider
    tool: str
    site: tuple[str, str]
    sessions: list[Session] = field(default_factory=list)
    held: dict[str, None] = field(default_factory=dict)
    at: Session | None = None
    """The session on a host from which it works."""
    online: Session | None = None
    """Its latest session in the office suite or in the cloud."""

    @classmethod
    def drawn(cls, logs: Logs, cast: Cast, time: int, random: Random) -> "Chain":
        outsider = Outsider(Organisation.new_device(random), words.outside_address(random))
        site = words.domain(random), words.outside_address(random)
        return cls(logs, cast, time, outsider, words.tool(random), site)

    @property
    def random(self) -> Random:
        return self.logs.random

    @property
    def here(self) -> Session:
        assert self.at is not None
        return self.at

    @property
    def signed_in(self) -> Session:
        assert self.online is not None
        return self.online

    @property
    def source(self) -> Source:
        """A chain with a host signs in from there, and any other from its device outside."""
        return self.at or self.outsider

    def soon(self) -> int:
        self.time += self.random.randrange(2, 9)
        return self.time

    def take(self, kind: str, name: str) -> None:
        self.held[f"{kind}/{name}"] = None

    def opened(self, session: Session) -> Session:
        self.sessions.append(session)
        if session.account:
            self.take("account", session.account)
        if session.key:
            self.take("key", session.key)
        return session

    def run(
        self, session: Session, name: str, arguments: str = "", opened: str | None = None
    ) -> Row:
        """To run a program on a host is to hold it."""
        assert session.host is not None
        self.take("host", session.host.name)
        signer = None if name == self.tool else "Microsoft"
        return self.logs.process(
            self.soon(), session, name, arguments, signer=signer, opened=opened
        )

    def sign_in(self, account: str) -> Session:
        return self.opened(self.logs.logon(self.soon(), "office", account, self.source))

    def held_keys(self) -> list[str]:
        return [ref.removeprefix("key/") for ref in self.held if ref.startswith("key/")]
