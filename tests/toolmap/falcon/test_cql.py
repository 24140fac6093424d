"""NG-SIEM's query language: a query is applied in full, or refused by name."""

import pytest
from falcon import EVER, run

from pytest_soclab.toolmap.vendors.falcon import cql
from pytest_soclab.toolmap.vendors.siem import Refused


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("#event_simpleName=ProcessRollup2 FileName=vssadmin.exe", [314, 409]),
        ("FileName=VSSADMIN.EXE", []),
        (r"FileName=/^(VSS|none)admin\.exe$/i | ComputerName!=fs-02", [409]),
        ("FileName=vss* ComputerName=fs-02 OR ComputerName=ws-114", [314, 409]),
        ('"delete shadow" AND NOT ParentBaseFileName=rateview.exe', [314]),
        ("#event_simpleName=UserLogonFailed2 RemoteAddressIP4=203.0.113.201", [332]),
        ('cidr(RemoteAddressIP4, subnet="203.0.113.64/29") | RemotePort!=1 | tail(1)', [412]),
        ('in(@id, values=["E-301", "E-302", "E-303"]) | head(2)', [301, 302]),
        ("in(@id, values=[E-301, E-302, E-303]) | select([@id]) | tail(2)", [302, 303]),
        ("count>30000 | sort(count, order=asc, limit=2) | table([@id])", [315, 335]),
    ],
)
def test_filters_and_cuts(query, numbers):
    def work(falcon, task):
        assert [event["@id"] for event in falcon.cql(query)] == [f"E-{n}" for n in numbers]

    run("ATK-04", work)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("FileName=vssadmin.exe | count()", [{"_count": "2"}]),
        ("FileName=vssadmin.exe | count(FileName, distinct=true, as=n)", [{"n": "1"}]),
        ("FileName=vssadmin.exe | head(1) | count(ComputerName)", [{"_count": "1"}]),
        ("top(#type, limit=1)", [{"#type": "Authentication", "_count": "13"}]),
        (
            "groupBy([#event_simpleName], function=count(as=n)) | n < 4 | sort(n, order=asc)",
            [
                {"#event_simpleName": "DnsRequest", "n": "2"},
                {"#event_simpleName": "UserLogonFailed2", "n": "3"},
            ],
        ),
    ],
)
def test_counts(query, rows):
    def work(falcon, task):
        assert falcon.cql(query) == rows

    run("ATK-04", work)


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("* | bucket(span=5m)", "bucket"),
        ("* | limit 5", "limit"),
        ("SELECT * FROM events", "SELECT"),
        ("x := 1", ":="),
        ("groupBy(a, function=sum(b))", "count"),
        ("sort(a, type=hex)", "type"),
        ("head(0)", "limit"),
        ("a=/[0-9]+/", r"\["),
        ("a=/(b(c))/", r"\("),
        ("a=b |", "Expected"),
        pytest.param("(" * 2000, "nested", id="deep"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(query, named):
    with pytest.raises(Refused, match=named):
        cql.parse(query)


def test_times_are_applied_and_the_reply_says_what_was_not():
    def work(falcon, task):
        def search(query="*", start=EVER, **more):
            return falcon.one("search_ngsiem", query_string=query, start=start, **more)

        early = search(start="2026-03-09T01:00:00Z", end="2026-03-09T03:00:00+01:00")
        assert [event["@id"] for event in early["results"]] == ["E-302", "E-303"]
        late = search(start="2030-01-01T00:00:00Z")
        assert (late["results"], "2026-03-09" in late["job"]["warnings"][0]) == ([], True)
        assert search("head(1)")["job"]["warnings"]
        for query in ("Colour=red", "#event_simpleName=AsepValueUpdate"):
            assert {"error", "details", "query_used", "cql_guide", "hint"} == set(search(query))
        assert falcon.tools.call("falcon_search_ngsiem", {"query_string": "*", "start": "1d"})[
            "isError"
        ]

    run("ATK-04", work)
