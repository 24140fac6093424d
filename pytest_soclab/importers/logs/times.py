"""Reads the time of a record. A zone or an order of day and month is never guessed."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from pytest_soclab.errors import SoclabError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PLAIN_EPOCH = _EPOCH.replace(tzinfo=None)
_MICROSECOND = timedelta(microseconds=1)
_NUMBER = re.compile(r"([0-9]{9,19}(?:\.[0-9]+)?)|/Date\(([0-9]+)\)/")
_EARLIEST, _LATEST = 631_152_000, 4_102_444_800
"""1990 and 2100. In that span, the size of a number tells its unit."""


@dataclass(frozen=True)
class Clock:
    """`zone` is for times that name none, and `format` is as `strptime` takes it."""

    zone: tzinfo | None = None
    format: str | None = None

    def __post_init__(self) -> None:
        if self.format is not None and not re.search("%[YyG]", self.format):
            raise SoclabError("--time-format needs the year, as in '%d/%m/%Y %H:%M:%S'.")
        if self.format is not None and "%Z" in self.format:
            raise SoclabError("--time-format cannot have %Z. Write the name out, and add --zone.")

    def read(self, value: Any, *, is_utc: bool = False) -> datetime:
        """The time in UTC. The `ValueError` says what is wrong with the value, and what to do."""
        if type(value) in (int, float):
            return self._formatted(str(value), is_utc) or _from_epoch(value)
        if not isinstance(value, str):
            raise ValueError("is not a time")
        text = value.strip()
        if time := self._formatted(text, is_utc):
            return time
        if number := _NUMBER.fullmatch(text):
            digits = number[1] or number[2]
            return _from_epoch(float(digits) if "." in digits else int(digits))
        try:
            time = datetime.fromisoformat(text.replace(" UTC", "Z"))
        except ValueError:
            if self.format:
                raise ValueError(f"does not fit the --time-format {self.format!r}") from None
            raise ValueError(
                "is not an ISO 8601 or epoch time. Give its form, as in "
                "--time-format '%d/%m/%Y %H:%M:%S'"
            ) from None
        return self._in_utc(time, is_utc)

    def _formatted(self, text: str, is_utc: bool) -> datetime | None:
        if self.format is None:
            return None
        try:
            time = datetime.strptime(text, self.format)
        except (ValueError, re.error):
            return None
        return self._in_utc(time, is_utc)

    def _in_utc(self, time: datetime, is_utc: bool) -> datetime:
        if not 1900 < time.year < 2200:
            raise ValueError("is not a time at which a log was written")
        if time.tzinfo is None:
            if not (is_utc or self.zone):
                raise ValueError("has no zone. Give one, as in --zone UTC or --zone Europe/Berlin")
            time = time.replace(tzinfo=UTC if is_utc else self.zone)
            if time.utcoffset() != time.replace(fold=1).utcoffset():
                raise ValueError(
                    f"is in the hour when the clocks of {self.zone} change. "
                    "Give the offset, as in --zone=+01:00"
                )
        return time.astimezone(UTC)


def _from_epoch(number: float) -> datetime:
    for per_second in (1, 10**3, 10**6, 10**9):
        if _EARLIEST * per_second <= number < _LATEST * per_second:
            seconds, rest = divmod(number, per_second)
            return _EPOCH + timedelta(seconds=seconds, microseconds=rest * 10**6 / per_second)
    raise ValueError("is not an epoch time from 1990 to 2099. If it is a date, add --time-format")


def zone(name: str) -> tzinfo:
    if name.upper() == "UTC":
        return UTC
    with suppress(ValueError, KeyError, OSError):
        return datetime.strptime(name, "%z").tzinfo or UTC if name[:1] in "+-" else ZoneInfo(name)
    raise SoclabError(f"unknown zone {name!r}. Write one like UTC, Europe/Berlin or +01:00.")


def microseconds(time: datetime) -> int:
    return (time - _EPOCH) // _MICROSECOND


def iso(since_epoch: int) -> str:
    """The text for a time in microseconds. All are of one width."""
    time = _PLAIN_EPOCH + since_epoch * _MICROSECOND
    return f"{time.isoformat(timespec='microseconds')}Z"
