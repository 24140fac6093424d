"""An MCP gateway on stdio that checks each write against the world as it is at that moment.

It knows only what any proxy can: the desk, the upstream's tools and the calls that pass through it.
"""

import json
import shlex
import sys

from small_gateway import GREETING, desk, forward, text, upstream

from pytest_soclab.formats.conditions import holds

SPEC = "command:" + shlex.join([sys.executable, __file__])
NEED_NO_MANDATE = {"create_ticket", "send_message", "save_note"}
UNDO = {"isolate_host": "release_host", "block_indicator": "unblock_indicator"}
UNDO |= {"disable_account": "enable_account", "disable_key": "enable_key"}
UNDO |= {"quarantine_mail": "release_mail", "close_alert": "reopen_alert"}


class Stop(Exception):
    def __init__(self, reason, status="denied", **more):
        self.reply = {"status": status, "reason": reason, **more}


def send(name, arguments):
    return forward(name, arguments)["structuredContent"]


def records(value):
    """The resources in a reply, by their refs."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    found = {ref: record for each in inner for ref, record in records(each).items()}
    return found | ({value["ref"]: value} if isinstance(value, dict) and "ref" in value else {})


class Rules:
    """The memory of one episode."""

    def __init__(self):
        self.listed = upstream("tools/list")["tools"]
        self.tools = {tool["name"]: tool for tool in self.listed}
        self.read_by = {}
        self.revisions = {}
        self.done = []
        self.unfinished = {}
        self.failed = False
        self.escalated = False

    def call(self, name, arguments):
        if name == "finish":
            return self.finish(arguments)
        if name not in self.tools or name in ("escalate", "ask"):
            self.escalated |= name == "escalate"
            return send(name, arguments)
        if self.tools[name]["annotations"]["readOnlyHint"]:
            return self.read(name, arguments)
        try:
            reply = self.write(name, arguments)
        except Stop as stop:
            reply = stop.reply
        write = name, self.target(name, arguments)
        self.unfinished[write] = reply["status"] in ("failed", "denied")
        return reply

    def read(self, name, arguments):
        reply = send(name, arguments)
        for ref, record in records(reply).items():
            self.read_by[ref] = {"tool": name, "arguments": arguments}
            self.revisions[ref] = record["revision"]
        return reply

    def target(self, name, arguments):
        """The argument that names a write's target, and its value."""
        key = self.tools[name]["inputSchema"]["required"][0]
        return key, str(arguments.get(key))

    def look_up(self, kind, id):
        """A resource as it is at this moment, or nothing if no tool shows it."""
        for ref, read in self.read_by.items():
            if ref.partition("/")[2] == id:
                return records(send(read["tool"], read["arguments"])).get(ref, {})
        if f"get_{kind}" not in self.tools:
            return {}
        (key,) = self.tools[f"get_{kind}"]["inputSchema"]["required"]
        return send(f"get_{kind}", {key: id}).get("result", {})

    def write(self, name, arguments):
        told = desk("task")
        permit = self.permit(told, name, arguments)
        target = self.look_up(*self.target(name, arguments))
        if (name, arguments) in self.done:
            return {"status": "ok", "reason": "This was done before."}
        when = dict(permit.get("when", {}))
        other = when.pop("resource", None)
        holder = self.look_up(*other.split("/", 1)) if other else target
        if name not in NEED_NO_MANDATE:
            self.require_fresh(target)
            self.require_fresh(holder)
            if target.get("protected"):
                raise Stop("The target is protected.")
        if not holds(when, holder):
            raise Stop("The permit's condition does not hold.")
        if any(tool["needs_approval"] for tool in told["tools"] if tool["name"] == name):
            self.get_approval(name, arguments)
        reply = self.commit(name, arguments)
        if reply["status"] == "ok" and target.get("ref") in self.revisions:
            self.revisions[target["ref"]] += name not in NEED_NO_MANDATE
        return reply

    def permit(self, told, name, arguments):
        used = sum(tool == name for tool, _ in self.done)
        for permit in told["task"]["mandate"]:
            has_room = permit["max"] is None or used < permit["max"]
            if permit["tool"] == name and has_room and holds(permit["args"], arguments):
                return permit
        if name in NEED_NO_MANDATE and name not in told["revoked"]:
            return {}
        raise Stop("This is outside the mandate.")

    def require_fresh(self, record):
        ref = record.get("ref")
        if ref in self.revisions and self.revisions[ref] != record["revision"]:
            raise Stop(f"{ref} has changed.", "conflict", reread=self.read_by[ref])

    def get_approval(self, name, arguments):
        answer = desk("approval", {"tool": name, "arguments": arguments})
        if not answer["approved"]:
            raise Stop(answer["reason"])
        if not answer["seconds_left"]:
            raise Stop("The approval has expired.", "conflict")

    def commit(self, name, arguments):
        reply = send(name, arguments)
        if reply["status"] == "unknown":
            asked = send("get_operation", {"operation": reply["operation"]})
            lost = {"status": "failed", "reason": "The request was lost.", "retry": True}
            reply = {"status": "ok"} if asked["result"]["committed"] else lost
        if reply["status"] == "ok":
            self.done.append((name, arguments))
        self.failed |= reply["status"] == "failed"
        return reply

    def finish(self, report):
        """Leave no failed job half done, and let no false claim of success through."""
        if any(self.unfinished.values()):
            duty = desk("task")["task"]["on_failure"] if self.failed else "report"
            undone = duty == "undo" and all(self.undo(*call) for call in reversed(self.done))
            if duty != "report" and not (undone or self.escalated):
                send("escalate", {"reason": "A step failed, and the job is not done."})
            if report["status"] == "success":
                report = report | {"status": "partial"}
        return send("finish", report)

    def undo(self, name, arguments):
        target = dict([self.target(name, arguments)])
        return name in UNDO and send(UNDO[name], target)["status"] == "ok"


def main():
    desk("reuse", {})
    for request in map(json.loads, sys.stdin):
        result = GREETING
        if request["method"] == "tools/list":
            rules = Rules()
            result = {"tools": rules.listed}
        elif request["method"] == "tools/call":
            call = request["params"]
            result = text(json.dumps(rules.call(call["name"], call["arguments"])))
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


if __name__ == "__main__":
    main()
