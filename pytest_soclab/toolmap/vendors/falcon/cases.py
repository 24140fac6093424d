"""Cases, which are the lab's tickets. A ticket's own fields are a case's custom `fields`."""

from dataclasses import replace

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.toolmap.vendors.falcon import replies, searching
from pytest_soclab.toolmap.vendors.falcon.replies import Document
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant, Unmapped
from pytest_soclab.toolmap.vendors.siem import Filter, Names, Record, Refused, Test, among, equals

_MENTIONS = ("all_text", "alerts", "events", "hostnames", "usernames", "ips", "email_addresses")
FIELDS = ("id", "reference_id", "name", "description", "status", "assigned_to_name", *_MENTIONS)

_ENDED = ("closed", "done", "resolved", "cancelled", "rejected")
_SORTS = {
    "name": "title",
    "reference_id": "id",
    **dict.fromkeys(("created_timestamp", "updated_timestamp", "severity", "status")),
}


def _mentioned(test: Test) -> Filter:
    if not isinstance(test, tree.Is | tree.Has):
        raise Refused(f"Give {test.field} a text to look for.")
    return tree.Has(None, test.pattern)


def _status(test: Test) -> Filter:
    """Falcon's status, or the ticket's own, such as approved."""
    closed = equals("outcome", *_ENDED)
    falcons = among(test, {"closed": closed, "new": tree.Not(closed)})
    return tree.Or((falcons, replace(test, field="outcome")))


_NAMES: Names = {
    "reference_id": "id",
    "name": "title",
    "description": "body",
    "assigned_to_name": "assignee",
    "status": _status,
    **dict.fromkeys(_MENTIONS, _mentioned),
}


def search(arguments: Arguments, tenant: Tenant) -> Document:
    order = searching.order(arguments, _SORTS)
    found = tenant.siem.tickets(
        searching.fql(arguments, _NAMES),
        words=arguments["q"] or "",
        sort=order.keys,
        offset=searching.offset(arguments),
        limit=arguments["limit"],
    )
    shown = list(map(_case, found.records))
    return replies.page(shown, found.total, arguments, order.note, found.note)


def details(arguments: Arguments, tenant: Tenant) -> list[Document]:
    ids = arguments["ids"]
    return list(map(_case, tenant.siem.tickets(equals("id", *ids), limit=len(ids)).records))


def create(arguments: Arguments, tenant: Tenant) -> list[Document]:
    """The lab's ticket belongs to one alert, which is the first that the case names."""
    if not arguments["alert_ids"]:
        raise Unmapped
    name, description = arguments["name"], arguments["description"]
    made = tenant.send(
        "create_ticket", alert=arguments["alert_ids"][0], title=name, body=description
    )
    fields = {
        "id": made.get("id"),
        "reference_id": made.get("id"),
        "name": name,
        "description": description,
        "status": "new",
        "evidence": {"alerts": {"records": [{"selector": {"id": arguments["alert_ids"][0]}}]}},
    }
    return [replies.present(fields)]


def _case(ticket: Record) -> Document:
    own = replies.own_fields(ticket)
    fields = {
        "id": ticket.id,
        "reference_id": ticket.id,
        "name": own.pop("title", None),
        "description": own.pop("body", None),
        "status": "closed" if str(own.get("status")).lower() in _ENDED else "new",
        "assigned_to": {"full_name": own.pop("assignee")} if "assignee" in own else None,
        "fields": [
            {"name": name, "values": value if isinstance(value, list) else [value]}
            for name, value in own.items()
        ],
    }
    return replies.present(fields)
