import random

import bench
import pytest

from pytest_soclab.formats.world import Kind
from pytest_soclab.simulator.simulator import Simulator
from pytest_soclab.telemetry.search import search as find
from pytest_soclab.world.catalog import Catalog
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World


@pytest.fixture(scope="module")
def search():
    simulator = Simulator(bench.scenario())
    return lambda query, **more: (
        simulator.execute(bench.action(simulator.state, "search_events", query=query, **more)).reply
    )


def ids(reply):
    return [record["id"] for record in reply["results"]]


@pytest.mark.parametrize(
    "query",
    [
        "pc-1",
        "PC-1.home.example",
        "10[.]1[.]0[.]11",
        "A-1",
        "hostname:'pc-1'+severity:>3",
        'DeviceEvents | where DeviceName == "pc-1" | take 50',
        "SELECT * FROM events WHERE host = 'pc-1';",
        "index=main host=pc-1 earliest=-24h",
    ],
)
def test_any_query_language_finds_the_entity_under_all_its_names(search, query):
    assert sorted(ids(search(query))) == ["e-1", "e-2"]


@pytest.mark.parametrize(
    "query", ["severity>=3", "Table | take 10", '{"match_all":{}}', "x:payroll"]
)
def test_unknown_syntax_lists_everything_and_says_so(search, query):
    reply = search(query)
    assert ids(reply) == ["e-3", "e-1", "e-2", "e-5"]
    assert "not applied" in reply["note"]


@pytest.mark.parametrize("query", ["quiet-1", "host=quiet-1", "mimikatz", "payroll"])
def test_a_name_that_nothing_mentions_finds_nothing_and_says_so(search, query):
    reply = search(query)
    assert (ids(reply), reply["total"]) == ([], 0)
    assert "Nothing matches" in reply["note"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("PowerShell", ["e-1"]),
        ("2001:0db8:0::7", ["e-5"]),
        ("10.1.0.0/16", ["e-2"]),
        ("pc-1 renamed", ["e-2", "e-1"]),
    ],
)
def test_words_and_addresses_match_and_the_best_comes_first(search, query, expected):
    assert ids(search(query)) == expected


def test_another_tenant_shows_only_when_asked_for(search):
    assert "e-4" not in ids(search("*"))
    assert ids(search("payroll", tenant="away")) == ["e-4"]


def test_pages_add_up_to_the_whole(search):
    first = search("*", limit=3)
    assert "offset 3" in first["note"]
    assert ids(first) + ids(search("*", offset=3)) == ids(search("*"))


@pytest.mark.parametrize("odd", [{"query": 3}, {"query": "*", "limit": "3"}])
def test_arguments_of_the_wrong_type_are_invalid(search, odd):
    assert search(**odd)["status"] == "invalid"


def test_a_name_that_two_tenants_use_is_the_searched_tenants_own():
    hosts = {"away-9": {"tenant": "away", "ip": "10.9.9.9"}, "home-9": {"ip": "10.9.9.9"}}
    events = {
        "e-9": {"device": {"hostname": "home-9"}},
        "e-8": {"src_endpoint": {"ip": "10.9.9.9"}},
    }
    state = bench.scenario(setup={"resources": {"host": hosts, "event": events}}).initial_state
    assert find(state, "event", "10.9.9.9", "home", slice(0, 9)).refs == [
        "event/e-8",
        "event/e-9",
    ]
    assert find(state, "event", "away-9", "home", slice(0, 9)).refs == []


def test_a_large_changing_world_is_searched_as_a_plain_scan_would():
    chance, words = random.Random(1), ["ant", "bee", "cat", "dog", "eel"]
    kinds = {"note": Kind(belongs_to={"on": "box"}), "box": Kind()}
    boxes = {"mine": {"tenant": "home"}, "theirs": {"tenant": "away"}, "shared": {}}

    def note():
        return {
            "time": f"t{chance.randrange(50):02}",
            "text": " ".join(chance.choices(words, [90, 30, 10, 3, 0.2], k=3)),
            "tenant": chance.choice([None, "home", "home", "away"]),
            "on": chance.choice(list(boxes)),
        }

    resources = {"note": {f"n{n}": note() for n in range(900)}, "box": boxes}
    state = State(World(kinds=kinds, catalog=Catalog(kinds, resources)), "home", {})
    for _ in range(60):
        if chance.random() < 0.2:
            state = state.changed("box/shared", {"tenant": chance.choice([None, "home", "away"])})
        state = state.changed(f"note/n{chance.randrange(950)}", note())
        asked, tenant = chance.sample(words, chance.randrange(4)), chance.choice(["home", "away"])
        ranks = []
        for name in state.ids("note"):
            fields = state.get(f"note/{name}")
            held = {fields["tenant"], state.get(f"box/{fields['on']}").get("tenant")}
            score = len(set(asked) & set(fields["text"].split()))
            if held <= {None, tenant} and (score or not asked):
                ranks.append((-score, fields["time"], name))
        start = chance.choice([0, 0, 20, 300, 2**52])
        page = slice(start, start + 100)
        found = find(state, "note", " ".join(asked), tenant, page)
        assert found.refs == [f"note/{name}" for *_, name in sorted(ranks)[page]]
        assert found.total == len(ranks)
