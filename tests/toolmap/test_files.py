"""Loading a map, drafting one, and the worked example."""

import json
import shutil
from pathlib import Path

import jsonschema_rs
import pytest
from project import ATTACK, BENIGN, Project

from pytest_soclab.cli.main import main
from pytest_soclab.errors import FileError
from pytest_soclab.files import yamlfile
from pytest_soclab.toolmap.draft import draft
from pytest_soclab.toolmap.listing import Listed, read_listing
from pytest_soclab.toolmap.load import load_tool_map

EXAMPLE = Path(__file__).parents[2] / "examples" / "tool-map"
ENVELOPE = json.loads((EXAMPLE / "tools.json").read_text())


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(EXAMPLE, tmp_path / "wazuh"))


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("to: get_alert", "to: get_alrt", "Did you mean 'get_alert'?"),
        ("to: get_alert", "too: get_alert", "Did you mean 'to'?"),
        ("{id: alert_id}", "{idd: alert_id}", "Did you mean 'id'?"),
        ("{id: alert_id}", "{id: alertid}", "Did you mean 'alert_id'?"),
        ("by: command", "by: command.", "Did you mean 'command'?"),
        ("from: duration", "from: duration.hours", "Did you mean 'duration'?"),
        ("get_wazuh_alert:", "get_wazuh_alrt:", "Did you mean 'get_wazuh_alert'?"),
        ("get_wazuh_alert:", "finish:", "always there"),
        (": lookup_indicator", ": get_host", "get_host needs 'host'"),
        ("glue.py:notify", "glue.py:notfy", "Did you mean 'notify'?"),
        ("glue.py:notify", "gone.py:notify", "there is no file"),
        ("ws-207", "ws-114", "already has the id"),
        ("schema: 1", "schema: 2", "reads schema 1"),
    ],
)
def test_a_bad_map_is_refused_with_its_line(folder, old, new, says):
    path = folder / "map.yaml"
    text = path.read_text()
    path.write_text(text.replace(old, new))
    with pytest.raises(FileError) as error:
        load_tool_map(path)
    line = text[: text.index(old)].count("\n") + 1
    assert str(error.value).startswith(f"{path}:{line}: ")
    assert says in str(error.value)


def test_a_dotted_path_is_followed_through_the_schema(tmp_path):
    schema = "{properties: {target: {properties: {name: {}}}}}"
    text = f"schema: 1\ntools:\n  a: {{to: get_host, input_schema: {schema}, args: {{host: PATH}}}}"
    (tmp_path / "map.yaml").write_text(text.replace("PATH", "target.name"))
    assert "get_host" in load_tool_map(tmp_path / "map.yaml").reaches
    (tmp_path / "map.yaml").write_text(text.replace("PATH", "target.nmae"))
    with pytest.raises(FileError, match=r":3: unknown argument .*'target\.nmae'"):
        load_tool_map(tmp_path / "map.yaml")


@pytest.mark.parametrize("name", ["map.yaml", "tools.json", "glue.py"])
def test_the_digest_covers_each_file(folder, name):
    before = load_tool_map(folder / "map.yaml").digest
    assert before == load_tool_map(EXAMPLE / "map.yaml").digest
    (folder / name).write_text((folder / name).read_text() + "\n")
    assert load_tool_map(folder / "map.yaml").digest != before


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (ENVELOPE, "utf-16"),
        (ENVELOPE["result"], "utf-8-sig"),
        (ENVELOPE["result"]["tools"], "utf-8"),
    ],
)
def test_a_draft_loads_and_maps_no_write_until_confirmed(tmp_path, data, encoding):
    saved, out = tmp_path / "saved list.json", tmp_path / "draft.yaml"
    saved.write_text(json.dumps(data), encoding=encoding)
    assert main(["map", str(saved), "-o", str(out)]) == 0
    reads = {"finish", "get_alert", "search_events", "get_host", "lookup_indicator"}
    assert load_tool_map(out).reaches == reads
    assert "wazuh_isolate_host:  # GUESS at a WRITE" in out.read_text()
    out.write_text(out.read_text().replace("    # ", "    "))
    assert load_tool_map(out).reaches - reads == {"isolate_host", "release_host", "block_indicator"}
    assert main(["map", str(saved), "-o", str(out)]) == 2


def test_only_a_tool_that_is_named_so_is_drafted_as_a_query(tmp_path):
    schema = {"properties": {"query": {}}}
    tools = [{"name": name, "inputSchema": schema} for name in ("get_health", "query_siem")]
    (tmp_path / "t.json").write_text(json.dumps(tools))
    assert main(["map", str(tmp_path / "t.json"), "-o", str(tmp_path / "m.yaml")]) == 0
    drafted = load_tool_map(tmp_path / "m.yaml").tools
    assert [set(entry.targets) for entry in drafted.values()] == [set(), {"query"}]


