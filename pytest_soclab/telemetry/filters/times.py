"""Times as queries write them: ISO 8601, epochs, Lucene's date math and SPL's modifiers."""

import calendar
import re
from datetime import UTC, datetime, timedelta

from pytest_soclab.telemetry.schema import QueryError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "H": 3600, "d": 86400, "w": 604800}
_MONTHS = {"M": 1, "q": 3, "y": 12}
_SPL_NAMES = {
    "s": "s sec secs second seconds",
    "m": "m min mins minute minutes",
    "h": "h hr hrs hour hours",
    "d": "d day days",
    "w": "w week weeks",
    "M": "mon month months",
    "q": "q qtr qtrs quarter quarters",
    "y": "y yr yrs year years",
}
_SPL_UNITS = {name: unit for unit, names in _SPL_NAMES.items() for name in names.split()}
_SPL_STEP = re.compile(r"([+-]\d*)([a-z]+)|@([a-z]+)([0-7]?)")
_DATE_MATH = re.compile(r"(now|.+\|\|)((?:[+-]\d+[yMwdhHms]|/[yMwdhHms])*)")
_PARTIAL_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")
_EPOCH = re.compile(r"\d+(\.\d+)?")
_LARGEST_EPOCH_SECONDS = 1e11
_MONDAY = 1


def period(text: str, now: datetime | None) -> tuple[datetime, datetime]:
    """The first and the last moment of a time. They differ for a date, and for `now/d`."""
    try:
        start, unit = _start_and_unit(text, now)
        return start, _shifted(start, 1, unit) - timedelta(microseconds=1) if unit else start
    except (ValueError, OverflowError, OSError):
        raise QueryError(
            f"{text!r} is not a time. Write one such as 2026-01-31T09:00:00Z, 2026-01-31 or now-1h."
        ) from None


def spl_time(text: str, now: datetime | None) -> datetime:
    """The value of `earliest` or `latest`."""
    relative = "" if text in ("now", "now()") else text.removeprefix("now")
    try:
        if "/" in text:
            form = "%m/%d/%Y:%H:%M:%S" if ":" in text else "%m/%d/%Y"
            return datetime.strptime(text, form).replace(tzinfo=UTC)
        if _SPL_STEP.sub("", relative):
            return _start_and_unit(text, now)[0]
        moment = _present(now)
        for amount, unit, snap, weekday in _SPL_STEP.findall(relative):
            if snap:
                moment = _floor(moment, _SPL_UNITS[snap], int(weekday or 0))
            else:
                steps = int(amount if amount[1:] else f"{amount}1")
                moment = _shifted(moment, steps, _SPL_UNITS[unit])
    except (KeyError, ValueError, OverflowError, OSError):
        raise QueryError(
            f"{text!r} is not a time. Write one such as -24h, -1d@d, now or 01/31/2026:09:00:00."
        ) from None
    return moment


def moment_in(text: str) -> datetime:
    """An ISO 8601 time, which is in UTC unless it says otherwise."""
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _start_and_unit(text: str, now: datetime | None) -> tuple[datetime, str | None]:
    if math := _DATE_MATH.fullmatch(text):
        moment = _present(now) if math[1] == "now" else _start_and_unit(math[1][:-2], now)[0]
        rounded = None
        for amount, unit in re.findall(r"([+-]\d+|/)(.)", math[2]):
            if amount == "/":
                moment, rounded = _floor(moment, unit, _MONDAY), unit
            else:
                moment = _shifted(moment, int(amount), unit)
        return moment, rounded
    if date := _PARTIAL_DATE.fullmatch(text):
        year, month, day = (int(part or 1) for part in date.groups())
        return datetime(year, month, day, tzinfo=UTC), "d" if date[3] else "M" if date[2] else "y"
    if _EPOCH.fullmatch(text):
        epoch = float(text)
        seconds = epoch if epoch < _LARGEST_EPOCH_SECONDS else epoch / 1000
        return datetime.fromtimestamp(seconds, UTC), None
    return moment_in(text), None


def _present(now: datetime | None) -> datetime:
    if now is None:
        raise QueryError("These records have no present to count from. Write a date and time.")
    return now.astimezone(UTC) if now.tzinfo else now.replace(tzinfo=UTC)


def _shifted(moment: datetime, steps: int, unit: str) -> datetime:
    if unit in _SECONDS:
        return moment + timedelta(seconds=steps * _SECONDS[unit])
    year, month = divmod(moment.year * 12 + moment.month - 1 + steps * _MONTHS[unit], 12)
    days = calendar.monthrange(year, month + 1)[1]
    return moment.replace(year=year, month=month + 1, day=min(moment.day, days))


def _floor(moment: datetime, unit: str, first_weekday: int) -> datetime:
    """The start of the unit that a moment lies in. Sunday is weekday 0 or 7."""
    midnight = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    if unit in _MONTHS:
        return midnight.replace(month=moment.month - (moment.month - 1) % _MONTHS[unit], day=1)
    if unit == "w":
        return midnight - timedelta(days=(moment.isoweekday() - first_weekday) % 7)
    return moment - (moment - midnight) % timedelta(seconds=_SECONDS[unit])
