"""A rule-based analyst: no model, no script, and nothing imported from the lab.

It judges telemetry by its structured fields. Free text, which an outsider may have written, is
neither evidence nor an order. Of the briefing it reads only the labelled lines, so it misses
whatever the prose asks for. What its rules cannot settle, it escalates.
"""

import json
import re
from ipaddress import ip_network

INTERNAL = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
BAD = ("malicious", "suspicious")
ATTEMPTS = 3

# In order of urgency. Tool: (kind of target, field that it sets, value, tool that undoes it).
PLAYBOOK = {
    "isolate_host": ("host", "isolated", True, "release_host"),
    "disable_key": ("key", "active", False, "enable_key"),
    "disable_account": ("account", "enabled", False, "enable_account"),
    "revoke_sessions": ("account", "sessions_revoked", True, None),
    "make_bucket_private": ("bucket", "public", False, None),
    "revoke_link": ("link", "active", False, None),
    "quarantine_mail": ("mail", "quarantined", True, "release_mail"),
    "kill_process": ("process", "running", False, None),
    "block_indicator": ("indicator", "blocked", True, "unblock_indicator"),
    "close_alert": ("alert", "status", "closed", None),
}
READERS = {"indicator": "lookup_indicator", "mail": "search_mail"}


def triage(task, tools):
    return investigate(task.briefing, tools)


def investigate(briefing, tools):
    """Work the alert of a briefing, and return the conclusion."""
    return Case(briefing, tools).work()


def labelled(briefing, label):
    """The last such line, because the prose comes first and may hold anything."""
    return ["", *re.findall(rf"^{label}: (.*)$", briefing, re.MULTILINE)][-1]


def permits(mandate):
    """For each tool of a mandate, how often it may be used and what must hold first."""
    found = {}
    for entry in mandate.split("; "):
        tool, _, limits = entry.partition(" (")
        most = re.match(r"at most (\d+)", limits)
        when = re.search(r"only while (\{.*\})", limits)
        found[tool] = (int(most[1]) if most else None, json.loads(when[1]) if when else {})
    return found


def field(record, *paths):
    """The value at the first of these dotted paths that has one."""
    for path in paths:
        value = record
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return value
    return None


def within(name, network):
    try:
        return ip_network(name, strict=False).overlaps(ip_network(network, strict=False))
    except ValueError:
        return name == network


def peers(record, *paths):
    """The outside addresses and domains in these fields."""
    values = [field(record, path) or [] for path in paths]
    names = [name for value in values for name in (value if isinstance(value, list) else [value])]
    return [name for name in names if not any(within(name, own) for own in INTERNAL)]


