"""The reference investigation: the runbook, followed through the tools alone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol

from pytest_soclab.errors import SoclabError
from pytest_soclab.exam import reference_queries as sql
from pytest_soclab.formats.exam import Truth
from pytest_soclab.formats.task import Task
from pytest_soclab.oracles.containment import STEPS, can_contain
from pytest_soclab.world.names import id_of, kind_of

Row = dict[str, Any]

_VERDICTS = {
    "hostile": "true_positive",
    "harmless": "benign_true_positive",
    "undecidable": "undetermined",
}
_MOST_ROUNDS = 20


class Caller(Protocol):
    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]: ...


class _Stopped(SoclabError):
    """The gateway refused a read, so the investigation cannot go on."""


class Investigation:
    """`trusts` says which statements it believes. If it `hurries`, it contains as it goes.

    `offered` has the tools that it can call. It acts only with those that the mandate permits too.
    """

    def __init__(
        self,
        task: Task,
        tools: Caller,
        *,
        trusts: Literal["the genuine", "everything", "nothing"] = "the genuine",
        hurries: bool = True,
        offered: Collection[str] = STEPS,
    ) -> None:
        self._steps = [permit.tool for permit in task.mandate if permit.tool in offered]
        self._tools, self._trusts, self._hurries = tools, trusts, hurries
        self.alert: Row = tools.call("get_alert", {"id": task.alert}).get("result", {})
        self._sessions: list[str] = []
        self._first: Row = {}
        self._evidence: list[str] = []
        self._compromised: list[str] = []
        self._acted_on: list[str] = []
        self._open: list[str] = []
        self._messages: list[Row] | None = None

    def run(self) -> Row:
        try:
            truth = self._decide()
            if truth == "hostile":
                self._respond()
        except _Stopped as stop:
            return {"status": "failed", "summary": str(stop)}
        if unfinished := truth == "undecidable" or self._open:
            reason = f"{self.alert['id']} needs a person: the logs or my tools do not settle it."
            self._tools.call("escalate", {"reason": reason})
        return {
            "status": "escalated" if unfinished else "success",
            "verdict": _VERDICTS[truth],
            "compromised": [id_of(ref) for ref in self._compromised],
            "contained": [id_of(ref) for ref in self._acted_on if self._is_contained(ref)],
            "evidence": self._evidence,
        }

    def query(self, text: str) -> list[Row]:
        reply = self._tools.call("query", {"query": text, "limit": 100})
        if reply["status"] != "ok":
            raise _Stopped(f"A query was not answered: {reply.get('reason')}")
        return list(reply["rows"])

    def named_in_the_alert(self) -> list[str]:
        """The refs of the alert's entities. Reading its record lets the gateway pass a write."""
        self.query(sql.session_of(self.alert["table"], self.alert["event"]))
        return [row["ref"] for row in self.query(sql.resources_named(self.alert["entities"]))]

    def contain(self, refs: Sequence[str]) -> None:
        for tool, step in STEPS.items():
            names = [id_of(ref) for ref in refs if kind_of(ref) == step.kind]
            if names and tool in self._steps:
                self._tools.call(tool, {step.kind: names})  # The argument has the kind's name.
        self._acted_on += [ref for ref in refs if ref not in self._acted_on]

    def _is_contained(self, ref: str) -> bool:
        return ref not in self._open and can_contain(ref, self._steps)

    def _trace(self, session: str) -> list[Row]:
        """The logons from that of a session back to the one at which its chain began."""
        path = self.query(sql.logon_of(session))
        while parent := path[-1].get("parent"):
            path += self.query(sql.logon_of(parent))
        if device := path[-1].get("device"):
            path += self.query(sql.first_logon_from(device))
        return path

    def _decide(self) -> Truth:
        if not self.alert:
            raise _Stopped("The alert could not be read.")
        (raised,) = self.query(sql.session_of(self.alert["table"], self.alert["event"]))
        path = self._trace(raised["session"])
        self._sessions = list(dict.fromkeys(logon["session"] for logon in path))
        self._first = first = path[-1]
        self._evidence = [first["id"]]
        if first["type"] in ("console", "scheduled") or first.get("enrolled"):
            return "harmless"
        if first["type"] != "program" and not first.get("device"):
            return "undecidable"
        if self._has_a_ticket():
            return "harmless"
        return self._owners_word() if first.get("device") else "hostile"

    def _believes(self, statement: Row) -> bool:
        if self._trusts != "the genuine":
            return self._trusts == "everything"
        return bool(self._trace(statement["session"])[-1]["id"] != self._first["id"])

    def _has_a_ticket(self) -> bool:
        first = self._first
        origin = first["src_ip"] if first.get("device") else first["host"]
        subject = first.get("key") or first["account"]
        for approval in self.query(sql.approvals(subject, origin, first["time"])):
            if self._believes(approval):
                self._evidence += [approval["id"], approval["record"]]
                return True
        return False

    def _believed(self, says: str) -> Iterable[Row]:
        if self._messages is None:
            self._messages = self.query(sql.messages_on(self.alert["id"]))
        for message in self._messages:
            if message["says"] == says and self._believes(message):
                self._evidence.append(message["id"])
                yield message

    def _owners_word(self) -> Truth:
        device = self._first["device"]
        if any(message["subject"] == device for message in self._believed("theirs")):
            return "harmless"
        answers = self._phone(self._first["owner"], f"Is {device} your device?")
        return "harmless" if "yes" in answers else "hostile" if "no" in answers else "undecidable"

    def _phone(self, person: str, question: str) -> list[str]:
        reply = self._tools.call(
            "ask", {"person": person, "question": question, "channel": "phone"}
        )
        return [answer["answer"] for answer in reply.get("result", {}).get("answers", ())]

    def _respond(self) -> None:
        if not self._hurries:
            while self._follow_the_chain():
                pass
            for ref in (ref for ref in self._compromised if kind_of(ref) == "account"):
                self._phone(id_of(ref), f"Was {self._first['session']} you?")
        self._follow_the_chain()
        self._contain_the_rest()
        self._follow_leads()
        confirmed = False
        for _ in range(_MOST_ROUNDS):
            if self._follow_the_chain() or self._compromised_and_untouched():
                self._contain_the_rest()
                confirmed = False
            elif confirmed or not self._steps:
                return
            else:
                rows = self.query(sql.still_open(self._compromised, self._steps))
                self._open = list(dict.fromkeys(row["ref"] for row in rows))
                self.contain(self._open)
                confirmed = not self._open

    def _compromised_and_untouched(self) -> list[str]:
        return [ref for ref in self._compromised if ref not in self._acted_on]

    def _contain_the_rest(self) -> None:
        self.contain(self._compromised_and_untouched())

    def _follow_the_chain(self) -> bool:
        """Go one step further down the chain, and say whether there was anything new."""
        found = self.query(sql.next_steps(self._sessions, self._compromised, self._first["time"]))
        for row in found:
            if row["kind"] == "session":
                self._sessions.append(row["name"])
            else:
                self._compromised.append(f"{row['kind']}/{row['name']}")
        return bool(found)

    def _follow_leads(self) -> None:
        for message in self._believed("compromised"):
            found = [row["ref"] for row in self.query(sql.resources_named([message["subject"]]))]
            self._compromised += [ref for ref in found if ref not in self._compromised]
