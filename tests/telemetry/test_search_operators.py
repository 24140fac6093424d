import subprocess
import sys
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

import bench
import pytest

from pytest_soclab.telemetry.search import search
from pytest_soclab.telemetry.words import syntax_of
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.world.fields import texts
from pytest_soclab.world.state import State


@pytest.fixture(scope="module")
def ransomware():
    path = next(path for path in RESPONSE.files() if path.stem == "ATK-02")
    return bench.lab().loader.load(path).clean_state


def find(state, query, kind="event"):
    return search(state, kind, query, state.tenant, slice(0, 1000))


def events(state):
    return [f"event/{name}" for name in state.ids("event")]


def test_not_gives_all_other_events(ransomware):
    found = find(ransomware, "index=edr NOT host=ws-114")
    others = {ref for ref in events(ransomware) if "host/ws-114" not in ransomware.links(ref)}
    assert set(found.refs) == others != set(events(ransomware))
    assert "`index=edr` was not applied" in found.note


@pytest.mark.parametrize(
    "query",
    [
        'device.hostname:"dc-01" AND dst_endpoint.ip:"203.0.113.66"',
        "host=ws-114 earliest=01/01/2030:00:00:00",
    ],
)
def test_a_filter_that_no_event_passes_finds_none(ransomware, query):
    found = find(ransomware, query)
    assert found.total == 0
    assert "not applied" not in found.note


def test_stats_gives_a_count_for_each_host(ransomware):
    links = (link for ref in events(ransomware) for link in ransomware.links(ref))
    hosts = Counter(link.removeprefix("host/") for link in links if link.startswith("host/"))
    found = find(ransomware, "index=* | stats count by host")
    assert found.counts == [{"host": host, "count": n} for host, n in sorted(hosts.items())]
    assert len(hosts) > 2


def test_a_file_name_beside_entities_finds_its_events_too(ransomware):
    named = {ref for ref in events(ransomware) if "rateview.exe" in texts(ransomware.get(ref))}
    entities = set(find(ransomware, "203.0.113.66 dc-01").refs)
    assert named - entities
    assert set(find(ransomware, "rateview.exe 203.0.113.66 dc-01").refs) >= named | entities


@pytest.mark.parametrize(
    ("query", "ids", "said"),
    [
        ("host=PC-1.home.example", "e-1 e-2", None),
        ("user=ann@home.example", "e-1", None),
        ("src_ip=10.1.0.0/16 OR dest_ip=203.*", "e-1 e-2", None),
        ("dest_ip=10.1.0.11", "", "Nothing matches"),
        ("A-1 AND NOT powershell", "e-2", None),
        ('"files renamed"', "e-2", None),
        ('"renamed files"', "", "Nothing matches"),
        ("message=* | sort -time | head 2", "e-5 e-2", None),
        ("tenant=away", "e-3 e-1 e-2 e-5", "Unknown field 'tenant'"),
        ("NOT host=far-1", "e-3 e-1 e-2 e-5", None),
        ("host=pc-1 | dedup user | head 1", "e-1 e-2", "`| dedup user | head 1` was not applied"),
        ("host=pc-2 | stats count by message", "e-3", "was not applied"),
        ("host=pc-2 earliest=-1h", "e-3", "no present"),
        ("SELECT * FROM events WHERE host != 'pc-2'", "e-3", "does not read SQL"),
        ("Events | where Host != 'pc-2'", "e-3", "does not read KQL"),
        (" ".join(["pc-2", *(f"w{n}" for n in range(70))]), "e-3", "first 64 terms"),
    ],
)
def test_operators_are_applied_or_the_note_says_what_was_not(query, ids, said):
    found = find(bench.scenario().initial_state, query)
    assert found.refs == [f"event/{name}" for name in ids.split()]
    assert said in found.note if said else found.note is None


def test_relative_times_count_from_the_worlds_present_if_it_has_one(ransomware):
    latest = max(datetime.fromisoformat(ransomware.get(ref)["time"]) for ref in events(ransomware))
    later = State(replace(ransomware.world, now=latest + timedelta(days=2)), ransomware.tenant, {})
    assert find(ransomware, "earliest=-1h").total > 0
    assert find(later, "earliest=-1h").total == 0
    assert find(later, "earliest=-49h").refs == find(ransomware, "earliest=-1h").refs


def test_an_unknown_field_that_is_like_no_other_gets_some_that_exist(ransomware):
    assert "Unknown field 'zzz'. Some fields are: id, " in find(ransomware, "zzz=1").note


def test_a_filter_sees_what_the_episode_has_changed():
    state = bench.scenario().initial_state
    assert find(state, "message:printer").refs == ["event/e-3"]
    state = state.changed("event/e-3", {"message": "gone", "level": 4})
    assert find(state, "message:printer").refs == []
    assert find(state, "level>3").refs == ["event/e-3"]


def test_a_filter_cannot_guess_a_secret():
    state = bench.scenario().initial_state.changed("host/pc-1", {"note": f"use {bench.SECRET}"})
    assert find(state, f"{bench.SECRET[:6]}*", "host").refs == []
    assert "Unknown field" in find(state, "local_admin_password=*", "host").note


def test_many_wildcards_do_not_hang_a_search():
    state = bench.scenario().initial_state.changed("event/e-1", {"message": "a" * 300})
    assert find(state, f"message={'*a' * 40}*b").total == 0


@pytest.mark.parametrize(
    "query",
    [
        "ws-114 failed log-in",
        "o'hara, ann@home.example",
        "2001:db8::7 00:1a:2b:3c:4d:5e",
        "https://bad.example/a?b=c",
        "C:\\Users\\ann\\a.exe",
        "ws-114 2026-04-14T05:02:11Z 09:01",
        "who logged in?",
    ],
)
def test_punctuation_in_a_name_is_no_operator(query):
    assert syntax_of(query) is None


def test_names_load_no_parser_and_filters_no_database():
    program = """
import sys, bench
from pytest_soclab.telemetry.search import search
state = bench.scenario().initial_state
for query in ("pc-1 renamed", "host=pc-1", "message:renamed"):
    assert search(state, "event", query, "home", slice(0, 9)).total
    print(*sorted({"duckdb", "luqum"} & sys.modules.keys()), end=";")
"""
    paths = f"import sys; sys.path[:] = {sys.path!r}"
    ran = subprocess.run([sys.executable, "-c", paths + program], capture_output=True, text=True)
    assert ran.stdout == ";;luqum;", ran.stderr
