import gzip
import hashlib
import json
import re
from pathlib import Path

import duckdb
import pytest

from pytest_soclab.importers.logs import convert, jsonrecords

RECORDS = [
    {"ts": 1710763200.25, "uid": "C1", "id.orig_h": "10.0.0.1", "port": 53, "query": 'zoë, "a"'},
    {"ts": 1710763201.5, "uid": "C2", "id.orig_h": "10.0.0.2", "port": 443},
]
ONE, TWO = map(json.dumps, RECORDS)
LINES = f"{ONE}\n{TWO}\n"
CSV = (
    "ts,uid,id.orig_h,port,query\n"
    '1710763200.25,C1,10.0.0.1,53,"zoë, ""a"""\n'
    "1710763201.5,C2,10.0.0.2,443,\n"
)
HITS = [{"_index": "zeek", "_id": "x", "_source": record} for record in RECORDS]
FORMS = {
    "lines.jsonl": LINES,
    "windows.json": f"\ufeff{ONE}\r\n\r\n{TWO}",
    "utf16.json": LINES.encode("utf-16"),
    "lines.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2),
    "stream.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "records.json": json.dumps({"Records": RECORDS, "NextToken": "x"}),
    "joined.json": f'{{"Records":[{ONE}]}}{{"Records":[{TWO}]}}',
    "hits.jsonl": HITS,
    "search.json": json.dumps({"took": 1, "hits": {"hits": HITS}}, indent=1),
    "splunk.json": [{"preview": False, "result": record} for record in RECORDS],
    "graph.json": json.dumps({"@odata.context": "x", "value": RECORDS}),
    "plain.csv": CSV,
    "zipped.csv.gz": gzip.compress(CSV.encode("utf-8-sig")),
    "semicolons.csv": re.sub(",(?! )", ";", CSV).replace("\n", "\r\n"),
    "titled.csv": f"Export of Monday\n\n{CSV},,,,\n",
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_records_and_ids(imported, name):
    done = imported({name: FORMS[name]})
    assert done.records == RECORDS
    assert done.ids == imported(RECORDS, world="other").ids


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_is_read(imported, tmp_path, pack):
    row = "TIMESTAMPTZ '2024-03-18 14:00:00+02' AS at, {'ports': [1, 2]} AS net"
    duckdb.execute(f"COPY (SELECT {row}) TO '{tmp_path}/made' (FORMAT parquet)")
    done = imported({"a=[1].parquet": pack(Path("made").read_bytes())}, "--time", "at")
    assert done.records == [{"at": "2024-03-18 12:00:00+00", "net": {"ports": [1, 2]}}]


def test_a_zeek_table_is_read_by_its_types(imported):
    table = (
        "#separator \\x09\n#path\tdns\n#fields\tts\tid.orig_h\tAA\tanswers\trtt\n"
        "#types\ttime\taddr\tbool\tvector[string]\tinterval\n1710763200.5\t10.0.0.1\tT\ta,b\t-\n"
    )
    assert imported({"dns.log": table}).records == [
        {"_path": "dns", "ts": 1710763200.5, "id.orig_h": "10.0.0.1", "AA": True}
        | {"answers": ["a", "b"]}
    ]


def test_a_column_with_a_padded_number_stays_text(imported):
    done = imported({"a.csv": "ts,uid,version\n1710763200,007,1.10\n1710763201,8,1.2\n"})
    assert [(r["uid"], r["version"]) for r in done.records] == [("007", "1.10"), ("8", "1.2")]


@pytest.mark.parametrize("cell", ["1.207", "1,207", "1 207", "0.50"])
def test_a_number_in_doubt_stays_text_with_a_note(imported, cell):
    done = imported({"a.csv": f"ts;uid;bytes;rtt\n1710763200;a;{cell};1e-05\n1710763201;b;9;2\n"})
    assert [(r["bytes"], r["rtt"]) for r in done.records] == [(cell, 0.00001), ("9", 2)]
    assert "a.csv:2: 'bytes' stays text" in done.err


def test_an_array_is_read_past_a_refused_record(imported):
    done = imported({"a.json": f'[{ONE},\n{{"a": NaN}},\n{TWO}]'}, "--skip-bad")
    assert done.records == RECORDS
    assert "a.json:2: left out: NaN" in done.err


def test_a_long_array_is_read_in_pieces_and_keeps_its_lines(imported, monkeypatch):
    monkeypatch.setattr(jsonrecords, "_CHUNK", 50)
    text = "[\n" + ",\n".join([ONE] * 40 + ['{"uid": "C3", "ts": "soon"}'] + [TWO]) + "]"
    done = imported({"a.json": text}, "--skip-bad")
    assert done.records == [RECORDS[0]] * 40 + [RECORDS[1]]
    assert "a.json:42: left out" in done.err


BAD_LINES = {
    ONE[:30].encode(): "not valid JSON",
    b"42": "must be an object",
    b'{"ts": 1710763200, "uid": "a", "uid": "b"}': "duplicate key 'uid'",
    b'{"ts": 1710763200, "uid": NaN}': "NaN is not a number",
    b'{"ts": 1710763200, "uid": "\xe9"}': "not UTF-8",
    b'{"ts": null, "uid": "a"}': "no time in ts",
    b'{"ts": 1710763200, "uid": %b}' % (b"[" * 150 + b"]" * 150): "nested deeper",
}


@pytest.mark.parametrize("line", BAD_LINES, ids=BAD_LINES.values())
def test_a_bad_record_stops_the_import_or_is_listed(imported, line):
    files = {"a.jsonl": b"\n".join([ONE.encode(), line, TWO.encode()])}
    stopped = imported(files)
    assert stopped.status == 2
    assert re.search(f"a.jsonl:2: .*{BAD_LINES[line]}", stopped.err)
    assert not Path("scenarios").exists()
    done = imported(files, "--skip-bad")
    assert done.records == RECORDS
    assert "a.jsonl:2: left out" in done.err


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.csv", f"{CSV}Total,2\n", "a.csv:4: the row has 2 cells"),
        ("a.csv", f'{CSV}1710763202,C3,10.0.0.3,1,"open\n', "a.csv:4: not valid CSV"),
        ("a.csv", "ts,uid,uid\n1710763200,a,b\n", "a.csv:1: two columns are named 'uid'"),
        ("a.csv", "ts,,uid\n1710763200,a,b\n", "a.csv:2: 'a' is in a column with no name"),
        ("a.json", f"[\n{ONE},\n{TWO}\n", "a.json:4: not valid JSON"),
        ("a.json.gz", gzip.compress(LINES.encode())[:-12], "the file is damaged"),
        ("a.parquet", b"PAR1 and no more", "a.parquet:1:"),
        ("a.evtx", b"ElfFile\0\0\0", "a.evtx: is not a file of JSON"),
        ("a.json", "", "no record to import"),
    ],
)
def test_a_broken_file_is_named(imported, name, content, error):
    done = imported({name: content})
    assert (done.status, error in done.err) == (2, True), done.err
    assert not Path("scenarios").exists()


