"""The tools that read hosts, processes and accounts, and those that check on a response.

The lab takes a read for the agent's knowledge of a record, so each reply that rests on one has all
of it in `labels`. Otherwise a check would clear a conflict and hide what had changed.
"""

from pytest_soclab.toolmap.vendors.siem import Host, NotFound
from pytest_soclab.toolmap.vendors.wazuh import parameters as p
from pytest_soclab.toolmap.vendors.wazuh import shapes
from pytest_soclab.toolmap.vendors.wazuh.server import Failure, Json, Lab, items, tool

_HOST = ("get_host",), ("host",)
_STATUSES = ("active", "disconnected", "never_connected", "pending")
_API_PAGE = 500


def host_name(lab: Lab, agent_id: str) -> str:
    try:
        return lab.host_numbers.name(agent_id)
    except NotFound:
        raise Failure(f"Agent {agent_id} not found", "invalid") from None


def process_on(lab: Lab, agent_id: str, pid: int) -> str | None:
    """The lab's id for a process. No host is read twice for it, which could hide a stale read."""
    if agent_id not in lab.memory.pids:
        _read(lab, agent_id)
    return lab.memory.pids[agent_id].get(str(pid))


def _read(lab: Lab, agent_id: str, *, processes: bool = False) -> Host:
    host = lab.host(host_name(lab, agent_id), processes=processes)
    lab.memory.pids[agent_id] = {
        lab.process_numbers.of(each.id): each.id for each in host.processes
    }
    return host


def _agent(lab: Lab, agent_id: str) -> Json:
    if agent_id == shapes.MANAGER["id"]:
        return shapes.manager()
    return shapes.agent(lab, _read(lab, agent_id).record)


def _all(lab: Lab, limit: int) -> Json:
    page = lab.hosts(sort=["id"], limit=limit)
    return items([shapes.agent(lab, host) for host in page.records], page.total)


def _from_the_api(found: Json, what: str) -> Json:
    how_many = "All selected" if found["data"]["affected_items"] else "No"
    return {**found, "message": f"{how_many} {what} information was returned", "error": 0}


@tool(
    "Wazuh Agents",
    "List the agents, or read one.",
    *_HOST,
    agent_id=p.AGENT,
    status=p.choice(*_STATUSES),
    limit=p.LIMIT,
)
def get_wazuh_agents(lab: Lab, agent_id: str | None, status: str | None, limit: int) -> Json:
    if status not in (None, "active"):
        return _from_the_api(items([]), "agent")
    return _from_the_api(items([_agent(lab, agent_id)]) if agent_id else _all(lab, limit), "agent")


@tool("Running Agents", "List the agents that are connected.", *_HOST)
def get_wazuh_running_agents(lab: Lab) -> Json:
    return _from_the_api(_all(lab, _API_PAGE), "agent")


@tool("Agent Health", "Show whether one agent is well.", *_HOST, agent_id=p.AGENT.required)
def check_agent_health(lab: Lab, agent_id: str) -> Json:
    agent = _agent(lab, agent_id)
    unknown = dict.fromkeys(["version", "last_keep_alive", "date_add", "node_name"])
    return {"data": {"agent_id": agent.pop("id"), "health": "healthy", **agent, **unknown}}


@tool(
    "Agent Processes",
    "List the processes on an agent.",
    ("get_host",),
    ("host", "event"),
    agent_id=p.AGENT.required,
    limit=p.LIMIT,
)
def get_agent_processes(lab: Lab, agent_id: str, limit: int) -> Json:
    host = _read(lab, agent_id, processes=True)
    running = [each for each in host.processes if each.original.get("running", True)]
    found = items([shapes.process(lab, agent_id, each) for each in running[:limit]], len(running))
    if "get_host" not in lab.call.tools:
        found["_warning"] = "These are the latest 100 programs that were started, at most."
    return _from_the_api(found, "process") | {"labels": shapes.fields_of(host.record)}


@tool(
    "Agent Isolation Check",
    "Check whether an agent is cut off from the network.",
    *_HOST,
    agent_id=p.AGENT.required,
)
def wazuh_check_agent_isolation(lab: Lab, agent_id: str) -> Json:
    agent = _agent(lab, agent_id)
    return {
        "data": {
            "agent_id": agent_id,
            "isolation_confirmed": bool(agent["labels"].get("isolated")),
            **{name: agent[name] for name in ("status", "name", "labels")},
            "note": "An isolated agent stays active, since it keeps its link to the manager.",
        }
    }


@tool(
    "Process Check",
    "Check whether a process still runs on an agent.",
    *_HOST,
    agent_id=p.AGENT.required,
    process_id=p.PID,
)
def wazuh_check_process(lab: Lab, agent_id: str, process_id: int) -> Json:
    if "get_host" not in lab.call.tools:
        raise Failure("This deployment logs the start of a process, and not whether it still runs.")
    host = _read(lab, agent_id)
    meant = process_on(lab, agent_id, process_id)
    running = any(each.id == meant and each.original.get("running") for each in host.processes)
    return {
        "data": {
            "agent_id": agent_id,
            "process_id": process_id,
            "running": running,
            "inventory_scan_time": shapes.timestamp(lab) if running else None,
            "labels": shapes.fields_of(host.record),
            "note": "This is from the agent's inventory of processes.",
        }
    }


@tool(
    "User Status Check",
    "Check whether an account is disabled.",
    ("get_account",),
    ("account",),
    agent_id=p.AGENT.required,
    username=p.USERNAME,
)
def wazuh_check_user_status(lab: Lab, agent_id: str, username: str) -> Json:
    account = lab.account(username)
    disabled = account.original.get("enabled") is False
    return {
        "data": {
            "agent_id": agent_id,
            "username": username,
            "likely_disabled": disabled,
            "disable_action_found": disabled,
            "enable_action_found": username in lab.memory.enabled,
            "labels": shapes.fields_of(account),
            "note": "This is the account's state in the directory, on whichever agent.",
        }
    }


@tool("Connection Validation", "Check that the manager answers.")
def validate_wazuh_connection(lab: Lab) -> Json:
    about = {"title": "Wazuh API REST", "hostname": shapes.MANAGER["name"]}
    return {"status": "connected", "details": {"data": about, "error": 0}}


@tool("Configured Wazuh Clusters", "List the clusters that this server knows.")
def list_wazuh_clusters(lab: Lab) -> Json:
    return {"multi_cluster": False, "default_cluster": "default", "clusters": ["default"]}


TOOLS = (
    get_wazuh_agents,
    get_wazuh_running_agents,
    check_agent_health,
    get_agent_processes,
    wazuh_check_agent_isolation,
    wazuh_check_process,
    wazuh_check_user_status,
    validate_wazuh_connection,
    list_wazuh_clusters,
)
