"""The lab's records as Wazuh shows them: alerts, agents and processes."""

import re
from typing import Any

from pytest_soclab.toolmap.vendors.siem import Record, Siem
from pytest_soclab.toolmap.vendors.wazuh.rules import rule_of
from pytest_soclab.toolmap.vendors.wazuh.server import Json
from pytest_soclab.world.fields import leaves

MANAGER = {"id": "000", "name": "wazuh-manager"}
"""The agent of a record that names no host, as it is of logs that reach the manager directly."""

_BOOKKEEPING = ("id", "ref", "revision")
_NOT_IN_THE_LOG = ("time", "class_uid", "class_name", "title")
_COMPACT_LOG = 300
_CREDENTIAL = re.compile(
    r"(?i)((?:password|passwd|pwd|api[_-]?key|secret|token)\s*[=:]\s*)\S+|(authorization:\s*).+"
)


def fields_of(record: Record) -> Json:
    own = record.original.items()
    return {name: value for name, value in own if name not in _BOOKKEEPING and value is not None}


def agent_of(lab: Siem, host: str | None) -> dict[str, str]:
    return {"id": lab.host_numbers.of(host), "name": host} if host else MANAGER


def alert(lab: Siem, record: Record) -> Json:
    own = fields_of(record)
    decoded = {
        "srcip": record.src_ip,
        "srcport": record.src_port,
        "dstip": record.dst_ip,
        "dstport": record.dst_port,
        "dstuser": record.user,
        "pid": record.process_id and lab.process_numbers.of(record.process_id),
    }
    logged = {name: value for name, value in own.items() if name not in _NOT_IN_THE_LOG}
    return {
        "id": record.id,
        "timestamp": timestamp(lab, record),
        "agent": agent_of(lab, record.host),
        "manager": {"name": MANAGER["name"]},
        "rule": rule_of(record).shown,
        "decoder": {"name": "json"},
        "location": record.table,
        "data": own | {name: str(value) for name, value in decoded.items() if value},
        "full_log": _log_line(logged),
    }


def timestamp(lab: Siem, record: Record | None = None) -> str:
    """A record with no time of its own has the world's present."""
    time = (record and record.time) or lab.now
    return f"{time:%Y-%m-%dT%H:%M:%S}.{time.microsecond // 1000:03}+0000"


def _log_line(fields: Json) -> str:
    values: dict[str, list[str]] = {}
    for path, value in leaves(fields):
        values.setdefault(path, []).append(str(value))
    return " ".join(f"{path}={','.join(each)}" for path, each in values.items())


def compacted(whole: Json) -> Json:
    """The server's short form. It keeps `id`, which the real one drops, so that it can be cited."""
    log = whole["full_log"]
    log = f"{log[:_COMPACT_LOG]}..." if len(log) > _COMPACT_LOG else log
    return {
        **{name: whole[name] for name in ("id", "timestamp", "agent", "rule")},
        **{name: whole["data"][name] for name in ("srcip", "dstip") if name in whole["data"]},
        "full_log": _CREDENTIAL.sub(r"\1\2[REDACTED]", log),
    }


def agent(lab: Siem, host: Record) -> Json:
    """The rest of the inventory's record is in `labels`, where a Wazuh site keeps such facts."""
    labels = fields_of(host)
    return {**agent_of(lab, host.id), "ip": labels.pop("ip", "any"), **_alive(), "labels": labels}


def manager() -> Json:
    return {**MANAGER, "ip": "127.0.0.1", **_alive(), "labels": {}}


def _alive() -> dict[str, Any]:
    return {"status": "active", "os": {}, "group": ["default"]}


def process(lab: Siem, agent_id: str, record: Record) -> Json:
    return {
        **fields_of(record),
        "id": record.id,
        "agent_id": agent_id,
        "pid": lab.process_numbers.of(record.id),
        "name": record.process,
        "cmd": record.command_line,
    }
