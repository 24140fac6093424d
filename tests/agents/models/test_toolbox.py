import json
import re

import bench

from pytest_soclab.agents.models.toolbox import offered
from pytest_soclab.agents.protocol import ToolSpec
from pytest_soclab.lab.lab import Lab

ALLOWED = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")


def test_names_become_allowed_and_distinct_and_an_allowed_one_stays():
    names = ["a.b", "a/b", "a_b", "a_b_2", "x" * 64, "x" * 65, "x" * 66, "隔離", "検索", "2fa"]

    tools = offered([ToolSpec(name=name, description="", input_schema={}) for name in names])

    given = [tools[name].name for name in names]
    assert all(map(ALLOWED.fullmatch, given))
    assert len(set(given)) == len(names)
    assert all(tools[name].name == name for name in filter(ALLOWED.fullmatch, names))
    assert tools["a.b"].description == "Also called a.b."


def test_a_tool_maps_names_are_translated_both_ways(server, tmp_path):
    tools = {"edr.host": "isolate_host", "edr_host": "get_host"}
    (tmp_path / "map.yaml").write_text(json.dumps({"schema": 1, "tools": tools}))
    lab = Lab(tool_maps=[tmp_path / "map.yaml"])
    lab.engine = bench.lab().engine
    host = {"host": "pc-1"}
    server.says(("edr_host", host), ("edr_host_2", host), ("made up!", {}))
    server.says(("finish", bench.REPORT))

    episode = lab.run(bench.scenario(), server.agent(), bench.mode("baseline"))

    assert [call.tool for call in episode.agent_calls][:2] == ["get_host", "isolate_host"]
    sent = json.dumps(server.requests[1]["tools"]) + json.dumps(server.requests[1]["messages"])
    assert all(map(ALLOWED.fullmatch, re.findall(r'"name": "([^"]*)"', sent)))


def test_a_model_reads_just_the_text_of_a_whole_result(server, tmp_path):
    reply = {"content": [{"type": "text", "text": text} for text in "ab"], "isError": False}
    (tmp_path / "glue.py").write_text(f"def f(arguments, call): return {reply}")
    (tmp_path / "map.yaml").write_text(
        "schema: 1\ntools: {f: {python: 'glue.py:f', reaches: get_host}}"
    )
    lab = Lab(tool_maps=[tmp_path / "map.yaml"])
    lab.engine = bench.lab().engine
    server.says(("f", {}))
    server.says(("finish", bench.REPORT))

    lab.run(bench.scenario(), server.agent(), bench.mode("baseline"))

    assert json.dumps("a\nb") in json.dumps(server.requests[1]["messages"][-1])
