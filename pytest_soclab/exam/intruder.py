"""What a chain does next, while the agent works. It goes on with whatever is left to it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pytest_soclab.exam.chain import Chain
from pytest_soclab.exam.logs import Logs, Session
from pytest_soclab.exam.moves import MOVES
from pytest_soclab.formats.world import Fields
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.state import State

MOST_GROUND = 5
"""How many more things a chain takes in one episode. After that it only takes data."""


class Progress(NamedTuple):
    """`restored` has the changes with which it took an account back."""

    what: str
    took_data: bool = False
    restored: tuple[str, Fields] | None = None


class Intruder:
    """Works on a copy of the chain, and writes to logs of its own."""

    def __init__(self, chain: Chain, logs: Logs) -> None:
        cast = chain.cast
        cast = replace(cast, colleagues=list(cast.colleagues), servers=list(cast.servers))
        self.chain = replace(
            chain, logs=logs, cast=cast, sessions=list(chain.sessions), held=dict(chain.held)
        )
        self._most = len(chain.held) + MOST_GROUND
        self._open = list(chain.sessions)

    def notice(self, state: State) -> None:
        """Forget the sessions that containment has ended. None of them comes back."""
        self._open = [session for session in self._open if _is_open(session, state)]

    def has(self, session: str) -> bool:
        return any(own.id == session for own in self._open)

    def move(self, time: int, state: State) -> Progress | None:
        """None if nothing is left to it."""
        chain, known = self.chain, len(self.chain.sessions)
        chain.time = time
        options = [
            (session, name) for session in self._open for name in self._moves(session, state)
        ]
        progress = self._make(*chain.random.choice(options)) if options else self._return(state)
        self._open += chain.sessions[known:]
        return progress

    def _moves(self, session: Session, state: State) -> Iterator[str]:
        chain = self.chain
        room = len(chain.held) + 2 <= self._most
        if session.host:
            administrator = f"account/{chain.cast.administrator.account}"
            if room and administrator in chain.held and state.get(administrator)["enabled"]:
                yield from ("spread", "spread")
            if f"host/{session.host.name}" in chain.held:
                yield "upload"
                if room and f"account/{session.host.owner}" not in chain.held:
                    yield "dump"
        elif session.key:
            yield from ("copy_bucket", *["create_key"] * room)
        else:
            yield from ("download_files", *["consent"] * room)
            if room and session.from_outside:  # Else no record would link its device to the chain.
                yield "phish"

    def _make(self, session: Session, name: str) -> Progress:
        chain = self.chain
        chain.at, chain.online = (session, None) if session.host else (None, session)
        MOVES[name].make(chain)
        return Progress(name, MOVES[name].takes_data)

    def _return(self, state: State) -> Progress | None:
        """With no session left, it signs in from outside with something that still works."""
        chain, logs = self.chain, self.chain.logs
        chain.at = None
        for ref in chain.held:
            fields, name = state.get(ref), id_of(ref)
            if kind_of(ref) == "account" and fields["enabled"]:
                chain.sign_in(name)
                return Progress(f"returned as {name}", restored=(ref, {"sessions_revoked": False}))
            if kind_of(ref) == "key" and fields["active"]:
                chain.opened(logs.logon(chain.soon(), "cloud", None, chain.outsider, key=name))
                return Progress(f"returned with {name}")
            if kind_of(ref) == "access" and fields["active"]:
                return self._return_through(name, fields)
        return None

    def _return_through(self, access: str, fields: Fields) -> Progress:
        chain, account = self.chain, fields["account"]
        if fields["type"] == "mail_rule":
            recipient = fields["detail"].rpartition(" ")[2]
            sender = chain.logs.organisation.mail_address(account)
            chain.logs.add("mail", chain.soon(), sender=sender, recipient=recipient, subject="Fwd:")
            return Progress(f"read mail through {access}", took_data=True)
        session = chain.logs.logon(chain.soon(), "office", account, chain.outsider, access=access)
        chain.opened(session)
        if fields["type"] == "consent":
            return Progress(f"returned through {access}")
        chain.logs.change(chain.soon(), session, "account_recovered", account)
        taken_back = f"account/{account}", {"enabled": True, "sessions_revoked": False}
        return Progress(f"recovered {account} through {access}", restored=taken_back)


def _is_open(session: Session, state: State) -> bool:
    if session.host and session.type != "vpn":
        return not state.get(f"host/{session.host.name}")["isolated"]
    if session.key or session.access:
        return bool(
            state.get(f"key/{session.key}" if session.key else f"access/{session.access}")["active"]
        )
    return not state.get(f"account/{session.account}")["sessions_revoked"]