def test_a_text_that_was_cut_in_a_surrogate_pair_is_kept(imported):
    assert imported([{"ts": 1710763200, "uid": "a\ud83d"}]).records[0]["uid"] == "a\\ud83d"


def test_what_is_no_log_is_named_and_no_file_is_read_twice(imported):
    files = {"in/a.log": LINES, "in/LICENSE": "MIT, or so", "in/b.csv": "Monday\nts,uid\n"}
    done = imported(files, paths=["in", "in/a.log"])
    assert done.records == RECORDS
    for note in ("LICENSE: passed over", "b.csv:1: passed over", "b.csv: has no records"):
        assert note in done.err


def test_the_order_of_arguments_changes_nothing(imported):
    files = {"a.json": [RECORDS[1], RECORDS[0]], "b.json": [RECORDS[0] | {"uid": "C3"}]}
    one = imported(files, world="one")
    two = imported(files, world="two", paths=["b.json", "a.json"])
    assert [record["uid"] for record in one.records] == ["C1", "C3", "C2"]
    assert one.text.replace("one", "two") == two.text.replace("one", "two")
    table = Path("scenarios/worlds/one/events.parquet").read_bytes()
    assert one.table["sha256"] == hashlib.sha256(table).hexdigest()


def test_worker_processes_give_the_same_result(imported, monkeypatch):
    files = {"a.json": RECORDS, "b.csv": f"{CSV}Total\n"}
    one = imported(files, "--skip-bad", world="one")
    monkeypatch.setattr(convert, "_BYTES_WORTH_PROCESSES", 0)
    two = imported(files, "--skip-bad", world="two")
    assert (two.rows, two.err) == (one.rows, one.err)
    assert one.text.replace("one", "two") == two.text.replace("one", "two")


def test_duplicates_are_kept_under_ids_of_their_own(imported):
    ids = imported([RECORDS[0]] * 50).ids
    assert len(set(ids)) == 50
    assert ids != sorted(ids)
    assert all(re.fullmatch("E-[0-9a-f]{10}", each) for each in ids)


def test_the_added_fields_give_way_to_those_of_the_data(imported):
    record = RECORDS[1] | {"record_id": 7, "Record_Time": "x"}
    done = imported([record])
    assert (done.table["id"], done.table["time"]) == ("record_id_2", "record_time_2")
    assert done.records == [record]


def test_nothing_is_written_over(imported):
    before = imported(RECORDS).text
    assert "acme.yaml: exists" in imported(RECORDS[:1]).err
    assert Path("scenarios/worlds/acme.yaml").read_text() == before


@pytest.mark.parametrize("name", ["siem", "../up", ""])
def test_a_world_needs_a_plain_name_of_its_own(imported, name):
    assert imported(RECORDS, world=name).status == 2
    assert not Path("scenarios").exists()
