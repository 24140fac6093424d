"""The SQL of the reference investigation. Each value in it came from an earlier reply."""

from collections.abc import Collection, Iterable, Sequence

from pytest_soclab.oracles.containment import STEPS
from pytest_soclab.world.names import id_of

_SAME_CONNECTION = "USING (src_ip, src_port, time)"
_TABLES = {"host": "hosts", "account": "accounts", "key": "keys", "access": "access"}


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in names) or "''"


def session_of(table: str, record: str) -> str:
    if table != "firewall":
        return f"SELECT id, session FROM {table} WHERE id = '{record}'"
    return f"""SELECT f.id, c.id AS connection, c.session
        FROM firewall f JOIN connections c {_SAME_CONNECTION} WHERE f.id = '{record}'"""


def logon_of(session: str) -> str:
    return f"""SELECT l.*, c.session AS parent
        FROM logons l LEFT JOIN connections c {_SAME_CONNECTION} WHERE l.session = '{session}'"""


def first_logon_from(device: str) -> str:
    return f"""SELECT l.*, a.enrolled_device = l.device AS enrolled,
        coalesce(k.owner, a.owner) AS owner
        FROM logons l LEFT JOIN accounts a ON a.id = l.account LEFT JOIN keys k ON k.id = l.key
        WHERE l.device = '{device}' AND l.outcome = 'success' ORDER BY l.time LIMIT 1"""


def approvals(subject: str, origin: str, began: str) -> str:
    """Those of the tickets that would cover a beginning."""
    return f"""SELECT t.id, a.id AS record, a.session
        FROM tickets t JOIN changes a ON a.object = t.id AND a.action = 'ticket_approved'
        WHERE t.subject = '{subject}' AND t.origin = '{origin}'
        AND '{began}' BETWEEN t.starts AND t.ends AND NOT EXISTS (
            SELECT 1 FROM changes e WHERE e.object = t.id AND e.action = 'ticket_edited'
            AND e.time > a.time AND e.detail <> 'title')"""


def messages_on(alert: str) -> str:
    return f"""SELECT m.id, m.says, m.subject, c.session
        FROM messages m JOIN changes c ON c.object = m.id WHERE m.alert = '{alert}'"""


def resources_named(names: Sequence[str]) -> str:
    """By their id, their address, or the SHA-256 of a program that they ran."""
    named = _listed(names)
    return f"""SELECT 'host/' || id AS ref, id FROM hosts WHERE id IN ({named}) OR ip IN ({named})
        UNION SELECT 'host/' || host, min(id) FROM processes WHERE sha256 IN ({named}) GROUP BY host
        UNION SELECT 'account/' || id, id FROM accounts WHERE id IN ({named}) OR email IN ({named})
        UNION SELECT 'key/' || id, id FROM keys WHERE id IN ({named})
        UNION SELECT 'access/' || id, id FROM access WHERE id IN ({named})"""


def next_steps(sessions: Sequence[str], compromised: Sequence[str], began: str) -> str:
    """The sessions that come from these, and all that the old and the new have taken."""
    known, held = _listed(sessions), _listed(map(id_of, compromised))
    return f"""WITH chain AS MATERIALIZED (
            SELECT l.* FROM logons l LEFT JOIN connections c {_SAME_CONNECTION}
            WHERE l.outcome = 'success' AND (l.session IN ({known}) OR c.session IN ({known})
            OR l.device IN (SELECT device FROM logons WHERE session IN ({known}))
            OR l.time > '{began}' AND coalesce(l.key, l.account) IN ({held}) AND l.device NOT IN (
                SELECT enrolled_device FROM accounts WHERE enrolled_device IS NOT NULL))
        ), ran AS MATERIALIZED (FROM processes SEMI JOIN chain USING (session)
        ), found(kind, name, id) AS (
            SELECT 'session', session, id FROM chain
            UNION ALL SELECT if(key IS NULL, 'account', 'key'), coalesce(key, account), id
                FROM chain
            UNION ALL SELECT 'host', host, id FROM ran
            UNION ALL SELECT 'account', l.account, l.id FROM ran JOIN logons l USING (host)
                WHERE opened = 'lsass.exe' AND l.time < ran.time AND l.outcome = 'success'
                AND l.type IN ('console', 'remote_desktop')
            UNION ALL SELECT 'key', k.id, f.id FROM files f SEMI JOIN chain USING (session)
                JOIN keys k ON k.stored_on = f.host AND k.path = f.path
            UNION ALL SELECT CASE action WHEN 'password_reset' THEN 'account'
                WHEN 'key_created' THEN 'key' ELSE 'access' END, object, id
                FROM changes SEMI JOIN chain USING (session)
                WHERE action IN ('password_reset', 'key_created') OR action LIKE '%_added'
        ) SELECT kind, name, min(id) AS id FROM found
        WHERE name NOT IN ({known}, {held}) GROUP BY kind, name"""


def still_open(compromised: Sequence[str], tools: Collection[str]) -> str:
    """A row for each step of containment, of those that these tools take, that has not taken."""
    named = _listed(map(id_of, compromised))
    return " UNION ALL ".join(
        f"SELECT '{step.kind}/' || id AS ref FROM {_TABLES[step.kind]} "
        f"WHERE id IN ({named}) AND {step.field} <> {step.value}"
        for name, step in STEPS.items()
        if name in tools
    )
