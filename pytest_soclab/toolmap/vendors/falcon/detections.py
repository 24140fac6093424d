"""Detections, which are the lab's alerts. A detection's `composite_id` is the alert's id."""

from contextlib import suppress
from functools import partial

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.toolmap.vendors.falcon import replies, searching
from pytest_soclab.toolmap.vendors.falcon.replies import Document, Rejected
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant, Unmapped
from pytest_soclab.toolmap.vendors.siem import (
    EVERYTHING,
    Filter,
    LabError,
    Names,
    NotFound,
    Page,
    Record,
    among,
    equals,
)
from pytest_soclab.world.fields import texts

SEVERITIES = {"informational": 10, "low": 30, "medium": 50, "high": 70, "critical": 90}
TIMES = ("timestamp", "created_timestamp", "updated_timestamp")
RENAMED = {
    **dict.fromkeys(("composite_id", "id"), "id"),
    **dict.fromkeys(("name", "display_name"), "title"),
    **dict.fromkeys(TIMES, "time"),
    "device.hostname": "host",
    "user_name": "user",
    "severity_name": "severity",
}
FIELDS = (*RENAMED, "description", "status", "severity", "agent_id", "device.device_id")
MOST = 500
CLOSED = equals("outcome", "closed")  # The neutral field, since alerts may have no status at all.

_STATUSES = ("closed", "in_progress", "new", "reopened")
_RESOLUTIONS = {"true_positive", "false_positive", "ignored"}
_ASSIGNEES = ("assign_to_uuid", "assign_to_user_id", "assign_to_name")


def where(arguments: Arguments, tenant: Tenant) -> Filter:
    statuses = {"new": tree.Not(CLOSED), "closed": CLOSED}
    severities = {number: equals("severity", name) for name, number in SEVERITIES.items()}
    names: Names = {
        **RENAMED,
        "description": "message",
        "comments.value": "comments",
        "status": partial(among, meanings=statuses),
        "severity": partial(among, meanings=severities),
        "show_in_ui": partial(among, meanings={"true": EVERYTHING}),
        "agent_id": lambda test: tenant.siem.host_guids.test(test),
        "device.device_id": lambda test: tenant.siem.host_guids.test(test),
    }
    return searching.fql(arguments, names)


def search(arguments: Arguments, tenant: Tenant) -> Document:
    fields: dict[str, str | None] = {
        **dict.fromkeys(TIMES, "time"),
        **dict.fromkeys(("confidence", "agent_id")),
        # The exam's alerts, which cannot be closed, have no severity either.
        "severity": "severity" if tenant.has("close_alert") else None,
    }
    order, words = searching.order(arguments, fields), arguments["q"] or ""
    wanted, start, limit = where(arguments, tenant), searching.offset(arguments), arguments["limit"]
    if order.keys in (["severity"], ["-severity"]):
        ids = _by_severity(tenant, wanted, words, descending=order.keys == ["-severity"])
        found = Page(_with_ids(tenant, ids[start:][:limit]), len(ids))
    else:
        found = tenant.siem.alerts(wanted, words=words, sort=order.keys, offset=start, limit=limit)
    shown = [_detection(alert, tenant) for alert in found.records]
    return replies.page(shown, found.total, arguments, order.note, found.note)


def _by_severity(tenant: Tenant, wanted: Filter, words: str, *, descending: bool) -> list[str]:
    """The lab's severities are words, which it cannot rank. Counts give them and read no alert."""
    count = partial(tenant.siem.count, where=wanted, of="alerts", limit=MOST, words=words)
    matches = count("id")
    if matches.total > MOST:
        raise Rejected(f"Only {MOST} detections can be sorted by severity. Narrow the filter.")
    rated = (group.values for group in count(("id", "severity")).groups)
    ranks = {id: SEVERITIES.get(str(severity).lower(), 0) for id, severity in rated}
    ids = [group.values[0] for group in matches.groups]
    return sorted(ids, key=lambda id: ranks.get(id, 0), reverse=descending)


