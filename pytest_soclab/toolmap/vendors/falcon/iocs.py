"""Custom IOCs. One that prevents an address or a domain is the lab's block."""

import hashlib
import math
from datetime import timedelta

from pytest_soclab.telemetry.filters.times import moment_in
from pytest_soclab.toolmap.vendors.falcon import intel, replies, searching
from pytest_soclab.toolmap.vendors.falcon.replies import Document, Rejected
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant, Unmapped
from pytest_soclab.toolmap.vendors.siem import Filter, LabError, Refused

FIELDS = (
    *("id", "type", "value", "action", "source", "severity", "applied_globally", "expiration"),
    *("expired", "created_on", "modified_on"),
)

_Change = tuple[str, Document | None, Arguments]
"""A value, its IOC afterwards, and the further arguments of the lab call."""

_OF_THE_CALL = ("indicators", "comment", "ignore_warnings", "retrodetects", "filename")
_PARTIAL = "IOCs from before this task are found only by a filter such as value:'VALUE'."


def add(arguments: Arguments, tenant: Tenant) -> list[Document]:
    if not (arguments["indicators"] or (arguments["type"] and arguments["value"])):
        raise Rejected("`type` and `value` are required when `indicators` is not provided.")
    single = {name: value for name, value in arguments.items() if name not in _OF_THE_CALL}
    wanted = list(map(replies.present, arguments["indicators"] or [single]))
    if not all(map(_blocks, wanted)):
        raise Unmapped
    durations = [_hours(ioc, tenant) for ioc in wanted]
    now = replies.stamp(tenant.siem.now)
    changes: list[_Change] = []
    for ioc, hours in zip(wanted, durations, strict=True):
        shown = _ioc(ioc["value"]) | ioc | {"created_on": now, "modified_on": now}
        notes = (str(note) for note in (ioc.get("description"), arguments["comment"]) if note)
        changes.append((ioc["value"], shown, {"hours": hours, "reason": " ".join(notes) or None}))
    _change("block_indicator", changes, tenant)
    return [shown for _, shown, _ in changes if shown]


def _blocks(ioc: Document) -> bool:
    """An IOC is never a range of addresses, though the lab could block one."""
    value = ioc.get("value")
    return (
        ioc.get("action") in ("prevent", "prevent_no_ui")
        and ioc.get("type") in ("domain", "ipv4", "ipv6")
        and isinstance(value, str)
        and "/" not in value
    )


def _hours(ioc: Document, tenant: Tenant) -> int | None:
    if "expiration" not in ioc:
        return None
    try:
        left = moment_in(str(ioc["expiration"])) - tenant.siem.now
    except (ValueError, OverflowError):
        raise Refused("expiration must be an ISO 8601 time.") from None
    if left <= timedelta(0):
        raise Refused(f"expiration must be after the present, {replies.stamp(tenant.siem.now)}.")
    return math.ceil(left / timedelta(hours=1))


def remove(arguments: Arguments, tenant: Tenant) -> Document:
    if arguments["filter"]:
        where = searching.fql(arguments, {})
        if not searching.named_values(where, "value"):
            raise Unmapped  # It could take in blocks that the map cannot list.
        found = _matching(where, tenant)
    elif arguments["ids"]:
        tried = (ioc for _, ioc in tenant.memory.unsure.values() if ioc)
        known = {ioc["id"]: ioc for ioc in (*tenant.memory.iocs.values(), *tried)}
        if not known.keys() >= set(arguments["ids"]):
            raise Unmapped
        found = [known[id] for id in dict.fromkeys(arguments["ids"])]
    else:
        raise Rejected("Either `ids` or `filter` must be provided to remove IOCs.")
    reason = {"reason": arguments["comment"]}
    _change("unblock_indicator", [(ioc["value"], None, reason) for ioc in found], tenant)
    return {"status": "deleted", "deleted_ids": [ioc["id"] for ioc in found], "count": len(found)}


def _change(tool: str, changes: list[_Change], tenant: Tenant) -> None:
    """Makes the changes in turn, up to the first that fails."""
    for place, (value, ioc, more) in enumerate(changes):
        try:
            tenant.send(tool, indicator=value, **more)
        except LabError as error:
            if error.reply["status"] == "unknown":
                tenant.memory.unsure[error.reply["operation"]] = (value, ioc)
            if len(changes) > 1:
                done = ", ".join(change[0] for change in changes[:place]) or "none"
                error.reason = f"Done: {done}. Stopped at {value}: {error.reason}"
            raise
        _keep(value, ioc, tenant)


def _keep(value: str, ioc: Document | None, tenant: Tenant) -> None:
    tenant.memory.iocs.pop(value, None)
    if ioc:
        tenant.memory.iocs[value] = ioc


def search(arguments: Arguments, tenant: Tenant) -> Document:
    where, after = searching.fql(arguments, {}), arguments["after"] or "0"
    if not (after.isdecimal() and len(after) < 10):
        raise Refused("after must be the pagination.next of an earlier reply.")
    notes = [] if searching.named_values(where, "value") else [_PARTIAL]
    found, paged = _matching(where, tenant), arguments | {"offset": int(after)}
    envelope = searching.page_of(found, paged, (*FIELDS, "severity_number"), *notes)
    if (end := int(after) + arguments["limit"]) < len(found):
        envelope["pagination"]["next"] = str(end)
    return envelope


def _matching(where: Filter, tenant: Tenant) -> list[Document]:
    """Finds out what became of lost changes, and reads each value that the filter names afresh."""
    memory = tenant.memory
    for operation, (value, ioc) in list(memory.unsure.items()):
        if tenant.send("get_operation", operation=operation)["committed"]:
            _keep(value, ioc, tenant)
        del memory.unsure[operation]
    for value in searching.named_values(where, "value"):
        if intel.kind_of(value) in ("ip_address", "domain") and tenant.has("lookup_indicator"):
            blocked = tenant.siem.indicator(value).original.get("blocked")
            _keep(value, memory.iocs.get(value, _ioc(value)) if blocked else None, tenant)
    return searching.after_step(list(memory.iocs.values()), where, FIELDS, tenant.siem.now)


def _ioc(value: str) -> Document:
    address = "ipv6" if ":" in value else "ipv4"
    return {
        "id": hashlib.sha256(value.encode(errors="backslashreplace")).hexdigest(),
        "type": address if intel.kind_of(value) == "ip_address" else "domain",
        "value": value,
        "action": "prevent",
        "applied_globally": True,
        "expired": False,
    }
