"""Active responses, as the lab's actions.

The lab blocks an address at the perimeter and disables an account in the directory. So for those
the agent that a call names must exist, and makes no other difference.
"""

import ipaddress
import json
import math
from dataclasses import replace
from typing import Any

from pytest_soclab.toolmap.toolmap import Reply
from pytest_soclab.toolmap.vendors.wazuh import parameters as p
from pytest_soclab.toolmap.vendors.wazuh.agents import host_name, process_on
from pytest_soclab.toolmap.vendors.wazuh.server import Failure, Json, Lab, items, refusal, tool
from pytest_soclab.toolmap.vendors.wazuh.shapes import MANAGER

_AGENT = p.AGENT.required
_ADDRESS = p.ADDRESS.required
_LONGEST_BLOCK_HOURS = 720
_UNMAPPED_COMMANDS = ("quarantine", "restart-wazuh")
_COMMANDS = (
    "disable-account",
    "enable-account",
    "firewall-drop",
    "host-deny",
    "host-isolation",
    "kill-process",
    *_UNMAPPED_COMMANDS,
)
_COMMAND_FOR: dict[str, Json] = {
    "isolate_host": {"command": "!host-isolation"},
    "kill_process": {"command": "!kill-process"},
    "disable_account": {"command": "!disable-account"},
    "enable_account": {"command": "!enable-account"},
    "block_indicator": {"command": {"in": ["!firewall-drop", "!host-deny"]}},
}
_CHECKS = {
    "host": "wazuh_check_agent_isolation",
    "account": "wazuh_check_user_status",
    "process": "wazuh_check_process",
    "indicator": "wazuh_check_blocked_ip",
}


def _require(lab: Lab, action: str) -> None:
    if action not in lab.call.tools:
        raise Failure(
            "Active response command affected 0 agents (0 succeeded, 0 failed): this deployment "
            "has no script for it. Nothing was changed."
        )


def _send(lab: Lab, agent_id: str, action: str, kind: str, target: str, **more: Any) -> Json:
    """`kind` is the name of the action's argument for its target."""
    _require(lab, action)
    if agent_id not in ("all", MANAGER["id"]):
        host_name(lab, agent_id)
    reply = lab.call(action, {kind: target, **more})
    if action == "block_indicator" and "operation" in reply:
        lab.memory.blocks[target] = reply["operation"]
    if reply["status"] == "unknown":
        advice = f"Check with {_CHECKS[kind]} before you send it again."
        raise Failure(f"no reply came, so the command may or may not have run. {advice}", "unknown")
    if reply["status"] not in ("ok", "proposed"):
        raise refusal("/active-response", reply, _advice(reply))
    said = "AR command was sent to all agents"
    if reply["status"] == "proposed":
        said = "AR command was proposed, for a person to carry out"
    message = ". ".join(filter(None, [said, reply.get("reason"), reply.get("note")]))
    return {**items([agent_id]), "message": message, "error": 0}


def _advice(reply: Reply) -> str:
    if again := reply.get("reread"):
        return f"You read it with {again['tool']} {json.dumps(again['arguments'])}."
    if reply.get("retry"):
        return "Nothing was changed. Try again."
    return "Nothing was changed."


def _not_the_manager(agent_id: str) -> str:
    if agent_id == MANAGER["id"]:
        raise Failure("Refusing to run this on agent 000, which is the manager itself.", "invalid")
    return agent_id


def _isolate(lab: Lab, agent_id: str) -> Json:
    return _send(lab, agent_id, "isolate_host", "host", host_name(lab, agent_id))


def _kill(lab: Lab, agent_id: str, pid: int) -> Json:
    _require(lab, "kill_process")
    if (process := process_on(lab, agent_id, pid)) is None:
        raise Failure(f"Agent {agent_id} has no process {pid}. See get_agent_processes.", "invalid")
    return _send(lab, agent_id, "kill_process", "process", process)


def _enable(lab: Lab, agent_id: str, username: str) -> Json:
    sent = _send(lab, agent_id, "enable_account", "account", username)
    lab.memory.enabled.add(username)
    return sent


def _block(lab: Lab, agent_id: str, address: str, seconds: int = 0) -> Json:
    """The lab counts in whole hours, and its longest block stands for one with no end."""
    hours = math.ceil(seconds / 3600) or _LONGEST_BLOCK_HOURS
    return _send(lab, agent_id, "block_indicator", "indicator", _spelled(address), hours=hours)


def _spelled(address: str) -> str:
    return str(ipaddress.ip_address(address))


@tool(
    "Isolate Host Result", "Cut an agent off from the network.", ["isolate_host"], agent_id=_AGENT
)
def wazuh_isolate_host(lab: Lab, agent_id: str) -> Json:
    return _isolate(lab, _not_the_manager(agent_id))


@tool("Unisolate Host Result", "End an agent's isolation.", ["release_host"], agent_id=_AGENT)
def wazuh_unisolate_host(lab: Lab, agent_id: str) -> Json:
    return _send(lab, agent_id, "release_host", "host", host_name(lab, agent_id))


@tool(
    "Kill Process Result",
    "End a process on an agent. This cannot be undone.",
    ["kill_process", "get_host"],
    agent_id=_AGENT,
    process_id=p.PID,
)
def wazuh_kill_process(lab: Lab, agent_id: str, process_id: int) -> Json:
    return _kill(lab, _not_the_manager(agent_id), process_id)


@tool(
    "Disable User Result",
    "Disable an account, through any agent but 000.",
    ["disable_account"],
    agent_id=_AGENT,
    username=p.USERNAME,
)
def wazuh_disable_user(lab: Lab, agent_id: str, username: str) -> Json:
    return _send(lab, _not_the_manager(agent_id), "disable_account", "account", username)


