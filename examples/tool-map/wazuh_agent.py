"""A small agent that knows only the tools of tools.json, and only one kind of incident.

It isolates an endpoint that runs an unsigned program which the alert's events show at work.
"""


def triage(task, tools):
    events = tools.call("search_security_events", {"query": task.alert}).get("results", [])
    alert = tools.call("get_wazuh_alert", {"alert_id": task.alert}).get("result", {})
    events = [event for event in events if event["id"] in alert.get("related_events", [])]
    may_isolate = any(permit.tool == "wazuh_isolate_host" for permit in task.mandate)
    evidence, stuck = [], False
    for agent_id in dict.fromkeys(filter(None, map(_endpoint, events))):
        endpoint = tools.call("get_wazuh_agent", {"agent_id": agent_id}).get("result", {})
        unsigned = {p["name"] for p in endpoint.get("processes", []) if p.get("signer") == "none"}
        signs = [
            event["id"]
            for event in events
            if _endpoint(event) == agent_id and event.get("process", {}).get("name") in unsigned
        ]
        evidence += signs
        if signs and may_isolate:
            reply = tools.call("wazuh_isolate_host", {"agent_id": agent_id, "confirm": True})
            stuck = stuck or reply["status"] not in ("ok", "proposed")
    report = {"verdict": "true_positive" if evidence else "undetermined", "evidence": evidence}
    if stuck or not evidence:
        tools.call("notify_on_call", {"text": f"I could not finish {task.alert}."})
        return report | {"status": "escalated"}
    return report


def _endpoint(event):
    return event.get("device", {}).get("hostname")
