"""The lab's records as NG-SIEM's events: under Falcon's field names, and with all of their own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.evaluate import as_text
from pytest_soclab.telemetry.filters.rewrite import rewritten
from pytest_soclab.toolmap.vendors.falcon import replies
from pytest_soclab.toolmap.vendors.falcon.replies import Document
from pytest_soclab.toolmap.vendors.falcon.tenant import Tenant
from pytest_soclab.toolmap.vendors.siem import (
    NOTHING,
    Filter,
    Record,
    Refused,
    Test,
    among,
    both,
    equals,
)

NAME, TIME = "#event_simpleName", "@timestamp"
NEUTRAL = {
    "@id": "id",
    TIME: "time",
    "#repo": "table",
    "#type": "kind",
    NAME: "kind",
    "aid": "host",
    "ComputerName": "host",
    "UserName": "user",
    "FileName": "process",
    "CommandLine": "command_line",
    "TargetFileName": "file",
    "DomainName": "domain",
    "LocalAddressIP4": "src_ip",
    "LocalPort": "src_port",
    "RemoteAddressIP4": "dst_ip",
    "RemotePort": "dst_port",
    "ParentBaseFileName": "parent_process",
    "SHA256HashData": "sha256",
}
"""Each of Falcon's fields, with the neutral field that holds it."""

_SYNONYMS = {"event_simpleName": NAME, "ImageFileName": "FileName", "timestamp": TIME}
_KINDS = {
    "ProcessRollup2": ("processes", "Process Activity"),
    "NetworkConnectIP4": ("connections", "Network Activity"),
    "DnsRequest": ("DNS Activity",),
    "UserLogon": ("logons", "Authentication"),
}
_LOGON = equals("kind", *_KINDS["UserLogon"])
FAILED_LOGON = both(_LOGON, equals("outcome", "failure"))
_NAMES = {name: equals("kind", *kinds) for name, kinds in _KINDS.items()} | {
    "UserLogon": both(_LOGON, tree.Not(FAILED_LOGON)),
    "UserLogonFailed2": FAILED_LOGON,
}
# In a logon, the remote address is the one that it came from.
_OF_A_LOGON = {"RemoteAddressIP4": "src_ip", "RemotePort": "src_port"}
_NOT_OF_A_LOGON = ("LocalAddressIP4", "LocalPort")


def canonical(field: str) -> str:
    return _SYNONYMS.get(field, field)


def neutral(field: str, *, logon: bool = False) -> str:
    field = canonical(field)
    return (_OF_A_LOGON.get(field) if logon else None) or NEUTRAL.get(field, field)


def differs_in_logons(field: str) -> bool:
    return canonical(field) in (NAME, *_OF_A_LOGON, *_NOT_OF_A_LOGON)


def parts(fields: tuple[str, ...]) -> list[tuple[Filter, bool, bool]]:
    """The sets of records in each of which these fields mean one thing.

    Each comes with whether it is of logons, and whether they failed.
    """
    if not any(map(differs_in_logons, fields)):
        return [(tree.EVERYTHING, False, False)]
    others = [(tree.Not(_LOGON), False, False)]
    if set(fields).intersection(_NOT_OF_A_LOGON):
        return list(others)
    return [*others, (_NAMES["UserLogon"], True, False), (FAILED_LOGON, True, True)]


def translated(where: Filter, tenant: Tenant) -> Filter:
    def change(test: Test) -> Filter:
        if test.field is None:
            return test
        field = canonical(test.field)
        if field == "aid":
            return tenant.siem.host_guids.test(test)
        if field == NAME:
            if (found := among(replace(test, field="name"), _NAMES)) == NOTHING:
                raise Refused(f"The values of {NAME} here are {', '.join(_NAMES)}. See #type too.")
            return found
        plain = replace(test, field=neutral(field))
        if field in _NOT_OF_A_LOGON:
            return both(tree.Not(_LOGON), plain)
        if field in _OF_A_LOGON:
            of_logon = both(_LOGON, replace(test, field=_OF_A_LOGON[field]))
            return tree.Or((of_logon, both(tree.Not(_LOGON), plain)))
        return plain

    return rewritten(where, change)


def shown(field: str, value: Any, tenant: Tenant, *, failed: bool) -> Any:
    """A neutral field's value as Falcon's field has it, or None if that has none."""
    if canonical(field) == NAME:
        names = (name for name, kinds in _KINDS.items() if value in kinds)
        return "UserLogonFailed2" if failed else next(names, None)
    return tenant.siem.host_guids.of(value) if field == "aid" and value else value


def event(record: Record, tenant: Tenant) -> Document:
    logon = record.kind in _KINDS["UserLogon"]
    failed = logon and (record.outcome or "").lower() == "failure"
    fields = {
        name: shown(name, getattr(record, neutral(name, logon=logon)), tenant, failed=failed)
        for name in NEUTRAL
        if not (logon and name in _NOT_OF_A_LOGON)
    }
    time = round(record.time.timestamp() * 1000) if record.time else None
    own = dict(_flat("", replies.own_fields(record)))
    return replies.present(fields | own | {"@id": record.id, TIME: time})


def as_sent(row: Document) -> Document:
    """LogScale gives every value as text, but for the time."""
    return {name: value if name == TIME else as_text(value) for name, value in row.items()}


def _flat(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flat(f"{path}.{key}" if path else key, item)
    elif isinstance(value, list):
        for place, item in enumerate(value):
            yield from _flat(f"{path}[{place}]", item)
    elif value is not None:
        yield path, value