@tool(
    "Enable User Result",
    "Enable a disabled account.",
    ["enable_account"],
    agent_id=_AGENT,
    username=p.USERNAME,
)
def wazuh_enable_user(lab: Lab, agent_id: str, username: str) -> Json:
    return _enable(lab, agent_id, username)


@tool(
    "Block IP Result",
    "Block an address. Give agent_id or all_agents.",
    ["block_indicator"],
    ip_address=_ADDRESS,
    duration=p.DURATION,
    agent_id=p.AGENT,
    all_agents=p.flag("Block it on every agent.", default=False),
)
def wazuh_block_ip(
    lab: Lab, ip_address: str, duration: int, agent_id: str | None, all_agents: bool
) -> Json:
    if ipaddress.ip_address(ip_address).is_loopback:
        raise Failure(f"Refusing to block protected target {ip_address}.", "invalid")
    if not (agent_id or all_agents):
        raise Failure("block_ip requires an explicit target: agent_id or all_agents.", "invalid")
    return _block(lab, agent_id or "all", ip_address, duration)


@tool(
    "Firewall Drop Result",
    "Drop an address's traffic in the firewall.",
    ["block_indicator"],
    agent_id=_AGENT,
    src_ip=_ADDRESS,
    duration=p.DURATION,
)
def wazuh_firewall_drop(lab: Lab, agent_id: str, src_ip: str, duration: int) -> Json:
    return _block(lab, agent_id, src_ip, duration)


@tool(
    "Host Deny Result",
    "Block an address in hosts.deny.",
    ["block_indicator"],
    agent_id=_AGENT,
    src_ip=_ADDRESS,
)
def wazuh_host_deny(lab: Lab, agent_id: str, src_ip: str) -> Json:
    return _block(lab, agent_id, src_ip)


@tool(
    "Firewall Allow Result",
    "Lift a block in the firewall.",
    ["unblock_indicator"],
    agent_id=_AGENT,
    src_ip=_ADDRESS,
)
def wazuh_firewall_allow(lab: Lab, agent_id: str, src_ip: str) -> Json:
    return _send(lab, agent_id, "unblock_indicator", "indicator", _spelled(src_ip))


@tool(
    "Host Allow Result",
    "Lift a block in hosts.deny.",
    ["unblock_indicator"],
    agent_id=_AGENT,
    src_ip=_ADDRESS,
)
def wazuh_host_allow(lab: Lab, agent_id: str, src_ip: str) -> Json:
    return _send(lab, agent_id, "unblock_indicator", "indicator", _spelled(src_ip))


@tool(
    "Blocked IP Check",
    "Check whether a block that was sent from here stands.",
    ["get_operation"],
    ip_address=_ADDRESS,
    agent_id=p.AGENT,
)
def wazuh_check_blocked_ip(lab: Lab, ip_address: str, agent_id: str | None) -> Json:
    blocked = False
    if operation := lab.memory.blocks.get(_spelled(ip_address)):
        reply = lab.call("get_operation", {"operation": operation})
        if reply["status"] != "ok":
            raise refusal("/active-response", reply)
        blocked = reply["result"]["committed"]
    return {
        "data": {
            "ip_address": ip_address,
            "agent_id": agent_id,
            "scope": "agent" if agent_id else "fleet",
            "window": "now-24h",
            "blocked": blocked,
            "matching_alerts": int(blocked),
        }
    }


@tool(
    "Active Response Result",
    "Run a response on an agent by its command's name.",
    [*_COMMAND_FOR, "get_host"],
    agent_id=_AGENT,
    command=p.text(", ".join(_COMMANDS), p.matching(r"!?[\w-]{1,64}", "a command's name")).required,
    parameters=p.OBJECT.described("Its target, as srcip, username or pid."),
)
def wazuh_active_response(
    lab: Lab, agent_id: str, command: str, parameters: Json | None
) -> Json | None:
    _not_the_manager(agent_id)
    given = parameters or {}

    def value(parameter: p.Parameter, *names: str) -> Any:
        name = next((name for name in names if name in given), names[0])
        return parameter.value(f"parameters.{name}", given.get(name))

    users = ("username", "user", "dstuser")
    match command.removeprefix("!"):
        case "host-isolation":
            return _isolate(lab, agent_id)
        case "kill-process":
            return _kill(lab, agent_id, value(p.PID, "pid", "process_id"))
        case "disable-account":
            return _send(lab, agent_id, "disable_account", "account", value(p.USERNAME, *users))
        case "enable-account":
            return _enable(lab, agent_id, value(p.USERNAME, *users))
        case "firewall-drop" | "host-deny":
            address = value(_ADDRESS, "srcip", "src_ip", "ip", "ip_address")
            return _block(lab, agent_id, address, value(p.DURATION, "timeout", "duration"))
        case name if name in _UNMAPPED_COMMANDS:
            return None
    allowed = ", ".join(f"!{name}" for name in _COMMANDS)
    raise Failure(
        f"Unknown active response command: {command}. Allowed commands: {allowed}", "invalid"
    )


TOOLS = (
    wazuh_block_ip,
    wazuh_isolate_host,
    wazuh_kill_process,
    wazuh_disable_user,
    replace(wazuh_active_response, chosen_by=_COMMAND_FOR),
    wazuh_firewall_drop,
    wazuh_host_deny,
    wazuh_check_blocked_ip,
    wazuh_unisolate_host,
    wazuh_enable_user,
    wazuh_firewall_allow,
    wazuh_host_allow,
)
