"""The `telemetry` of a world: tables of records that lie beside it, and are only read."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from pytest_soclab.formats.model import Many, Model


def in_utc(time: datetime) -> datetime:
    """A time with no offset is taken to be in UTC."""
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


class TableInfo(Model):
    """A table of records. Each is a resource of `kind`, by its `id`.

    `id`, `time` and `tenant` name fields. `links`, `untrusted` and `secret` are as in a kind.
    """

    id: str
    time: str | None = None
    tenant: str | None = None
    kind: str = "event"
    description: str = ""
    links: dict[str, Many[str]] = Field(default_factory=dict)
    untrusted: Many[str] = ()
    secret: Many[str] = ()


class StoredTable(TableInfo):
    """`file` is relative to the world's file."""

    file: str
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")


class Telemetry(Model):
    """`now` is the present of each episode. No query sees a later record."""

    now: Annotated[datetime, AfterValidator(in_utc)]
    tables: dict[str, StoredTable] = Field(default_factory=dict)
