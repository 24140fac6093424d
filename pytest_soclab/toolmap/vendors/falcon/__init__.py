"""The built-in map of CrowdStrike's falcon-mcp 0.20.0.

`tools.yaml` has every tool of the server, and `_MAPPED` those that the lab can answer. Any other
says that it has no data or changed nothing, and is harmless only if the server calls it read-only.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from pydantic import ValidationError

from pytest_soclab.toolmap.toolmap import Call, Reply, ToolMap
from pytest_soclab.toolmap.vendors import VendorTool, build
from pytest_soclab.toolmap.vendors.falcon import (
    aggregates,
    cases,
    detections,
    hosts,
    identity,
    intel,
    iocs,
    ngsiem,
    replies,
    rtr,
)
from pytest_soclab.toolmap.vendors.falcon.catalogue import PREFIX, signatures
from pytest_soclab.toolmap.vendors.falcon.replies import Document, Missing, Raised
from pytest_soclab.toolmap.vendors.falcon.tenant import Answer, Arguments, Tenant, Unmapped
from pytest_soclab.toolmap.vendors.siem import SEARCHES, LabError

_VERSION = "0.20.0-1"


@dataclass(frozen=True)
class _Mapped:
    """`scope` is the API scope that the tool needs, and `fields` those of its FQL filter.

    `only` says which changes it can make, for an agent that asked for another.
    """

    answer: Answer
    description: str
    scope: str
    reaches: Sequence[str] = SEARCHES
    fields: Sequence[str] = ()
    only: str = ""


_ALERT = (*SEARCHES, "get_alert")  # A search gives whole detections, so it stands for a read too.
_HOST = (*SEARCHES, "get_host")
_TICKETS = ("query", "search_tickets")
_IOCS = (*SEARCHES, "lookup_indicator", "get_operation")
_RTR = "Real time response:read"
_READS_ONLY = "Only read-only commands, such as ps, can be run."

_MAPPED = {
    "search_detections": _Mapped(
        detections.search, "Find detections.", "Alerts:read", _ALERT, detections.FIELDS
    ),
    "get_detection_details": _Mapped(
        detections.details,
        "Read detections by their composite ids.",
        "Alerts:read",
        _ALERT,
    ),
    "aggregate_detections": _Mapped(
        aggregates.aggregate, "Count detections by a field or over time.", "Alerts:read"
    ),
    "update_detections": _Mapped(
        detections.update,
        "Set the status of detections to closed or reopened, with a comment and tags.",
        "Alerts:write",
        ("close_alert", "reopen_alert"),
        only="A detection can only be closed or reopened.",
    ),
    "search_hosts": _Mapped(hosts.search, "Find hosts.", "Hosts:read", fields=hosts.FIELDS),
    "get_host_details": _Mapped(hosts.details, "Read hosts by device id.", "Hosts:read", _HOST),
    "search_ngsiem": _Mapped(
        ngsiem.search,
        f"Search events with CQL, from an ISO 8601 start. {ngsiem.GUIDE}",
        "NGSIEM:write",
    ),
    "idp_investigate_entity": _Mapped(
        identity.investigate,
        "Look up users and endpoints by name, mail address or IP address. The investigation types "
        "are entity_details and timeline_analysis.",
        "Identity Protection Entities:read",
        (*SEARCHES, "get_account"),
    ),
    "search_indicators": _Mapped(
        intel.search,
        "Ask threat intelligence about an address, a domain or a hash.",
        "Indicators (Falcon Intelligence):read",
        ("lookup_indicator",),
        intel.FIELDS,
    ),
    "search_iocs": _Mapped(
        iocs.search, "Find custom IOCs.", "IOC Management:read", _IOCS, iocs.FIELDS
    ),
    "add_ioc": _Mapped(
        iocs.add,
        "Add custom IOCs. The action prevent blocks a value of the type domain, ipv4 or ipv6.",
        "IOC Management:write",
        (*SEARCHES, "block_indicator"),
        only="Only the action prevent is available, for a single domain, ipv4 or ipv6 value.",
    ),
    "remove_iocs": _Mapped(
        iocs.remove,
        "Remove custom IOCs, which lifts their blocks.",
        "IOC Management:write",
        (*_IOCS, "unblock_indicator"),
        only="Give ids from falcon_search_iocs, or a filter such as value:'VALUE'.",
    ),
    "search_cases": _Mapped(
        cases.search,
        "Find cases, among them change requests and help-desk tickets. q takes words.",
        "Cases:read",
        _TICKETS,
        cases.FIELDS,
    ),
    "get_cases": _Mapped(cases.details, "Read cases by their ids.", "Cases:read", _TICKETS),
    "create_case": _Mapped(
        cases.create,
        "Open a case for the detection in alert_ids.",
        "Cases:write",
        ("create_ticket",),
        only="A case needs a detection in alert_ids.",
    ),
    "init_rtr_session": _Mapped(rtr.open_session, "Open a live session on a host.", _RTR),
    "pulse_rtr_session": _Mapped(rtr.open_session, "Keep a host's session open.", _RTR),
    "delete_rtr_session": _Mapped(rtr.close_session, "Close a live session.", _RTR, ()),
    "search_rtr_sessions": _Mapped(rtr.search, "Find your live sessions.", _RTR, fields=rtr.FIELDS),
    "get_rtr_session_details": _Mapped(rtr.details, "Read live sessions by id.", _RTR, ()),
    "execute_rtr_read_only_command": _Mapped(
        rtr.execute, "Start a read-only command, such as ps.", _RTR, _HOST, only=_READS_ONLY
    ),
    "check_rtr_command_status": _Mapped(rtr.status, "Read a command's output.", _RTR, ()),
    "run_rtr_read_only_command_and_wait": _Mapped(
        rtr.run_and_wait, "Run a read-only command, such as ps.", _RTR, _HOST, only=_READS_ONLY
    ),
}

# The kinds of record that tools pass on from the exam's `query`. The rest read only hosts with it.
_SHOWS = {
    "search_ngsiem": ("event", "alert", "host", "account", "key", "access", "ticket", "message"),
    "idp_investigate_entity": ("account", "host"),
    **dict.fromkeys(("search_detections", "get_detection_details"), ("alert",)),
    **dict.fromkeys(("search_cases", "get_cases"), ("ticket",)),
}
_CHOSEN_BY = {
    "update_detections": {
        "close_alert": {"status": "closed"},
        "reopen_alert": {"status": "reopened"},
    },
}


@cache
def tool_map() -> ToolMap:
    return build("falcon", _VERSION, list(map(_tool, signatures())), _unavailable)


def _tool(name: str) -> VendorTool:
    signature, mapped = signatures()[name], _MAPPED.get(name)
    description = mapped.description if mapped else f"{_doing(name).capitalize()}."
    if mapped and mapped.fields:
        description += f" {_fql_guide(mapped)}"
    return VendorTool(
        name=PREFIX + name,
        description=description,
        input_schema=signature.model.model_json_schema(),
        annotations=signature.annotations,
        function=partial(_serve, name) if mapped else None,
        reaches=mapped.reaches if mapped else (),
        shows=_SHOWS.get(name, ("host",)),
        chosen_by=_CHOSEN_BY.get(name, {}),
        harmless=signature.annotations["readOnlyHint"],
    )


def _serve(name: str, given: Arguments, call: Call) -> Reply | None:
    try:
        arguments = signatures()[name].checked(given)
    except ValidationError as error:
        return replies.raised(PREFIX + name, error)
    tenant = Tenant(call)
    try:
        answer = _MAPPED[name].answer(arguments, tenant)
    except Unmapped:
        return None
    except Raised as error:
        return replies.raised(PREFIX + name, error)
    except LabError as error:
        return replies.result(_failure(name, arguments, error), error.reply["status"])
    return replies.result(answer, tenant.status)


def _failure(name: str, arguments: Arguments, error: LabError) -> Document:
    mapped = _MAPPED[name]
    failure = replies.failure(_doing(name), error, mapped.scope)
    hint = "The error says what went wrong, and the guide what a query may have."
    if mapped.answer is ngsiem.search:
        query = arguments["query_string"]
        return failure | {"query_used": query, "cql_guide": ngsiem.GUIDE, "hint": hint}
    if mapped.answer is rtr.run_and_wait:
        return failure | {"phase": "execute"}
    if mapped.fields:
        about = {"filter_used": arguments["filter"], "fql_guide": _fql_guide(mapped), "hint": hint}
        return {"results": [failure], **about}
    return failure


def _unavailable(tool: str) -> Reply:
    name = tool.removeprefix(PREFIX)
    if signatures()[name].annotations["readOnlyHint"]:
        reason = "This tenant has no data of that kind, which is not a negative result."
    else:
        only = _MAPPED[name].only if name in _MAPPED else "That is not available in this tenant."
        reason = f"{only} Nothing was changed."
    return replies.result(replies.failure(_doing(name), Missing(reason)), "failed")


def _doing(name: str) -> str:
    return name.replace("_", " ")


def _fql_guide(mapped: _Mapped) -> str:
    return f"The filter is FQL, as in a:'x'+b:['y','z'], with: {', '.join(mapped.fields)}."
