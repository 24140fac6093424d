"""One set of field names for the records of every world.

Each neutral field stands for the fields that hold it in the exam, OCSF, ECS, Wazuh, CloudTrail,
Zeek and Sysmon. A filter tests all of them, and a record's value is the first that it has.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pytest_soclab.telemetry.schema import Field, Schema
from pytest_soclab.telemetry.shape import literal
from pytest_soclab.world.fields import leaves

OWN = "own."
"""Before a name, this means the record's own field even if a neutral one has that name."""

_SOURCES = {
    "kind": "class_name event.action eventName _path",
    "host": "host device.hostname host.name agent.name Hostname Computer stored_on",
    "user": "account user.uid actor.user.uid user.name actor.user.name userIdentity.userName "
    "data.dstuser data.srcuser TargetUserName User user",
    "src_ip": "src_ip src_endpoint.ip source.ip data.srcip sourceIPAddress id.orig_h SourceIp "
    "IpAddress ip",
    "src_port": "src_port src_endpoint.port source.port data.srcport id.orig_p SourcePort",
    "dst_ip": "dst_ip dst_endpoint.ip destination.ip data.dstip id.resp_h DestinationIp",
    "dst_port": "dst_port dst_endpoint.port destination.port data.dstport id.resp_p "
    "DestinationPort",
    "domain": "domain dst_endpoint.domain query.hostname destination.domain dns.question.name "
    "QueryName query",
    "process": "process process.name data.win.eventdata.image Image",
    "process_id": "process.uid",
    "parent_process": "parent process.parent_process.name process.parent.name ParentImage",
    "sha256": "sha256 process.hash.sha256 process.sha256 file.sha256 file.hash.sha256",
    "outcome": "outcome event.outcome status",
    "command_line": "command_line cmd_line process.cmd_line process.command_line "
    "data.win.eventdata.commandLine CommandLine",
    "file": "path file.path file.name syscheck.path TargetFilename",
    "message": "message full_log Message title description body",
    "session": "session session.uid actor.session.uid",
    "severity": "severity",
}
_OF_TABLE = {
    "processes": {"process": "name", "process_id": "id"},
    "hosts": {"host": "id"},
    "accounts": {"user": "id"},
}
_NUMBERS = ("src_port", "dst_port")

ENTITIES = {"host": "host", "user": "account"}
"""The neutral fields that name a resource, with its kind."""


Links = Mapping[str, Sequence[str]]
"""The fields of a stored table that name resources, each with the kinds that it may name."""


def _sources(name: str, table: str, links: Links) -> list[str]:
    """The own fields that a neutral one stands for, the best first."""
    usual = f"{_OF_TABLE.get(table, {}).get(name, '')} {_SOURCES[name]}".split()
    declared = (path for path, kinds in links.items() if list(kinds) == [ENTITIES.get(name)])
    return list(dict.fromkeys([*usual, *declared]))


def values_of(record: Mapping[str, Any], table: str, links: Links) -> dict[str, Any]:
    """The neutral fields that a record has, but for its id, time and table."""
    own = dict(reversed(list(leaves(record))))
    found = {"kind": table}
    for name in _SOURCES:
        if held := [own[path] for path in _sources(name, table, links) if path in own]:
            found[name] = held[0]
    return found


def with_neutral_fields(
    schema: Schema, links: Links, entities: Mapping[str, Sequence[str]]
) -> Schema:
    """The schema with each neutral field added.

    An alert lists hosts and accounts together. `entities` has the names that count as each.
    """
    own, table = schema.fields, literal(schema.table)
    time = own.get(schema.time or "time")
    added = [
        Field("id", f"CAST({own[schema.id].sql} AS VARCHAR)", "text"),
        Field("time", _moment(time), "time"),
        Field("table", table, "text"),
    ]
    for name in _SOURCES:
        lists = [_texts(own[path]) for path in _sources(name, schema.table, links) if path in own]
        if entities.get(name) and "entities" in own:
            known = ", ".join(map(literal, entities[name]))
            lists.append(f"list_filter({_texts(own['entities'])}, lambda _e: _e IN ({known}))")
        added.append(_joined(name, lists, table))
    fields = {OWN + name: replace(field, name=OWN + name) for name, field in own.items()}
    return replace(schema, fields={**fields, **own, **{f.name: f for f in added}}, time="time")


def with_missing(schema: Schema, names: Iterable[str]) -> Schema:
    """The schema with these fields of other tables, which no row of this one has."""
    missing = {name: Field(name, "CAST(NULL AS VARCHAR)", "text") for name in names}
    return replace(schema, fields={**missing, **schema.fields})


def _moment(time: Field | None) -> str:
    if time and time.type == "time":
        return time.sql
    text = f"CAST({time.sql if time else 'NULL'} AS VARCHAR)"
    return f"CAST(TRY_CAST({text} AS TIMESTAMPTZ) AS TIMESTAMP)"


def _texts(field: Field) -> str:
    return f"CAST({field.sql if field.many else f'[{field.sql}]'} AS VARCHAR[])"


def _joined(name: str, lists: list[str], table: str) -> Field:
    joined = f"flatten([{', '.join(lists)}])" if lists else "CAST([] AS VARCHAR[])"
    values = f"list_filter({joined}, lambda _v: _v IS NOT NULL)"
    if name == "kind":
        return Field(name, f"coalesce({values}[1], {table})", "text")
    if name in _NUMBERS:
        return Field(name, f"TRY_CAST({values}[1] AS BIGINT)", "number")
    return Field(name, values, "text", many=True)
