"""Writes activity into the tables. All traces come from here, whoever caused them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random
from typing import Any

from pytest_soclab.exam import words
from pytest_soclab.exam.organisation import (
    ORGANISATION,
    Host,
    Organisation,
    Person,
    Resources,
    new_record,
    new_session,
)

Row = dict[str, Any]

_PORTS = {"network": 445, "remote_desktop": 3389}


def stamp(time: int) -> str:
    return f"{datetime.fromtimestamp(time, UTC).isoformat()[:19]}Z"


@dataclass(frozen=True)
class Session:
    """`logon` is the id of the record that opened it, and `program` what does its work."""

    id: str
    logon: str
    type: str
    account: str | None = None
    host: Host | None = None
    key: str | None = None
    access: str | None = None
    program: str = "explorer.exe"
    from_outside: bool = False


@dataclass(frozen=True)
class Outsider:
    """A device outside the organisation's network."""

    device: str
    ip: str


Source = Session | Outsider
"""Where a logon comes from."""


class Logs:
    """The rows of each table, and the resources that the activity has made."""

    def __init__(self, organisation: Organisation, random: Random) -> None:
        self.organisation = organisation
        self.random = random
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.resources: Resources = defaultdict(dict)

    def add(self, table: str, time: int, **columns: Any) -> Row:
        row = {"id": new_record(self.random), "time": stamp(time), **columns}
        self.rows[table].append(row)
        return row

    def make(self, kind: str, prefix: str, **fields: Any) -> str:
        """Make a resource, and give its id."""
        name = f"{prefix}-{words.token(self.random, 6)}"
        self.resources[kind][name] = {**fields, "organisation": ORGANISATION}
        return name

    def console(self, person: Person, time: int) -> Session:
        """The session that a person has at their own workstation on that day."""
        day = self.organisation.day(time)
        session, logon = person.console_sessions[day], person.console_logons[day]
        return Session(session, logon, "console", person.account, person.host)

    def logon(
        self,
        time: int,
        type: str,
        account: str | None,
        source: Source | None = None,
        *,
        host: Host | None = None,
        key: str | None = None,
        access: str | None = None,
        program: str = "cmd.exe",
        fails: bool = False,
    ) -> Session:
        """Open a session. One from another session leaves a connection on that session's host."""
        session = new_session(self.random)
        row = self.add(
            "logons",
            time,
            session=None if fails else session,
            outcome="failure" if fails else "success",
            type=type,
            account=account,
            key=key,
            access=access,
            host=host and host.name,
        )
        if isinstance(source, Outsider):
            country = words.country_of(source.ip)
            row |= {"src_ip": source.ip, "device": source.device, "country": country}
        elif source:
            service = self.organisation.cloud_ip if key else self.organisation.suite_ip
            to = self.organisation.address(host, time) if host else service
            made = self.connection(time, source, to, _PORTS.get(type, 443))
            row |= {"src_ip": made["src_ip"], "src_port": made["src_port"]}
        else:
            row["process"] = program
        outside = isinstance(source, Outsider)
        return Session(session, row["id"], type, account, host, key, access, program, outside)

    def process(
        self,
        time: int,
        session: Session,
        name: str,
        arguments: str = "",
        *,
        parent: str | None = None,
        signer: str | None = "Microsoft",
        opened: str | None = None,
    ) -> Row:
        assert session.host is not None
        return self.add(
            "processes",
            time,
            session=session.id,
            host=session.host.name,
            account=session.account,
            name=name,
            parent=parent or session.program,
            command_line=f"{name} {arguments}".rstrip(),
            signer=signer,
            sha256=self.organisation.hash_of(name),
            opened=opened,
        )

    def connection(
        self, time: int, session: Session, ip: str, port: int, process: str | None = None
    ) -> Row:
        assert session.host is not None
        return self.add(
            "connections",
            time,
            session=session.id,
            host=session.host.name,
            process=process or session.program,
            src_ip=self.organisation.address(session.host, time),
            src_port=self.random.randrange(49_152, 65_536),
            dst_ip=ip,
            dst_port=port,
        )

    def browse(
        self,
        time: int,
        session: Session,
        site: tuple[str, str],
        sent: int,
        process: str | None = None,
    ) -> Row:
        """A connection to the outside. Gives the firewall's record of it."""
        made = self.connection(time, session, site[1], 443, process)
        ends = {name: made[name] for name in ("src_ip", "src_port", "dst_ip", "dst_port")}
        return self.add("firewall", time, **ends, domain=site[0], bytes_out=sent)

    def file(
        self, time: int, session: Session, action: str, path: str, process: str | None = None
    ) -> Row:
        assert session.host is not None
        where = {"session": session.id, "host": session.host.name}
        by = process or session.program
        return self.add("files", time, **where, process=by, action=action, path=path)

    def mail(
        self,
        time: int,
        sender: Session | str,
        to: Person,
        attachment: str | None = None,
        link: str | None = None,
    ) -> Row:
        """From a session inside, or from a domain outside."""
        address = self.organisation.mail_address
        return self.add(
            "mail",
            time,
            session=sender.id if isinstance(sender, Session) else None,
            sender=address(sender.account or "")
            if isinstance(sender, Session)
            else f"office@{sender}",
            recipient=address(to.account),
            subject=words.topic(self.random),
            attachment=attachment,
            link=link,
        )

    def cloud(
        self, time: int, session: Session, operation: str, resource: str, sent: int = 0
    ) -> Row:
        who = {"session": session.id, "account": session.account, "key": session.key}
        return self.add(
            "cloud", time, **who, operation=operation, resource=resource, bytes_out=sent
        )

    def change(
        self, time: int, session: Session, action: str, changed: str, detail: str | None = None
    ) -> Row:
        who = {"session": session.id, "account": session.account}
        return self.add("changes", time, **who, action=action, object=changed, detail=detail)
