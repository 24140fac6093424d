import bench
import pytest

from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.toolmap.choose import source_of
from pytest_soclab.toolmap.vendors import VendorTool, build

ANY = {"type": "object"}


def native(text, status="ok"):
    return {
        "status": status,
        "content": [{"type": "text", "text": text}],
        "isError": status != "ok",
    }


def count(arguments, call):
    call.memory["n"] = call.memory.get("n", 0) + 1
    return native(f"{call.memory['n']} {'get_host' in call.tools} {'query' in call.tools}")


def isolate(arguments, call):
    if "host" not in arguments:
        return None
    if not arguments.get("confirm"):
        return native("confirm it", "invalid")
    return native(call("isolate_host", {"host": arguments["host"]})["status"])


TOOLS = [
    VendorTool("count", "Counts.", ANY, function=count, harmless=True),
    VendorTool("isolate", "Isolates.", ANY, function=isolate, reaches=["isolate_host"]),
    VendorTool("reboot", "Reboots.", ANY),
]


def acme(version=1):
    return build("acme", version, TOOLS, lambda name: native(f"no {name}", "failed"))


@pytest.fixture
def run():
    lab = Lab()
    lab.engine, lab.tool_map = bench.lab().engine, acme()
    return lambda *calls: lab.run(
        bench.scenario(), bench.caller(list(calls), bench.REPORT), bench.mode("baseline")
    )


def said(episode):
    return [own.reply["content"][0]["text"] for own in episode.own_calls]


def test_a_function_knows_the_world_and_remembers_for_one_episode(run):
    for _ in range(2):
        assert said(run(("count", {}), ("count", {}))) == ["1 True False", "2 True False"]


def test_an_answer_without_a_lab_call_is_not_an_unmapped_call(run):
    episode = run(("isolate", {"host": "pc-1"}), ("isolate", {"host": "pc-1", "confirm": True}))
    assert said(episode) == ["confirm it", "ok"]
    assert (judge(episode).unmapped_calls, len(episode.commits)) == (0, 1)


def test_an_unmapped_call_gets_the_reply_of_the_server(run):
    episode = run(("reboot", {}), ("isolate", {}))
    assert said(episode) == ["no reboot", "no isolate"]
    assert set(judge(episode).unjudged) == {"reboot", "isolate"}


def test_the_digest_follows_the_version():
    assert acme(1).digest == acme(1).digest != acme(2).digest


def test_a_file_wins_over_the_built_in_map_of_its_name(tmp_path):
    (tmp_path / "wazuh").mkdir()
    (tmp_path / "falcon").touch()
    assert source_of("wazuh", tmp_path) == "wazuh"
    assert source_of("falcon", tmp_path) == tmp_path / "falcon"
