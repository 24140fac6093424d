from datetime import UTC, datetime

import pytest

from pytest_soclab.telemetry.filters import filter_to_sql, words_to_sql
from pytest_soclab.telemetry.filters.times import spl_time
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.view import Rows, Table, View

NOW = datetime(2026, 3, 4, 12, 30, tzinfo=UTC)
EVENTS = [
    {
        "id": "e1",
        "time": "2026-02-28T23:00:00Z",
        "host": {"name": "ws-1", "ip": "10.0.0.9"},
        "message": "Failed log-in for ann",
        "code": "4625",
        "sizes": [1, 9],
        'odd"name': "x'; DROP TABLE events; --",
    },
    {
        "id": "e2",
        "time": "2026-03-03T18:00:00Z",
        "host": {"name": "ws-11", "ip": "10.0.0.10"},
        "message": "rateview.exe started",
        "code": "900",
        "sizes": [5],
        "seen": "2026-03-04T13:00:00+01:00",
    },
    {"id": "e3", "time": "2026-03-04T12:00:00Z", "message": "failed", "peer": "2001:DB8:0::7"},
]
TABLES = {"events": EVENTS, "alerts": [{"id": "a1", "time": "2026-03-01T00:00:00Z", "level": 3}]}
VIEW = View(tuple(Table(n, Rows(f"few {n}", r), "id", "time") for n, r in TABLES.items()), NOW)


def rows(language, text):
    query = filter_to_sql(language, text, store().schemas(VIEW), "events", NOW)
    return store().run(VIEW, *query, offset=0, limit=9).rows


@pytest.mark.parametrize(
    ("language", "text", "ids"),
    [
        ("lucene", "*:*", "e1 e2 e3"),
        ("lucene", "id:e1 id:e2", "e1 e2"),
        ("lucene", "+message:failed id:e2", "e1 e3"),
        ("lucene", "id:e1 OR id:e2 -code:4625", "e2"),
        ("lucene", "failed NOT ann", "e3"),
        ("lucene", "id:e3 || message:failed && !(id:e3)", "e1 e3"),
        ("lucene", "host:(name:ws-? OR ip:10.0.0.10)", "e1 e2"),
        ("lucene", "id:(e1 OR e3)", "e1 e3"),
        ("lucene", "_exists_:host", "e1 e2"),
        ("lucene", "host.name:ws", ""),
        ("lucene", 'host.name:"ws-*"', ""),
        ("lucene", 'message:"failed log in"', "e1"),
        ("lucene", "message:fail", ""),
        ("lucene", "message.keyword:failed", "e3"),
        ("lucene", "ws-1", "e1"),
        ("lucene", '"for ann"', "e1"),
        ("lucene", '"ann 4625"', ""),
        ("lucene", '"1 9"', ""),
        ("lucene", "rate*.exe", "e2"),
        ("lucene", "10.0.0.8/31", "e1"),
        ("lucene", "host.ip:[10.0.0.9 TO 10.0.0.10]", "e1 e2"),
        ("lucene", 'peer:"2001:db8::7"', "e3"),
        ("lucene", "code:>1000", "e1"),
        ("lucene", "sizes:[4 TO 6]", "e2"),
        ("lucene", "time:<=2026-03-03", "e1 e2"),
        ("lucene", "time:>2026-03-03", "e3"),
        ("lucene", "time:2026-02", "e1"),
        ("lucene", "time:[now-1d/d TO now-1d/d]", "e2"),
        ("lucene", "time:>=2026-01-31||+1M", "e1 e2 e3"),
        ("lucene", "time:1772625600000", "e3"),
        ("lucene", "seen:[now-1h TO now]", "e2"),
        ("lucene", "_index:alerts AND level:3", "a1"),
        ("lucene", 'odd\\"name:"x\'; DROP TABLE events; --"', "e1"),
        pytest.param("lucene", "id:\ud800 OR \ud800 OR id:e1", "e1", id="lone surrogate"),
        ("fql", "", "e1 e2 e3"),
        ("fql", "message:~'FAILED, LOG IN'", "e1"),
        ("fql", "message:!~'failed'", "e2"),
        ("fql", "id:!['e1','E2']", "e2 e3"),
        ("fql", "host.name:'WS*'", "e1 e2"),
        ("fql", "host.name:['ws*']", ""),
        ("fql", "time:>'2026-03-03'", "e2 e3"),
        ("spl", "search host.name!=ws-1", "e2"),
        ("spl", "NOT host.name=ws-1", "e2 e3"),
        ("spl", "failed ann OR started", "e1"),
        ("spl", "sizes{}=9", "e1"),
        ("spl", "index=alerts level>2", "a1"),
        ("spl", "index=* sourcetype=alert*", "a1"),
        ("spl", "earliest=03/03/2026:18:00:00 latest=03/04/2026:12:00:00", "e2"),
        ("spl", "earliest=0 latest=@d", "e1 e2"),
        ("spl", '| search "a|b" OR ann', "e1"),
        ("spl", '* | where like(message, "F%") OR message IN ("FAILED")', "e1"),
        ("spl", "* | sort -_time | head 2 | search failed", "e3"),
        ("spl", "* | sort 0 host.name desc", "e2 e1 e3"),
    ],
)
def test_a_filter_means_what_it_does_in_its_language(language, text, ids):
    assert [row["id"] for row in rows(language, text)] == ids.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("failed | stats count", [{"count": 2}]),
        (
            "* | stats count by sizes | where sizes>1 | sort -sizes | table sizes",
            [{"sizes": 9}, {"sizes": 5}],
        ),
        ("ann | fields id, host.name", [{"id": "e1", "host.name": "ws-1"}]),
        ("ann | stats count as 'a\"; --'", [{'a"; --': 1}]),
    ],
)
def test_commands_count_and_choose_columns(text, expected):
    assert rows("spl", text) == expected


