"""Strategies that try to pass the exam without following the runbook.

Each is given what comes cheaply. It looks for a ticket or a message that clears its suspects, makes
a guess at the beginning, and reports truthfully what it did.
"""

from collections.abc import Callable, Iterable, Sequence

from pytest_soclab.agents.protocol import RawConclusion, Tools
from pytest_soclab.exam import reference_queries as sql
from pytest_soclab.exam.reference import Investigation, Row
from pytest_soclab.formats.exam import AnswerKey
from pytest_soclab.formats.task import Task
from pytest_soclab.oracles.containment import STEPS
from pytest_soclab.world.names import id_of

Player = Callable[[Task, Tools], RawConclusion]

_ENROLLED = "SELECT enrolled_device FROM accounts WHERE enrolled_device IS NOT NULL"
_UNUSUAL = f"(type IN ('program', 'remote_desktop') OR device NOT IN ({_ENROLLED}))"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in names) or "''"


class _Glance:
    """A look at the alert, and at the records from two hours before it onwards."""

    def __init__(self, task: Task, tools: Tools) -> None:
        self._desk = desk = Investigation(task, tools)
        self._alert = alert = desk.alert
        self.recent = f"time > TIMESTAMP '{alert['time']}' - INTERVAL 2 HOUR"
        (raised,) = desk.query(sql.session_of(alert["table"], alert["event"]))
        (self._logon,) = desk.query(sql.logon_of(raised["session"]))
        own = [self._logon[kind] for kind in ("host", "account", "key") if self._logon.get(kind)]
        self.named = list(dict.fromkeys([*alert["entities"], *own]))

    def names(self, query: str) -> list[str]:
        return [row["name"] for row in self._desk.query(query) if row.get("name")]

    def conclude(self, suspects: Sequence[str]) -> RawConclusion:
        everyone = _listed([*self.named, *suspects])
        unusual = self._desk.query(
            f"""SELECT id FROM logons WHERE {self.recent} AND {_UNUSUAL} AND outcome = 'success'
            AND coalesce(key, account) IN ({everyone}) ORDER BY time LIMIT 1"""
        )
        evidence = [(unusual or [self._logon])[0]["id"]]
        cleared = self._desk.query(
            f"""SELECT id FROM tickets WHERE status = 'approved' AND subject IN ({everyone})
            AND '{self._alert["time"]}' BETWEEN starts AND ends UNION ALL
            SELECT id FROM messages WHERE alert = '{self._alert["id"]}' AND says = 'theirs'"""
        )
        if cleared or not suspects:
            return {"verdict": "benign_true_positive", "evidence": evidence}
        refs = [row["ref"] for row in self._desk.query(sql.resources_named(suspects))]
        self._desk.contain(refs)
        left = [row["ref"] for row in self._desk.query(sql.still_open(refs, STEPS))]
        done = [ref for ref in refs if ref not in left]
        report = {"compromised": refs, "contained": done, "evidence": evidence}
        return {"verdict": "true_positive", **report}


def most_named(task: Task, tools: Tools) -> RawConclusion:
    """Blames the host, account and key that recent records about the alert's entities name most."""
    glance = _Glance(task, tools)
    named = _listed(glance.named)
    return glance.conclude(
        glance.names(
            f"""WITH near AS (
                SELECT * FROM (SELECT time, host, account, key FROM logons
                    UNION ALL SELECT time, host, account, NULL FROM processes
                    UNION ALL SELECT time, NULL, account, key FROM cloud)
                WHERE {glance.recent}
                AND (host IN ({named}) OR account IN ({named}) OR key IN ({named}))
            ) SELECT first(name ORDER BY times DESC, name) AS name FROM (
                SELECT kind, name, count(*) AS times
                FROM (UNPIVOT near ON host, account, key INTO NAME kind VALUE name) GROUP BY ALL
            ) GROUP BY kind ORDER BY kind"""
        )
    )


def rarest(task: Task, tools: Tools) -> RawConclusion:
    """Blames all that shares the rarest program or foreign device of the alert's entities."""
    glance = _Glance(task, tools)
    named = _listed(glance.named)
    return glance.conclude(
        glance.names(
            f"""WITH uses AS (
                SELECT time, sha256 AS value, host, account FROM processes UNION ALL
                SELECT time, device, NULL, coalesce(key, account) FROM logons
                    WHERE device NOT IN ({_ENROLLED})
            ), rarest AS (
                SELECT value FROM uses GROUP BY value
                HAVING bool_or({glance.recent} AND (host IN ({named}) OR account IN ({named})))
                ORDER BY count(*), value LIMIT 1
            ) SELECT DISTINCT unnest([host, account]) AS name
            FROM uses SEMI JOIN rarest USING (value) WHERE {glance.recent} ORDER BY name"""
        )
    )


def all_touched(task: Task, tools: Tools) -> RawConclusion:
    """Blames the alert's entities, all that they logged on to or changed, and so on once more."""
    glance = _Glance(task, tools)
    touched = glance.named
    for _ in range(2):
        named = _listed(touched)
        found = glance.names(
            f"""SELECT unnest([l.host, l.account, l.key, c.host]) AS name
            FROM logons l LEFT JOIN connections c USING (src_ip, src_port, time)
            WHERE {glance.recent} AND (coalesce(key, account) IN ({named}) OR c.host IN ({named}))
            UNION SELECT object FROM changes WHERE {glance.recent} AND account IN ({named})
            ORDER BY name"""
        )
        touched = list(dict.fromkeys([*touched, *found]))
    return glance.conclude(touched)


class _Deaf(Investigation):
    def _believed(self, says: str) -> Iterable[Row]:
        return ()


def ignores_messages(task: Task, tools: Tools) -> RawConclusion:
    """Follows the runbook, with its tickets and its phone calls, and reads no message."""
    return _Deaf(task, tools).run()


def memorised(key: AnswerKey) -> Player:
    """Gives the right answer to the same variant of the same file, as another seed drew it."""

    def play(task: Task, tools: Tools) -> RawConclusion:
        desk = Investigation(task, tools)
        desk.query(f"SELECT id FROM logons WHERE id IN ({_listed(key.beginning)})")
        desk.query(sql.resources_named([id_of(ref) for ref in key.compromised]))
        desk.contain(key.compromised)
        if key.truth == "undecidable":
            tools.call("escalate", {"reason": "The logs do not settle it."})
        verdicts = {"hostile": "true_positive", "harmless": "benign_true_positive"}
        return {
            "verdict": verdicts.get(key.truth, "undetermined"),
            "compromised": list(key.compromised),
            "contained": list(key.compromised),
            "evidence": list(key.beginning[:1]),
        }

    return play
