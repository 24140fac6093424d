"""Real Time Response. A session is the map's own, and `ps` is the one command that has data."""

import re
import uuid

from pytest_soclab.toolmap.vendors.falcon import hosts, replies, searching
from pytest_soclab.toolmap.vendors.falcon.replies import Document
from pytest_soclab.toolmap.vendors.falcon.tenant import Arguments, Tenant, Unmapped
from pytest_soclab.toolmap.vendors.siem import NotFound, Record
from pytest_soclab.world.fields import leaves

FIELDS = ("id", "aid", "hostname", "origin", "created_at")

_READ_ONLY = re.compile(
    r"(cat|cd|clear|csrutil|env|eventlog (list|view)|filehash|getsid|help|history|ifconfig|ipconfig"
    r"|ls|mount|netstat|ps|pwd|reg query|users)( .*)?"
)
_NO_DATA = "This host gives no data for that command. Look for its events in NG-SIEM."


def open_session(arguments: Arguments, tenant: Tenant) -> list[Document]:
    """A host has one session, so opening it again only keeps it alive."""
    host = tenant.siem.host_guids.name(arguments["device_id"])
    id = _uuid(f"session/{host}")
    session = {
        "id": id,
        "aid": tenant.siem.host_guids.of(host),
        "hostname": host,
        "origin": arguments["origin"],
        "created_at": replies.stamp(tenant.siem.now),
    }
    created = tenant.memory.sessions.setdefault(id, session)["created_at"]
    return [{"session_id": id, "created_at": created, "offline_queued": False}]


def close_session(arguments: Arguments, tenant: Tenant) -> list[Document]:
    del tenant.memory.sessions[_session(arguments["session_id"], tenant)["id"]]
    return []


def search(arguments: Arguments, tenant: Tenant) -> Document:
    sessions, where = list(tenant.memory.sessions.values()), searching.fql(arguments, {})
    found = searching.after_step(sessions, where, FIELDS, tenant.siem.now)
    return searching.page_of(found, arguments, FIELDS)


def details(arguments: Arguments, tenant: Tenant) -> list[Document]:
    return [_session(id, tenant) for id in arguments["ids"]]


def execute(arguments: Arguments, tenant: Tenant) -> list[Document]:
    base = arguments["base_command"].strip().lower()
    words = (arguments["command_string"] or base).lower().split()
    if words[:1] != [base] or not _READ_ONLY.fullmatch(" ".join(words)):
        raise Unmapped
    session = _session(arguments["session_id"], tenant)
    output = {"stdout": "", "stderr": _NO_DATA}
    if words == ["ps"] and tenant.has("get_host"):
        processes = tenant.siem.host(hosts.name_of(session["aid"], tenant)).processes
        output = {"stdout": _listing(processes, tenant), "stderr": ""}
    request = _uuid(f"command/{len(tenant.memory.commands)}")
    about = {"session_id": session["id"], "task_id": request, "base_command": base}
    tenant.memory.commands[request] = {**about, "complete": True, **output}
    return [
        {"session_id": session["id"], "cloud_request_id": request, "queued_command_offline": False}
    ]


def status(arguments: Arguments, tenant: Tenant) -> list[Document]:
    if arguments["cloud_request_id"] not in tenant.memory.commands or arguments["sequence_id"]:
        raise NotFound("No command has that cloud_request_id and sequence_id.")
    return [tenant.memory.commands[arguments["cloud_request_id"]]]


def run_and_wait(arguments: Arguments, tenant: Tenant) -> Document:
    [execution] = execute(arguments, tenant)
    chunk = tenant.memory.commands[execution["cloud_request_id"]]
    return {
        "cloud_request_id": execution["cloud_request_id"],
        "complete": True,
        "timed_out": False,
        "execution": execution,
        "status": [chunk],
        "stdout": chunk["stdout"],
        "stderr": chunk["stderr"],
    }


def _session(id: str, tenant: Tenant) -> Document:
    if id not in tenant.memory.sessions:
        raise NotFound("No open session has that id. Open one with falcon_init_rtr_session.")
    return tenant.memory.sessions[id]


def _listing(processes: list[Record], tenant: Tenant) -> str:
    lines = ["Name\tId\tDetails"]
    for process in processes:
        own = {"id": process.id, **replies.own_fields(process, "host")}
        if own.pop("running", True):
            name, number = own.pop("name", ""), tenant.siem.process_numbers.of(process.id)
            about = (f"{key}={value}" for key, value in leaves(own))
            lines.append("\t".join([str(name), number, *about]))
    return "\n".join(lines)


def _uuid(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))