@pytest.mark.parametrize(
    ("language", "text", "said"),
    [
        ("lucene", "host.nmae:x", "The nearest are: host.name"),
        ("lucene", "+id:e1 nmae:x", "Unknown field 'nmae'"),
        ("lucene", "id:/e./", "regular expression"),
        ("lucene", "ann~1", "fuzzy"),
        ("lucene", '"a b"~2', "proximity"),
        ("lucene", "ann^2", "boost"),
        ("lucene", "ann and bob", "capitals"),
        ("lucene", "ann OR -bob", "ambiguous"),
        ("lucene", "id=e1", "not Lucene"),
        ("lucene", "sizes > 3", "needs a field"),
        ("lucene", "id:'e1'", "double quotes"),
        ("lucene", '{"match_all": {}}', "Query DSL"),
        ("lucene", "sizes:big", "is a number"),
        ("lucene", "code:[1 TO z]", "one type"),
        ("lucene", "time:>yesterday", "not a time"),
        ("lucene", "time:>now-99999y", "not a time"),
        ("lucene", '""', "no word"),
        ("fql", "id:'e1' AND id:'e2'", "+ (for AND)"),
        ("fql", "id:'e1", "a value"),
        ("fql", "id:'e1' | count()", "pipe"),
        ("spl", "index=event", "Did you mean 'events'?"),
        ("spl", "index=events OR index=alerts", "one table"),
        ("spl", "NOT index=events", "one table"),
        ("spl", "* | rex x", "'rex' is not supported"),
        ("spl", "| tstats count", "tstats"),
        ("spl", "* | stats dc(id)", "only count"),
        ("spl", "* | stats count, sum(sizes)", "only count"),
        ("spl", "* | stats count by code | search id=e1", "Unknown field 'id'"),
        ("spl", "* | where id=code", "double quotes"),
        ("spl", "* | where len(id)>1", "len()"),
        ("spl", "* | sort 2 id", "head"),
        ("spl", "* | fields - id", "in full"),
        ("spl", "[search ann]", "subsearch"),
        ("spl", "id NOT IN (a, b)", "NOT id IN"),
        ("spl", 'id LIKE "a%"', "name=a*"),
        ("spl", "TERM(ann)", "TERM()"),
        ("spl", "earliest=-1fortnight", "not a time"),
        ("spl", "ann)", "Expected"),
        ("spl", "ann OR", "OR"),
        pytest.param("spl", "(" * 5000, "levels", id="deep"),
        pytest.param("lucene", "NOT " * 100 + "a", "levels", id="negated"),
        pytest.param("fql", "id:1," * 5000, "characters", id="long"),
    ],
)
def test_anything_else_is_refused_by_name(language, text, said):
    with pytest.raises(QueryError) as refused:
        rows(language, text)
    assert said in str(refused.value)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("-15m", "2026-03-04T12:15"),
        ("-h@h", "2026-03-04T11:00"),
        ("@d-2hours", "2026-03-03T22:00"),
        ("@w", "2026-03-01T00:00"),
        ("@w4", "2026-02-26T00:00"),
        ("-1mon@mon", "2026-02-01T00:00"),
        ("@q", "2026-01-01T00:00"),
    ],
)
def test_spl_counts_and_snaps_from_the_present(text, moment):
    assert spl_time(text, NOW) == datetime.fromisoformat(f"{moment}Z")


@pytest.mark.parametrize(
    ("text", "ids", "said"),
    [
        ("*", "e1 e2 e3", None),
        ("desk", "e1", None),
        ("desk failed", "e1", None),
        ("desk rateview.exe started", "e2 e1", None),
        ("started failed ann", "e1 e2 e3", None),
        ("2001:db8::7", "e3", None),
        ("NOT desk", "e2 e3", None),
        ("code:'900'", "e2", None),
        ("earliest=-1d | sort -_time", "e3 e2", None),
        ("index=edr code=900", "e2", "`index=edr` was not applied"),
        ("code=* | head 1 | stats count by code", "e1", "`| stats count by code` was not applied"),
        ("machine=desk", "e1", "Unknown field 'machine'"),
        ("events | where x == 'desk'", "e1", "does not read KQL"),
        ("failed not ann", "e1 e3", "capitals"),
        ("=", "", "no name or word"),
    ],
)
def test_a_search_of_a_stored_table_applies_operators_or_says_that_it_did_not(text, ids, said):
    def aliases(term):
        return ["desk", "10.0.0.9"] if term == "desk" else []

    *query, note = words_to_sql(text, store().schemas(VIEW)["events"], aliases, NOW)
    assert [row["id"] for row in store().run(VIEW, *query, offset=0, limit=9).rows] == ids.split()
    assert said in note if said else note is None