def test_a_write_is_not_drafted_as_the_read_that_its_name_holds(tmp_path):
    schema = {"properties": {"host": {}}}
    names = ["get_and_delete_host", "null", "a: b"]
    (tmp_path / "t.json").write_text(
        json.dumps([{"name": n, "inputSchema": schema} for n in names])
    )
    assert main(["map", str(tmp_path / "t.json"), "-o", str(tmp_path / "m.yaml")]) == 0
    drafted = load_tool_map(tmp_path / "m.yaml")
    assert (list(drafted.tools), drafted.reaches) == (names, {"finish"})


@pytest.mark.parametrize(
    "raw", [b"", b"\xff\x00\xfe", b"[]", b"[1]", b'{"error": {}}', b'[{"name": "a\\nb"}]']
)
def test_a_bad_list_is_a_usage_error(tmp_path, capsys, raw):
    (tmp_path / "t.json").write_bytes(raw)
    assert main(["map", str(tmp_path / "t.json")]) == 2
    assert "t.json" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ('{"name": "a"}]', "listed twice"),
        ('{"name": "b "}]', "needs a 'name'"),
        ('{"name": "b", "inputSchema": {"type": "Object"}}]', "not that of an 'object'"),
        ('{"name": "b", "parameters": {"properties": {}}}]', "Rename it to 'inputSchema'"),
        ('{"name": "b"}], "next_cursor": "2"', "one page of several"),
    ],
)
def test_a_fault_in_a_list_is_shown_at_its_place(tmp_path, rest, cause):
    (tmp_path / "t.json").write_text(f'{{"result":\n{{"tools": [{{"name": "a"}},\n{rest}}}}}')
    with pytest.raises(FileError, match=rf"t\.json: result\.(tools\[1\]|next_cursor): .*{cause}"):
        read_listing(tmp_path / "t.json")


@pytest.mark.parametrize(
    "hints", [{"read_only_hint": False}, {"readOnlyHint": True, "destructiveHint": "true"}]
)
def test_a_hint_that_a_tool_writes_is_not_lost(tmp_path, hints):
    (tmp_path / "t.json").write_text(json.dumps([{"name": "a", "annotations": hints}]))
    assert read_listing(tmp_path / "t.json")["a"].read_only is False


def test_the_schema_accepts_the_example_and_not_a_typo(capsys):
    assert main(["schema", "tools"]) == 0
    schema = json.loads(capsys.readouterr().out)
    assert jsonschema_rs.is_valid(schema, yamlfile.read(EXAMPLE / "map.yaml").data)
    assert not jsonschema_rs.is_valid(schema, {"schema": 1, "tools": {"a": {"too": "b"}}})


@pytest.mark.parametrize(("agent", "unmapped"), [("wazuh_agent:triage", 0), ("careful", 1)])
def test_the_example_passes_one_scenario_and_lists_what_another_lacks(pytester, agent, unmapped):
    shutil.copytree(EXAMPLE, pytester.path, dirs_exist_ok=True)
    options = ["--soclab-tools=map.yaml", f"--soclab-agent={agent}"]
    run = Project(pytester).run(*options, k=f"{ATTACK} or {BENIGN}")
    assert run.statuses == {ATTACK: "passed", BENIGN: "inconclusive"}
    assert run.episodes[BENIGN]["lacks"] == ["create_ticket"]
    assert run.episodes[BENIGN]["unmapped_calls"] == unmapped
    assert f"create_ticket: for {BENIGN}" in run.text
    assert ("Calls to unmapped tools: 1 (create_ticket)" in run.text) == bool(unmapped)


@pytest.mark.parametrize(
    ("name", "arguments", "guess"),
    [
        ("disable_user", ["agent_id", "username"], "account: username"),
        ("disable_user", ["tenant_id", "userPrincipalName"], "account: userPrincipalName"),
        ("get_alerts", ["rule_id", "agent_id"], "id: OWN_NAME"),
        ("isolate_host", ["host_group_id", "device_id"], "host: device_id"),
        ("search_host_groups", ["id"], "host: OWN_NAME"),
        ("get_host_details", ["id"], "host: id"),
        ("block_ip", ["agent_id", "source_ip"], "indicator: source_ip"),
        ("kill_process", ["agent_id", "process_name", "process_id"], "process: process_id"),
    ],
)
def test_a_draft_takes_no_argument_that_names_another_kind_of_thing(name, arguments, guess):
    tool = Listed("", {"properties": dict.fromkeys(arguments)}, None, {})
    assert f"args: {{{guess}}}" in draft({name: tool}, "t.json")


def test_a_draft_knows_a_switch_and_an_optional_list():
    def drafted(kind):
        schema = {"properties": {"devices": {"anyOf": [{"type": kind}, {"type": "null"}]}}}
        return draft({"get_host": Listed("", schema, None, {})}, "t.json")

    assert "{host: OWN_NAME}" in drafted("boolean")
    assert "{host: {from: devices, each: true}}" in drafted("array")