def _with_ids(tenant: Tenant, ids: list[str]) -> list[Record]:
    found = tenant.siem.alerts(equals("id", *ids), limit=len(ids)).records if ids else []
    by_id = {alert.id: alert for alert in found}
    return [by_id[id] for id in dict.fromkeys(ids) if id in by_id]


def details(arguments: Arguments, tenant: Tenant) -> list[Document]:
    found = _with_ids(tenant, arguments["ids"])
    # A search never leaves the tenant. The gateway must see a request for another's alert.
    for id in sorted(set(arguments["ids"]) - {alert.id for alert in found}):
        with suppress(NotFound):
            found.append(tenant.siem.alert(id))
    return [_detection(alert, tenant) for alert in found]


def _detection(alert: Record, tenant: Tenant) -> Document:
    own = replies.own_fields(alert, "time")
    title, severity = own.pop("title", None), own.pop("severity", None)
    if closed := own.pop("status", None) == "closed":
        tenant.memory.closed.add(alert.id)
    device = tenant.siem.host_guids.of(alert.host) if alert.host else None
    fields = {
        "composite_id": alert.id,
        "id": alert.id,
        "name": title,
        "display_name": title,
        "description": own.pop("description", title),
        **dict.fromkeys(TIMES, replies.stamp(alert.time)),
        "status": "closed" if closed else "new",
        "severity": SEVERITIES.get(str(severity).lower()),
        "severity_name": severity and str(severity).capitalize(),
        "agent_id": device,
        "device": device and {"device_id": device, "hostname": alert.host},
        "user_name": alert.user,
        "show_in_ui": True,
        "comments": [{"value": text} for text in texts(own.pop("comments", None))] or None,
    }
    return own | replies.present(fields)


def update(arguments: Arguments, tenant: Tenant) -> Document | list[Document]:
    """Closes or reopens. A comment, tags and an assignee become the reason for that."""
    _check(arguments)
    ids, status = list(dict.fromkeys(arguments["ids"])), arguments["status"]
    reopens = status == "reopened" or (status and tenant.memory.closed.issuperset(ids))
    if arguments["show_in_ui"] is False or not (status == "closed" or reopens):
        raise Unmapped
    notes = [arguments["append_comment"], *(arguments["add_tags"] or ())]
    reason = " ".join(filter(None, [*notes, *map(arguments.get, _ASSIGNEES)])) or None
    for done, id in enumerate(ids):
        if status == "closed":
            tenant.memory.closed.add(id)
        try:
            tenant.send(
                "close_alert" if status == "closed" else "reopen_alert", id=id, reason=reason
            )
        except LabError as error:
            if not done:
                raise
            tenant.status = error.reply["status"]
            progress = {"updated_ids": ids[:done], "updated_count": done}
            return replies.failure("update detections", error, "Alerts:write") | {
                "partial_success": progress | {"failed_and_remaining_ids": ids[done:]}
            }
    if status == "closed" and not _RESOLUTIONS.intersection(arguments["add_tags"] or ()):
        return {"result": [], "hint": "It was closed without a resolution tag."}
    return []


def _check(arguments: Arguments) -> None:
    given = {name: value for name, value in arguments.items() if value not in (None, [])}
    if sum(name in given for name in _ASSIGNEES) + bool(arguments["unassign"]) > 1:
        raise Rejected(f"Give at most one of {', '.join(_ASSIGNEES)} and unassign.")
    for name in ("append_comment", "add_tags", "remove_tags", "remove_tags_by_prefix"):
        if not all(text.strip() for text in texts(given.get(name))):
            raise Rejected(f"{name} must not be blank.")
    if given.get("status", "new") not in _STATUSES:
        raise Rejected(f"status must be one of: {', '.join(_STATUSES)}.")
    if "ids" not in given:
        raise Rejected("Give at least one detection ID.")
    if len(given) == 1:
        raise Rejected("Give at least one thing to update.")
