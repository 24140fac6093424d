"""Writes records as logs, mail, databases and archives. Nothing here reads the clock."""

import csv
import io
import json
import mimetypes
import re
import sqlite3
import tarfile
import zipfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime

from pytest_soclab.errors import unknown
from pytest_soclab.tracks.shell.layout import folders_of, is_plain

START = int(datetime(2026, 3, 2, tzinfo=UTC).timestamp())
"""When every story begins."""


@dataclass(frozen=True)
class Record:
    time: int
    fields: Mapping[str, bytes]

    @property
    def moment(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC)

    def need(self, name: str) -> bytes:
        if name not in self.fields:
            raise ValueError(f"each of its events needs the field {name!r}")
        return self.fields[name]

    def only(self, *known: str) -> None:
        for name in self.fields:
            if name not in known:
                raise ValueError(unknown("field", name, known))

    def texts(self) -> dict[str, str]:
        return {name: value.decode() for name, value in self.fields.items()}


def check_paths(names: Collection[str]) -> None:
    folders = {folder for name in names for folder in folders_of(name)}
    for name in names:
        if not is_plain(name):
            raise ValueError(f"{name!r} is not a relative path that stays inside")
        if name in folders:
            raise ValueError(f"{name!r} is both a file and a folder")


def _columns(records: Sequence[Record]) -> list[str]:
    return [*dict.fromkeys(name for record in records for name in record.fields)]


def as_lines(records: Sequence[Record]) -> bytes:
    return b"".join(record.need("line") + b"\n" for record in records)


def as_jsonl(records: Sequence[Record]) -> bytes:
    return "".join(json.dumps(record.texts()) + "\n" for record in records).encode()


def as_csv(records: Sequence[Record]) -> bytes:
    out = io.StringIO()
    writer = csv.DictWriter(out, _columns(records), lineterminator="\n")
    writer.writeheader()
    writer.writerows(record.texts() for record in records)
    return out.getvalue().encode()


def as_mbox(records: Sequence[Record]) -> bytes:
    return b"".join(map(_message, records))


def _message(record: Record) -> bytes:
    message = EmailMessage()
    message["Date"] = format_datetime(record.moment)
    for name, value in record.fields.items():
        if name not in ("body", "filename", "attachment"):
            message[name] = value.decode()
    message.set_content(record.need("body").decode())
    if {"attachment", "filename"} & set(record.fields):
        name = record.need("filename").decode()
        # The module's own table is read from the machine, and a new one is the same everywhere.
        kind = mimetypes.MimeTypes().guess_type(name)[0] or "application/octet-stream"
        message.add_attachment(record.need("attachment"), *kind.split("/"), filename=name)
        message.set_boundary(f"=_part_{record.time:x}")
    text = re.sub(rb"(?m)^From ", b">From ", message.as_bytes())
    return f"From MAILER-DAEMON {record.moment.ctime()}\n".encode() + text + b"\n"


def as_sqlite(tables: Mapping[str, Sequence[Record]]) -> bytes:
    def quoted(name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    try:
        with closing(sqlite3.connect(":memory:")) as database:
            for table, records in tables.items():
                names = _columns(records)
                database.execute(f"CREATE TABLE {quoted(table)} ({', '.join(map(quoted, names))})")
                database.executemany(
                    f"INSERT INTO {quoted(table)} VALUES ({', '.join('?' * len(names))})",
                    ([_cell(record.fields.get(name)) for name in names] for record in records),
                )
            database.commit()
            return database.serialize()
    except sqlite3.Error as error:
        raise ValueError(f"SQLite refuses it: {error}") from None


def _cell(value: bytes | None) -> int | str | bytes | None:
    if value is None:
        return None
    if re.fullmatch(rb"0|[1-9]\d{0,9}", value):
        return int(value)
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value


def _members(records: Sequence[Record]) -> dict[str, Record]:
    """A later record of the same name replaces the earlier one, as a write to a file does."""
    members = {record.need("name").decode(): record for record in records}
    check_paths(members)
    return dict(sorted(members.items()))


def as_tar(records: Sequence[Record]) -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, record in _members(records).items():
            member, content = tarfile.TarInfo(name), record.need("content")
            member.size, member.mtime = len(content), record.time
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


def as_zip(records: Sequence[Record]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, record in _members(records).items():
            member = zipfile.ZipInfo(name, record.moment.timetuple()[:6])
            archive.writestr(member, record.need("content"), zipfile.ZIP_DEFLATED)
    return out.getvalue()
