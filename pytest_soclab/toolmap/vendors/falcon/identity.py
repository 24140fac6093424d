"""Identity Protection's look-up of users and endpoints. An `entityId` is the lab's id."""

from contextlib import suppress

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.patterns import STAR, pattern
from pytest_soclab.toolmap.vendors.falcon import replies
from pytest_soclab.toolmap.vendors.falcon.replies import Document, Rejected
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant
from pytest_soclab.toolmap.vendors.siem import (
    Filter,
    LabError,
    NotFound,
    Record,
    both,
    either,
    equals,
)

_CRITERIA = ("entity_ids", "entity_names", "email_addresses", "ip_addresses", "domain_names")
_NO_DATA = {"relationship_analysis": "relationships", "risk_assessment": "risk_assessments"}
_TYPES = ("entity_details", "timeline_analysis", *_NO_DATA)


def investigate(arguments: Arguments, tenant: Tenant) -> Document:
    criteria, types = (
        {name: arguments[name] for name in _CRITERIA},
        arguments["investigation_types"],
    )
    summary = {"entity_count": 0, "investigation_types": types, "status": "failed"}
    try:
        _check(arguments)
        entities = _resolved(arguments, tenant)
        sections = {type_: _section(type_, entities, arguments, tenant) for type_ in types}
        now = replies.stamp(tenant.siem.now)
    except LabError as error:
        tenant.status = error.reply["status"]
        said = replies.failure("investigate the entities", error)["error"]
        return {"error": said, "investigation_summary": summary, "search_criteria": criteria}
    ids = [entity.id for entity in entities]
    summary |= {"entity_count": len(ids), "resolved_entity_ids": ids, "status": "completed"}
    summary |= {"timestamp": now, "search_criteria": criteria}
    return {"investigation_summary": summary, "entities": ids, **sections}


def _check(arguments: Arguments) -> None:
    if not any(map(arguments.get, _CRITERIA)):
        raise Rejected(f"Give at least one of: {', '.join(_CRITERIA)}.")
    for name in ("entity_names", "email_addresses"):
        if arguments[name] and not arguments[name].strip("* "):
            raise Rejected(f"{name} cannot be a bare wildcard.")
    for unknown in sorted(set(arguments["investigation_types"]) - set(_TYPES)):
        raise Rejected(f"Unknown investigation type: {unknown}")


def _resolved(arguments: Arguments, tenant: Tenant) -> list[Record]:
    """Those with the ids, and those that meet all the other criteria."""
    found = [entity for id in arguments["entity_ids"] or () for entity in _named(id, tenant)]
    given = [arguments[name] for name in _CRITERIA[1:] if arguments[name]]
    if len(given) == 1 and isinstance(given[0], str) and "*" not in given[0]:
        found += _named(given[0], tenant)
    elif given:
        found += _matching(arguments, tenant)
    if not found:
        raise Rejected("No entities found matching the provided criteria")
    return list({(entity.table, entity.id): entity for entity in found}.values())


def _named(name: str, tenant: Tenant) -> list[Record]:
    with suppress(NotFound):
        return [tenant.siem.account(name)]
    return tenant.siem.hosts(equals("host", name)).records


def _matching(arguments: Arguments, tenant: Tenant) -> list[Record]:
    """As on the server, a mail address asks for users, and then addresses are left aside."""
    name, email = arguments["entity_names"], arguments["email_addresses"]
    addresses, limit = arguments["ip_addresses"], arguments["limit"]
    domains = arguments["domain_names"] or ()
    found: list[Record] = []
    if email or not addresses:
        tests = [_like("user", name), _like("email", email)]
        tests += [either(_like("email", f"*@{domain}") for domain in domains)] if domains else []
        found += tenant.siem.accounts(both(*tests), limit=limit).records
    if not email and (name or addresses) and len(found) < limit:
        tests = [_like("host", name), *([equals("ip", *addresses)] if addresses else [])]
        tests += [either(_like("fqdn", f"*.{domain}") for domain in domains)] if domains else []
        found += tenant.siem.hosts(both(*tests), limit=limit - len(found)).records
    return found


def _like(field: str, text: str | None) -> Filter:
    return tree.Is(field, pattern(text, STAR)) if text else tree.EVERYTHING


def _section(type_: str, entities: list[Record], arguments: Arguments, tenant: Tenant) -> Document:
    if type_ in _NO_DATA:
        return {_NO_DATA[type_]: [], "entity_count": 0, "hint": "This tenant has no such data."}
    if type_ == "entity_details":
        return {"entities": list(map(_entity, entities)), "entity_count": len(entities)}
    timelines = [_timeline(entity, arguments, tenant) for entity in entities]
    section: Document = {"timelines": timelines, "entity_count": len(entities)}
    if arguments["timeline_event_types"]:
        section["hint"] = "timeline_event_types was not applied: events here have no category."
    return section


def _entity(entity: Record) -> Document:
    own = replies.own_fields(entity)
    return own | {
        "entityId": entity.id,
        "primaryDisplayName": entity.id,
        "secondaryDisplayName": own.get("email") or own.get("fqdn") or entity.id,
        "type": "USER" if entity.table == "accounts" else "ENDPOINT",
    }


def _timeline(entity: Record, arguments: Arguments, tenant: Tenant) -> Document:
    found = tenant.siem.events(
        equals("user" if entity.table == "accounts" else "host", entity.id),
        since=arguments["timeline_start_time"],
        until=arguments["timeline_end_time"],
        sort=["-time"],
        limit=arguments["limit"],
    )
    more = {"hasNextPage": found.total > len(found.records), "endCursor": None}
    return {"entity_id": entity.id, "timeline": list(map(_event, found.records)), "page_info": more}


def _event(event: Record) -> Document:
    fields = {
        "eventId": event.id,
        "eventType": event.kind,
        "timestamp": replies.stamp(event.time),
        "userDisplayName": event.user,
        "endpointDisplayName": event.host,
        "ipAddress": event.src_ip,
    }
    return replies.own_fields(event, "time") | replies.present(fields)
