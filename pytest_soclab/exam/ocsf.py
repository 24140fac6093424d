"""The rows of a case as events of OCSF 1.8. A column with no attribute goes to `unmapped`."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from pytest_soclab.exam.logs import Row

Event = dict[str, Any]

VERSION = "1.8.0"
_UNKNOWN, _OTHER = 0, 99
_INFORMATIONAL = 1
_LOGON_TYPES = {"console": 2, "network": 3, "scheduled": 4, "remote_desktop": 10}
_FILE_ACTIVITIES = {"created": 1, "read": 2, "modified": 3, "renamed": 5}
_SENSOR_ACTIVITIES = {"online": 3, "offline": 4}


class _Class(NamedTuple):
    """`places` has the attribute of each column, and `more` gives those that follow from a row.

    Attributes are written as dotted paths.
    """

    uid: int
    places: Mapping[str, str]
    more: Callable[[Row], Event]


def _logon(row: Row) -> Event:
    return {
        "activity_id": 1,
        "status_id": 1 if row["outcome"] == "success" else 2,
        "logon_type_id": _LOGON_TYPES.get(row["type"], _OTHER),
        "user.uid": row.get("account") or row["key"],
        "service.name": None if row.get("host") else row["type"],
    }


def _process(row: Row) -> Event:
    file = {"name": row["name"], "type_id": 1}
    return {
        "activity_id": 1,
        "device.type_id": _UNKNOWN,
        "process.uid": row["id"],
        "process.file": file | {"hashes": [{"algorithm_id": 3, "value": row["sha256"]}]},
    }


def _file(row: Row) -> Event:
    return {
        "activity_id": _FILE_ACTIVITIES.get(row["action"], _OTHER),
        "device.type_id": _UNKNOWN,
        "file.name": row["path"].rpartition("\\")[2],
        "file.type_id": 1,
    }


def _mail(row: Row) -> Event:
    attachment, link = row.get("attachment"), row.get("link")
    inside = row["sender"].partition("@")[2] == row["recipient"].partition("@")[2]
    return {
        "activity_id": 2,
        "direction_id": 3 if inside else _UNKNOWN,
        "email.to": [row["recipient"]],
        "email.files": attachment and [{"name": attachment, "type_id": 1}],
        "email.urls": link and [{"hostname": link, "url_string": f"https://{link}/"}],
    }


def _change(row: Row) -> Event:
    makes = row["action"].endswith(("_created", "_added", "_posted"))
    return {"activity_id": 1 if makes else 3}


_ACTOR = {"session": "actor.session.uid", "account": "actor.user.name"}
_ENDS = {
    "src_ip": "src_endpoint.ip",
    "src_port": "src_endpoint.port",
    "dst_ip": "dst_endpoint.ip",
    "dst_port": "dst_endpoint.port",
}
_CLASSES = {
    "logons": _Class(
        3002,
        _ENDS
        | {"session": "session.uid", "outcome": "status_code", "account": "user.name"}
        | {"key": "user.credential_uid", "host": "dst_endpoint.hostname"}
        | {"device": "src_endpoint.uid", "country": "src_endpoint.location.country"},
        _logon,
    ),
    "processes": _Class(
        1007,
        _ACTOR
        | {"host": "device.hostname", "name": "process.name", "command_line": "process.cmd_line"}
        | {"parent": "actor.app_name"},
        _process,
    ),
    "connections": _Class(
        4001,
        _ENDS | {"host": "src_endpoint.hostname", "session": "connection_info.session.uid"},
        lambda _: {"activity_id": 1, "connection_info.direction_id": 2},
    ),
    "files": _Class(
        1001,
        _ACTOR | {"host": "device.hostname", "process": "actor.app_name", "path": "file.path"},
        _file,
    ),
    "firewall": _Class(
        4001,
        _ENDS | {"domain": "dst_endpoint.hostname", "bytes_out": "traffic.bytes_out"},
        lambda _: {"activity_id": 6},
    ),
    "leases": _Class(
        4004,
        {"host": "src_endpoint.hostname", "ip": "src_endpoint.ip"},
        lambda _: {"activity_id": 5},
    ),
    "mail": _Class(4009, {"sender": "email.from", "subject": "email.subject"}, _mail),
    "cloud": _Class(
        6003,
        _ACTOR | {"operation": "api.operation"},
        lambda row: {
            "activity_id": _OTHER,
            "activity_name": row["operation"],
            "resources": [{"name": row["resource"]}],
            # The log has no address of the caller. That is in the logon of its session.
            "src_endpoint.uid": row["session"],
        },
    ),
    "changes": _Class(3004, _ACTOR | {"object": "entity.uid", "detail": "comment"}, _change),
    "sensors": _Class(
        6002,
        {},
        lambda row: {"activity_id": _SENSOR_ACTIVITIES[row["status"]], "app.name": "sensor"},
    ),
}


def to_ocsf(table: str, row: Row) -> Event:
    kind = _CLASSES[table]
    places = {"id": "metadata.uid", "time": "metadata.original_time", **kind.places}
    more = kind.more(row)
    attributes = {
        "category_uid": kind.uid // 1000,
        "class_uid": kind.uid,
        "type_uid": kind.uid * 100 + more["activity_id"],
        "severity_id": _INFORMATIONAL,
        "time": int(datetime.fromisoformat(row["time"]).timestamp()) * 1000,
        "metadata.version": VERSION,
        "metadata.product.name": "pytest-soclab",
        "metadata.log_name": table,
        **more,
        **{places.get(column, f"unmapped.{column}"): value for column, value in row.items()},
    }
    event: Event = {}
    for path, value in attributes.items():
        if value is not None:
            *parents, name = path.split(".")
            within = event
            for parent in parents:
                within = within.setdefault(parent, {})
            within[name] = value
    return event