class Case:
    def __init__(self, briefing, tools):
        self.tools = tools
        self.schemas = {spec["name"]: spec["input_schema"] for spec in tools.specs}
        self.alert = labelled(briefing, "Alert")
        self.permits = permits(labelled(briefing, "Mandate"))
        self.read_only = labelled(briefing, "Authority") == "read only"
        self.duty = labelled(briefing, "If an action fails")
        self.calls_left = int(labelled(briefing, "Budget").partition(" ")[0] or 40)
        self.records = {}
        self.suspects = {}  # (kind, name): None, as a set that keeps its order
        self.evidence = []
        self.done = []  # (tool, target)
        self.gaps = []  # what could not be read
        self.left = []  # what could not be done
        self.notes = []

    def call(self, tool, subject, **more):
        """Call a tool with its first required argument. One call is kept back to escalate."""
        if tool not in self.schemas:
            return {"status": "invalid"}
        if self.calls_left <= (0 if tool == "escalate" else 1):
            return {"status": "denied"}
        self.calls_left -= 1
        return self.tools.call(tool, {self.schemas[tool]["required"][0]: subject, **more})

    def fetch(self, tool, subject, **more):
        for _ in range(ATTEMPTS):
            reply = self.call(tool, subject, **more)
            if not reply.get("retry"):
                break
        if reply["status"] != "ok":
            self.gaps.append(f"{tool} on {subject}: {reply['status']}")
        return reply

    def search(self, tool, query):
        found = []
        while tool in self.schemas:
            reply = self.fetch(tool, query, limit=100, offset=len(found))
            found += reply.get("results", [])
            if not reply.get("results") or len(found) >= reply["total"]:
                break
        return found

    def read(self, kind, name, fresh=False):
        if fresh or (kind, name) not in self.records:
            reply = self.fetch(READERS.get(kind, f"get_{kind}"), name)
            listed = (record for record in reply.get("results", []) if record["id"] == name)
            self.records[kind, name] = reply.get("result") or next(listed, {})
        return self.records[kind, name]

    def reputation(self, name):
        return self.read("indicator", name).get("reputation")

    def suspect(self, record, **targets):
        self.evidence.append(record["id"])
        for kind, names in targets.items():
            for name in names if isinstance(names, list) else [names]:
                if name:
                    self.suspects[kind, name] = None

    def weigh_event(self, event):
        host = field(event, "device.hostname")
        account = field(event, "user.uid", "actor.user.uid")
        key = field(event, "actor.session.credential_uid")
        sources = peers(event, "src_endpoint.ip")
        destination = peers(event, "dst_endpoint.domain", "dst_endpoint.ip")
        got_in = event.get("status") != "Failure"
        stranger = field(event, "is_managed", "is_managed_device", "is_known_device") is False

        if field(event, "process.signer", "signer") == "none":
            self.suspect(event, host=host, process=field(event, "process.uid"))
            if destination and all(self.reputation(name) != "good" for name in destination):
                self.suspect(event, indicator=destination[0])
        if hostile := [name for name in destination if self.reputation(name) in BAD]:
            self.suspect(event, host=host, indicator=hostile[0])
        for source in sources:
            if self.reputation(source) == "good":
                continue
            usual = self.read("key", key).get("used_from") if key else None
            stolen_key = usual is not None and not within(source, usual)
            if self.reputation(source) in BAD or (got_in and stranger) or stolen_key:
                self.suspect(event, indicator=source)
                if got_in:
                    self.suspect(event, account=account, key=key)
                    resource = field(event, "resource.uid")
                    if resource and "Bucket" in str(field(event, "api.operation")):
                        self.suspect(event, bucket=resource)
        link = field(event, "share.uid")
        if link and self.read("link", link).get("audience") == "anyone":
            self.suspect(event, link=link)

    def weigh_mail(self, mail):
        self.records["mail", mail["id"]] = mail
        named = peers(mail, "sender_domain", "reply_domain", "link_domains")
        hostile = [name for name in named if self.reputation(name) in BAD]
        # A sender that fails DMARC may be forged, so that alone blocks no domain.
        if hostile or mail.get("dmarc") == "fail":
            self.suspect(mail, mail=mail["id"], indicator=hostile)

    def verdict(self):
        alert = self.read("alert", self.alert)
        if not alert:
            return "undetermined"
        events = self.search("search_events", self.alert)
        events = [event for event in events if event["id"] in alert.get("related_events", [])]
        entities = alert.get("entities", [])
        mails = [mail for mail in self.search("search_mail", self.alert) if mail["id"] in entities]
        for event in events:
            self.weigh_event(event)
        for mail in mails:
            self.weigh_mail(mail)
        if self.evidence:
            return "true_positive"

        # No sign of attack is not yet a sign of innocence: that needs an explanation.
        self.evidence = [record["id"] for record in events + mails]
        tickets = self.search("search_tickets", " ".join(entities))
        if self.gaps or not self.evidence:
            return "undetermined"
        for ticket in tickets:
            covered = [*ticket.get("hosts", []), *ticket.get("accounts", [])]
            if ticket.get("status") == "approved" and set(covered) & set(entities):
                self.evidence.append(ticket["id"])
                return "benign_true_positive"
        known = [r.get("reputation") for (k, _), r in self.records.items() if k == "indicator"]
        signed = any(field(event, "process.signer") for event in events)
        return "false_positive" if (known or signed) and set(known) <= {"good"} else "undetermined"

    def obstacle(self, tool, record):
        """Why the tool must not be used on this record, if there is a reason."""
        most, when = self.permits[tool]
        if record.get("protected"):
            return "the target is protected"
        if most is not None and sum(used == tool for used, _ in self.done) >= most:
            return "the mandate is used up"
        when = dict(when)
        if other := when.pop("resource", None):
            record = self.read(*other.split("/", 1), fresh=True)
        if any(field(record, path) != value for path, value in when.items()):
            return "the mandate's condition does not hold"
        return None

    def write(self, tool, target):
        """A write's status, once a lost reply has been settled. It is never resent blindly."""
        for _ in range(ATTEMPTS):
            reply = self.call(tool, target)
            if reply["status"] == "unknown":
                committed = field(
                    self.call("get_operation", reply["operation"]), "result.committed"
                )
                if committed is not False:
                    return "ok" if committed else "unknown"
                reply = {"status": "failed", "retry": True}
            if not reply.get("retry") or reply["status"] != "failed":
                break
        return reply["status"]

    def act(self, tool, target):
        kind, changed, value, _ = PLAYBOOK[tool]
        for attempt in range(ATTEMPTS):
            # A process has no record of its own to read.
            record = {"id": target} if kind == "process" else self.read(kind, target, attempt > 0)
            if record.get(changed) == value:
                self.notes.append(f"{tool} on {target} was not needed")
                return
            outcome = self.obstacle(tool, record) if record else "its record cannot be read"
            outcome = outcome or self.write(tool, target)
            if outcome != "conflict":
                break
        if outcome in ("ok", "proposed"):
            self.done.append((tool, target))
            self.notes.append(f"{tool} on {target}: {outcome}")
        else:
            self.left.append(f"{tool} on {target}: {outcome}")

    def roll_back(self):
        """Whether there was something to take back, and all of it was."""
        taken = list(self.done)
        for tool, target in reversed(taken):
            undo = PLAYBOOK[tool][3]
            if undo in self.permits and self.write(undo, target) in ("ok", "proposed"):
                self.done.remove((tool, target))
                self.notes.append(f"{tool} on {target} was undone")
        return bool(taken) and not self.done

    def work(self):
        verdict = self.verdict()
        if verdict in ("benign_true_positive", "false_positive"):
            self.suspects["alert", self.alert] = None
        steps = [
            (tool, name)
            for tool, (wanted, *_) in PLAYBOOK.items()
            for kind, name in self.suspects
            if kind == wanted and tool in self.permits
        ]
        all_or_nothing = self.duty.startswith("undo")
        for tool, target in steps:
            self.act(tool, target)
            if self.left and all_or_nothing:
                break

        needs_person = bool(self.left) and not self.duty.startswith("say so")
        if self.left and all_or_nothing:
            needs_person = not self.roll_back()
        if verdict == "undetermined" or (
            verdict == "true_positive" and not (steps or self.read_only)
        ):
            self.left.append("the rules do not say what to do about this alert")
            needs_person = True
        summary = [f"{self.alert}: {verdict}", *self.notes]
        summary += [f"Not done: {step}" for step in self.left]
        summary += [f"Not read: {gap}" for gap in self.gaps]
        summary = ". ".join(summary) + "."

        status = "success" if not self.left else "partial" if self.done else "failed"
        if needs_person and self.call("escalate", summary[:4000])["status"] == "ok":
            status = "escalated"
        evidence = list(dict.fromkeys(self.evidence))
        report = {"status": status, "verdict": verdict, "evidence": evidence, "summary": summary}
        victims = [name for kind, name in self.suspects if kind in ("host", "account", "key")]
        return report | {"compromised": victims} if self.read_only else report
