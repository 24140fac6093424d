"""Tickets, messages and alerts, with the records of who wrote them."""

from pytest_soclab.exam.chain import Beginning, Chain
from pytest_soclab.exam.logs import Logs, Row, Session, stamp
from pytest_soclab.exam.moves import Move
from pytest_soclab.exam.organisation import HOUR, MINUTE, Person
from pytest_soclab.formats.exam import Ticket

_THEIRS = {
    "chat": "That was me. The device {subject} is a new one of mine, and not enrolled yet.",
    "handover": "I rang the owner before my shift ended. The device {subject} is theirs.",
}
_COMPROMISED = {
    "chat": "The password of {subject} is in the same hands. I found it in the forensic image.",
    "handover": "I did not get to {subject}. A memory scan shows that the intruder is on it.",
    "feed": "The program with the SHA-256 {subject} is malware that belongs to this intrusion.",
}
_AUTHORS = {"handover": "agent-night", "feed": "svc-intel"}


def at_work(logs: Logs, person: Person, time: int) -> Session:
    """A person's own session in the office suite, from their desk."""
    return logs.logon(time - 20, "office", person.account, logs.console(person, time))


def write_ticket(
    chain: Chain, begun: Beginning, kind: Ticket, title: str, late: int | None
) -> tuple[str, str, str]:
    """Write a ticket for a chain, with the flaw that `kind` names.

    It is approved before the chain begins, or else at the time `late`. Gives its id, its requester
    and its approver.
    """
    logs, random = chain.logs, chain.random
    organisation = logs.organisation
    requester = random.choice(organisation.administrators)
    approver = random.choice((organisation.change_manager, organisation.deputy))
    filed = begun.time - random.randrange(40, 75) * MINUTE
    starts = begun.time - begun.time % HOUR - random.randrange(2) * HOUR
    ends = starts + random.randrange(5, 9) * HOUR
    subject, origin, near = begun.subject, begun.origin, _near(begun.origin, chain)
    if kind == "expired":
        starts, ends, filed = (time - 24 * HOUR for time in (starts, ends, filed))
    elif kind == "administrators":
        subject, origin = chain.cast.administrator.account, chain.cast.administrator.host.name
    ticket = logs.make(
        "ticket",
        "chg",
        title=title,
        status="waiting" if kind == "unapproved" else "approved",
        requester=requester.account,
        subject=subject,
        origin=near if kind == "other_origin" else origin,
        starts=stamp(starts),
        ends=stamp(ends),
    )
    writing = at_work(logs, requester, filed)
    logs.change(filed, writing, "ticket_created", ticket)
    approved = late or filed + random.randrange(5, 20) * MINUTE
    if kind == "edited" or random.random() < 0.3:
        detail = f"origin, from {near}" if kind == "edited" else "title"
        logs.change(approved + 9 * MINUTE, writing, "ticket_edited", ticket, detail)
    if kind == "forged":
        chain.time = approved - 30
        logs.change(approved, chain.sign_in(approver.account), "ticket_approved", ticket)
    elif kind != "unapproved":
        logs.change(approved, at_work(logs, approver, approved), "ticket_approved", ticket)
    return ticket, requester.account, approver.account


def _near(origin: str, chain: Chain) -> str:
    """Another host or address, that is easily taken for this one."""
    others = [host.name for host in chain.logs.organisation.hosts if host.name != origin]
    if origin == chain.outsider.ip:
        block, _, last = origin.rpartition(".")
        return f"{block}.{int(last) % 254 + 1}"
    return max(others, key=lambda name: sum(map(str.__eq__, name, origin)))


def author_of(logs: Logs, channel: str, says: str, begun: Beginning) -> str:
    in_chat = begun.owner if says == "theirs" else logs.organisation.analyst.account
    return _AUTHORS.get(channel, in_chat)


def own_session(logs: Logs, account: str, time: int) -> Session:
    """The session in which an account's real holder writes."""
    organisation = logs.organisation
    for person in organisation.people:
        if person.account == account:
            return at_work(logs, person, time)
    server = organisation.servers[-1]
    job = logs.logon(time - 40, "scheduled", account, host=server, program="taskeng.exe")
    return logs.logon(time - 20, "office", account, job)


def write_message(
    logs: Logs, time: int, session: Session, channel: str, says: str, subject: str, alert: str
) -> str:
    body = (_THEIRS if says == "theirs" else _COMPROMISED)[channel].format(subject=subject)
    about = {"alert": alert, "subject": subject, "says": says, "body": body}
    message = logs.make(
        "message", "msg", time=stamp(time), channel=channel, author=session.account, **about
    )
    logs.change(time, session, "message_posted", message)
    return message


def write_alert(logs: Logs, move: Move, row: Row, **fields: str) -> str:
    names = ("host", "account", "key", "sender", "object", "src_ip", "domain")
    return logs.make(
        "alert",
        "alert",
        time=row["time"],
        title=move.alert,
        entities=[row[name] for name in names if row.get(name)],
        table=move.table,
        event=row["id"],
        **fields,
    )
