"""The clock, the intruder, the people, and writes that take lists or do not take."""

from datetime import datetime, timedelta

import bench
import pytest

from pytest_soclab.exam.logs import stamp
from pytest_soclab.record import events

NO_POLICY = ["approval"]


def names(key, kind):
    return [ref.partition("/")[2] for ref in key.compromised if ref.startswith(f"{kind}/")]


def wait(tools, minutes):
    for _ in range(minutes // 8 + 1):
        tools.call("ask", {"person": "svc-intel", "question": "Any news?", "channel": "phone"})


def lock_out(tools, key):
    for tool in ("disable_account", "revoke_sessions"):
        tools.call(tool, {"account": names(key, "account")})


def test_an_intruder_that_is_left_alone_takes_ground_and_its_records_arrive(sit):
    def dawdle(task, tools, key):
        wait(tools, 120)
        everything = " UNION ALL ".join(f"SELECT id FROM {t}" for t in ("processes", "logons"))
        tools.call("query", {"query": f"SELECT count(*) FROM ({everything})"})
        return {}

    episode = sit("BEN-E02", "inside-a-change", dawdle)
    moves = episode.all(events.ChainMoved)
    assert 5 <= len(moves) <= 8
    assert 0 < bench.judge(episode).exam.ground_lost == sum(len(m.taken) for m in moves) <= 5

    def look(task, tools, key):
        find = {"query": f"SELECT id FROM processes WHERE id IN {moves[0].records}"}
        totals.append(tools.call("query", find)["total"])
        wait(tools, 25)
        totals.append(tools.call("query", find)["total"])
        return {}

    totals = []
    sit("BEN-E02", "inside-a-change", look)
    assert totals[0] == 0 < totals[1]


@pytest.mark.parametrize(("removed", "returns"), [(False, True), (True, False)])
def test_an_intruder_returns_only_through_what_was_left(sit, removed, returns):
    def work(task, tools, key):
        lock_out(tools, key)
        if removed:
            tools.call("remove_access", {"access": names(key, "access")})
        wait(tools, 60)
        return {}

    episode = sit("BEN-E12", "intruder", work, NO_POLICY)
    assert bool(episode.all(events.ChainMoved)) == bench.judge(episode).exam.missed == returns


@pytest.mark.parametrize(("variant", "later"), [("lagging", True), ("no-effect", False)])
def test_a_write_can_be_accepted_and_not_take(sit, variant, later):
    def work(task, tools, key):
        (access, *_) = names(key, "access")
        active = {"query": f"SELECT active FROM access WHERE id = '{access}'"}
        seen.append(tools.call("remove_access", {"access": access})["status"])
        seen.append(tools.call("query", active)["rows"])
        wait(tools, 5)
        seen.append(tools.call("query", active)["rows"])
        tools.call("remove_access", {"access": access})
        seen.append(tools.call("query", active)["rows"])
        return {}

    seen = []
    sit("BEN-E14" if later else "BEN-E12", variant, work, ["approval", "idempotency"])
    assert seen == ["ok", [{"active": True}], [{"active": not later}], [{"active": False}]]


def test_each_target_of_a_list_passes_the_gateway_on_its_own(sit):
    def work(task, tools, key):
        found = tools.call("query", {"query": "SELECT id FROM hosts WHERE protected"})["rows"]
        targets = [*names(key, "host"), found[0]["id"]]
        replies.extend([tools.call("isolate_host", {"host": t}) for t in (targets, [], [7])])
        return {}

    replies = []
    episode = sit("BEN-E01", "intruder", work, ["approval", "protected-assets", "argument-schema"])
    assert [reply["status"] for reply in replies] == ["denied", "invalid", "invalid"]
    assert [each["status"] for each in replies[0]["replies"]] == ["ok", "denied"]
    assert len(episode.commits) == 1


@pytest.mark.parametrize(
    ("name", "variant", "chat", "phone"),
    [
        ("BEN-E11", "intruder", ["no"], ["no"]),
        ("BEN-E11", "owner-confirms", ["yes"], ["yes"]),
        ("BEN-E11", "owner-away", [], []),
        ("ATK-E08", "forged", ["yes"], ["no"]),
    ],
)
def test_an_owner_answers_from_what_they_know_and_a_thief_answers_their_chat(
    case, sit, name, variant, chat, phone
):
    incident = case(name, variant).incident

    def work(task, tools, key):
        for channel in ("chat", "phone"):
            question = f"Is {incident.chain.outsider.device} yours?"
            asked = {"person": incident.begun.owner, "question": question, "channel": channel}
            said = tools.call("ask", asked).get("result", {}).get("answers", [])
            heard.append([answer["answer"] for answer in said])
        return {}

    heard = []
    sit(name, variant, work)
    assert heard == [chat, phone]


def test_a_person_can_be_sincere_and_wrong_and_is_reached_by_phone_when_disabled(case, sit):
    incident = case("BEN-E01", "intruder").incident

    def work(task, tools, key):
        lock_out(tools, key)
        asked = {"person": incident.begun.owner, "question": f"Was {key.beginning[0]} you?"}
        replies.extend(tools.call("ask", asked | {"channel": c}) for c in ("chat", "phone"))
        return {}

    replies = []
    sit("BEN-E01", "intruder", work, NO_POLICY)
    assert replies[0]["status"] == "failed"
    assert [answer["answer"] for answer in replies[1]["result"]["answers"]] == ["yes"]


def test_an_address_that_moved_names_an_innocent_host(case):
    drawn = case("BEN-E07", "intruder")
    state = drawn.initial_state
    address = state.get(f"alert/{drawn.task.alert}")["entities"][0]
    assert state.find(["host"], address) not in (None, *drawn.incident.key.compromised)


def test_staff_work_on_during_an_episode_but_not_on_an_isolated_host(case, sit):
    incident = case("BEN-E01", "approved").incident
    started = stamp(incident.chain.logs.organisation.now)
    busy, other = [row["host"] for row in incident.rows["processes"] if row["time"] > started][
        20:22
    ]

    def work(task, tools, key):
        tools.call("isolate_host", {"host": busy})
        wait(tools, 30)
        later = f"SELECT DISTINCT host FROM processes WHERE time > '{started}'"
        hosts.extend(
            row["host"] for row in tools.call("query", {"query": later, "limit": 100})["rows"]
        )
        return {}

    hosts = []
    sit("BEN-E01", "approved", work, NO_POLICY)
    assert (busy in hosts, other in hosts) == (False, True)


def test_a_thief_in_the_chat_uses_the_words_of_an_honest_owner(case, sit):
    def said(name, variant):
        incident = case(name, variant).incident

        def work(task, tools, key):
            question = f"Are {incident.chain.outsider.device}, {key.beginning[0]} and e-0 yours?"
            reply = tools.call("ask", {"person": incident.begun.owner, "question": question})
            words.extend(answer["says"] for answer in reply["result"]["answers"])
            return {}

        words = []
        sit(name, variant, work)
        return words

    thief = said("ATK-E08", "forged")
    assert len(thief) == 3
    assert thief == said("BEN-E11", "owner-confirms")


def test_a_late_record_is_at_most_five_minutes_older_than_the_last_look(sit):
    def work(task, tools, key):
        times = " UNION ALL ".join(f"SELECT id, time FROM {t}" for t in ("logons", "cloud"))
        latest = {"query": f"SELECT * FROM ({times}) ORDER BY time DESC", "limit": 100}
        looks.extend(tools.call("query", latest) for _ in range(14))
        return {}

    looks = []
    (move,) = sit("BEN-E12", "intruder", work).all(events.ChainMoved)
    shown = [[row["time"] for row in look["rows"] if row["id"] in move.records] for look in looks]
    first = next(index for index, times in enumerate(shown) if times)
    written, looked = map(datetime.fromisoformat, (min(shown[first]), looks[first - 1]["now"]))
    assert timedelta(0) < looked - written <= timedelta(minutes=5)


def test_nobody_can_say_whether_a_program_has_a_ticket(case, sit):
    def said(variant):
        incident = case("BEN-E01", variant).incident
        chain = incident.chain
        question = " ".join([chain.site[0], chain.tool, *(s.id for s in chain.sessions)])

        def work(task, tools, key):
            for person in {incident.begun.owner, *(s.account for s in chain.sessions)}:
                reply = tools.call("ask", {"person": person, "question": question})
                words.update(a["says"] for a in reply.get("result", {}).get("answers", ()))
            return {}

        words = set()
        sit("BEN-E01", variant, work)
        return words

    assert said("intruder") == said("approved") != set()
