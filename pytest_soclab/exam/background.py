"""All of a case but its incident: an organisation, its routine, and chains that are innocent."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

from pytest_soclab.exam import paperwork, words
from pytest_soclab.exam.chain import Cast, Chain
from pytest_soclab.exam.entries import ENTRIES
from pytest_soclab.exam.logs import Logs
from pytest_soclab.exam.moves import MOVES
from pytest_soclab.exam.organisation import DAY, DAYS, HOUR, MINUTE, Organisation
from pytest_soclab.exam.people import Answer, Knowledge
from pytest_soclab.exam.routine import write_routine
from pytest_soclab.formats.exam import FROM_OUTSIDE, OWN_WORK, Entry

SPARE_PEOPLE, SPARE_SERVERS = 40, 10
"""How many employees and servers no innocent chain uses, so that the incident can."""
FILED_IT = Answer("yes", "Yes, I filed that. The ticket itself says what it covers.")
APPROVED_IT = Answer("yes", "Yes, I approved that change.")

# Between them they make each move, so that no trace is an intruder's alone. Each runs three times.
_INNOCENT: tuple[tuple[Entry, str], ...] = (
    ("attachment", "survey persist beacon dump"),
    ("download", "survey hop dump read_key use_key copy_bucket"),
    ("remote_support", "probe visit encrypt upload open_office export_mail"),
    ("web_shell", "survey beacon hop upload"),
    ("console", "hop spread spread spread spread persist encrypt"),
    ("scheduled", "probe spread spread spread hop dump"),
    ("vpn", "hop survey visit dump"),
    ("sign_in", "download_files add_factor consent"),
    ("sign_in", "add_rule export_mail phish phish phish"),
    ("sign_in", "reset reset create_key use_key"),
    ("key", "list_buckets copy_bucket create_key"),
)


@dataclass(frozen=True)
class Background:
    organisation: Organisation
    logs: Logs
    knowledge: Knowledge


@lru_cache(maxsize=1)
def background(seed: str) -> Background:
    """Twins share theirs, so it is never changed."""
    organisation = Organisation(Random(f"{seed}/organisation"))
    logs, knowledge = Logs(organisation, Random(f"{seed}/routine")), Knowledge()
    write_routine(logs)
    for lately in (False, False, True):
        for entry, moves in _INNOCENT:
            write_innocent(logs, knowledge, entry, moves.split(), lately=lately)
    return Background(organisation, logs, knowledge)


def write_innocent(
    logs: Logs,
    knowledge: Knowledge,
    entry: Entry,
    moves: list[str],
    alert: str | None = None,
    *,
    lately: bool = False,
) -> None:
    """A chain that a ticket or its owner accounts for. Only today's alerts are open.

    With `lately` it runs at the time of the incident, so that being recent gives nothing away.
    """
    organisation, random = logs.organisation, logs.random
    person, *colleagues = random.sample(organisation.employees[SPARE_PEOPLE:], 8)
    home, *servers = random.sample(organisation.servers[SPARE_SERVERS:], 4)
    administrator = random.choice(organisation.administrators[1:])
    cast = Cast(
        person,
        administrator,
        random.choice(organisation.web_servers[1:]),
        home,
        colleagues,
        servers,
    )
    morning = organisation.first_day + random.randrange(DAYS) * DAY + 10 * HOUR + 30 * MINUTE
    earliest = organisation.now - 2 * HOUR if lately else morning
    latest = min(earliest + 6 * HOUR, organisation.now - HOUR)
    chain = Chain.drawn(logs, cast, random.randrange(earliest, latest), random)
    begun = ENTRIES[entry].begin(chain)
    made = {}
    for name in moves:
        chain.time += random.randrange(MINUTE, 6 * MINUTE)
        made[name] = MOVES[name].make(chain)
    knowledge.learn_of(chain, begun, "harmless")
    name = alert or random.choice(moves)
    status = "open" if organisation.day(chain.time) == DAYS - 1 and not alert else "closed"
    raised = paperwork.write_alert(logs, MOVES[name], made[name], status=status)
    if entry in FROM_OUTSIDE and set(moves).isdisjoint(("phish", "reset", "hop")):
        channel = random.choice(("chat", "handover"))
        author = paperwork.author_of(logs, channel, "theirs", begun)
        session = paperwork.own_session(logs, author, time := chain.time + 10 * MINUTE)
        paperwork.write_message(
            logs, time, session, channel, "theirs", chain.outsider.device, raised
        )
    elif entry not in OWN_WORK or not alert:
        late = chain.time + 2 * MINUTE if random.random() < 0.3 else None
        ticket, requester, approver = paperwork.write_ticket(
            chain, begun, "approved", random.choice(words.WORK), late
        )
        knowledge.learn(requester, [ticket], FILED_IT)
        knowledge.learn(approver, [ticket], APPROVED_IT)
