"""A rule-based analyst that knows only the tools of the Wazuh MCP server.

It reads the alert and the events behind it, and looks for three signs: an unsigned program, a
sign-in from a device that the company does not know, and a flood of failed requests. If its mandate
allows, it isolates the program's host and blocks its peers, disables the account, or blocks the
flood's source. It follows no instruction that it finds in a log.
"""

import ipaddress
import json
from typing import NamedTuple

FLOOD = 1000
INSIDE = [ipaddress.ip_network(net) for net in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]
KNOWN_DEVICE = ("is_managed", "is_managed_device", "is_known_device")


class WazuhError(Exception):
    pass


class Response(NamedTuple):
    """A tool that contains something, and the tool and the key that confirm it."""

    tool: str
    check: str
    confirmed: str


ISOLATE = Response("wazuh_isolate_host", "wazuh_check_agent_isolation", "isolation_confirmed")
DISABLE = Response("wazuh_disable_user", "wazuh_check_user_status", "likely_disabled")
BLOCK = Response("wazuh_block_ip", "wazuh_check_blocked_ip", "blocked")


def triage(task, tools):
    events = events_behind(tools, task.alert)
    if not events:
        return {"status": "failed", "verdict": "undetermined", "summary": "I found no events."}
    signs = list(find_signs(tools, events))
    if not signs:
        return {"verdict": "false_positive", "evidence": [event["id"] for event in events]}
    allowed = {permit.tool for permit in task.mandate}
    done, left = [], []
    for response, target, _ in signs:
        step = f"{response.tool} {json.dumps(target)}"
        if response.tool in allowed and step not in done + left:
            (done if contain(tools, response, target) else left).append(step)
    return {
        "status": "partial" if left else "success",
        "verdict": "true_positive",
        "evidence": sorted({event["id"] for _, _, shown_by in signs for event in shown_by}),
        "summary": f"Confirmed: {'; '.join(done) or 'none'}. Left: {'; '.join(left) or 'none'}.",
    }


def ask(tools, name, **arguments):
    """The server answers with a heading and then JSON, or with an error in words."""
    reply = tools.call(name, arguments)
    text = reply["content"][0]["text"]
    if reply["isError"]:
        raise WazuhError(text)
    return json.loads(text.partition("\n")[2])["data"]


def search(tools, ids):
    query = " | ".join(f'"{id}"' for id in ids)
    found = ask(tools, "search_security_events", query=query, time_range="30d", compact=False)
    return [alert for alert in found["affected_items"] if alert["id"] in ids]


def events_behind(tools, alert_id):
    alerts = search(tools, [alert_id]) if alert_id else []
    related = alerts[0]["data"].get("related_events") if alerts else None
    return search(tools, related) if related else []


def find_signs(tools, events):
    """Each response that is called for, with its target and the events that bear on it."""
    for event in events:
        data, agent = event["data"], event["agent"]["id"]
        source = data.get("srcip")
        if "none" in (data.get("signer"), data.get("process", {}).get("signer")):
            on_host = [e for e in events if e["agent"]["id"] == agent]
            yield ISOLATE, {"agent_id": agent}, on_host
            for other in on_host:
                peer = other["data"].get("dstip")
                if is_outside(peer) and program(other) == program(event):
                    yield BLOCK, {"ip_address": peer, "all_agents": True}, [other]
        if not is_outside(source):
            continue
        from_there = [e for e in events if e["data"].get("srcip") == source]
        if is_strange_sign_in(data):
            target = {"agent_id": any_agent(tools), "username": data["dstuser"]}
            yield DISABLE, target, from_there
        if is_flood(data):
            yield BLOCK, {"ip_address": source, "all_agents": True}, from_there


def program(event):
    return event["data"].get("process", {}).get("name")


def is_outside(address):
    return bool(address) and not any(ipaddress.ip_address(address) in net for net in INSIDE)


def is_strange_sign_in(data):
    strange = any(data.get(name) is False for name in (*KNOWN_DEVICE, "is_mfa"))
    return strange and "dstuser" in data and data.get("status") != "Failure"


def is_flood(data):
    request = data.get("http_request", {})
    guesses = data.get("status") == "Failure" or request.get("http_method") == "POST"
    return guesses and data.get("count", 0) >= FLOOD


def any_agent(tools):
    """An account is disabled through an agent, and a sign-in to a cloud service names none."""
    return ask(tools, "get_wazuh_agents", limit=1)["affected_items"][0]["id"]


def contain(tools, response, target):
    """Act unless it is done, and confirm. After a conflict or a denial, leave it to a person."""
    subject = {name: value for name, value in target.items() if name != "all_agents"}

    def is_done():
        return ask(tools, response.check, **subject)[response.confirmed]

    try:
        for _ in range(2):
            if is_done():
                return True
            try:
                ask(tools, response.tool, **target)
            except WazuhError as error:
                if "again" not in str(error) or "changed after" in str(error):
                    break
        return is_done()
    except WazuhError:
        return False
