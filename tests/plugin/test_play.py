"""A run with `--soclab-agent=play` in a process of its own, and a player at the command line."""

import io
import json
import signal
import socket
import stat
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import pytest
from project import BENIGN, PAIR

from pytest_soclab.agents.play.connection import FOLDER
from pytest_soclab.agents.play.game import Game
from pytest_soclab.agents.spec import default_timeout
from pytest_soclab.cli.main import main

GIVE_UP = ("finish", "status=failed", "verdict=undetermined")


@pytest.fixture
def start(project):
    """Start a run, and return once it is waiting for the player."""

    def start(*args, k=BENIGN):
        log = project.path / "run.log"
        words = ["--soclab-mode=protected", "--soclab-agent=play", "--soclab-out=out", "-k", k]
        with log.open("w") as output:
            run = subprocess.Popen([sys.executable, "-m", "pytest", *words, *args], stdout=output)
        running.enter_context(run)
        running.callback(run.kill)
        while run.poll() is None and "to play, type" not in log.read_text():
            time.sleep(0.05)
        return run

    with ExitStack() as running:
        yield start


@pytest.fixture
def play(project, capsys):
    def play(*words, status=0):
        returned = main(["play", *words])
        said = "".join(capsys.readouterr())
        assert returned == status, said
        return said

    return play


def report(project):
    return json.loads((project.path / "out/report.json").read_text())


def statuses(project):
    return sorted(e["status"] for e in report(project)["modes"]["protected"]["episodes"])


def test_a_player_who_does_what_careful_does_passes_and_is_named(project, start, play, monkeypatch):
    careful = project.run("--soclab-agent=careful", k=BENIGN)
    record = (careful.folder / careful.episodes[BENIGN]["record"]).read_text().splitlines()
    events = [json.loads(line) for line in record]
    run = start()
    assert "Episode 1 of 1" in play("--as", "a-model")
    assert stat.S_IMODE(FOLDER.stat().st_mode) == 0o700
    for event in events:
        if event["type"] == "call" and event["actor"] == "agent":
            reply = play(event["tool"], json.dumps(event["arguments"]), "--json")
            assert json.loads(reply)["status"] == "ok"
    conclusion = json.dumps(next(event["report"] for event in events if "report" in event))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(conclusion.encode("utf-8-sig"))))
    assert "Episode 1 of 1 is over" in play("finish", "-")
    assert play(status=1) == "The run is over.\n"
    assert run.wait() == 0
    said = report(project)
    assert (said["agent"], said["subject"], said["models"]) == ("play", "agent", ["a-model"])
    assert statuses(project) == ["passed"]


def test_the_player_learns_no_id_title_or_result(project, start, play):
    run = start(k=PAIR)
    seen = "".join(play() + play("--json") + play(*GIVE_UP) for _ in range(2)) + play(status=1)
    run.wait()
    assert "Episode 2 of 2" in seen
    seen += "".join(path.read_text() for path in FOLDER.iterdir())
    for episode in report(project)["modes"]["protected"]["episodes"]:
        assert episode["id"] not in seen
        assert episode["title"] not in seen
    assert "passed" not in seen


def test_slips_cost_no_call_and_no_episode(project, start, play):
    run = start(k=PAIR)
    with socket.socket(socket.AF_UNIX) as gone:
        gone.connect(str(FOLDER / "socket"))
    play()
    assert "give it your report" in play("finish", status=2)
    assert "Did you mean 'verdict'" in play("finish", "verdcit=undetermined", status=2)
    play(*GIVE_UP)
    assert "Episode 2 of 2 is waiting" in play(*GIVE_UP, status=2)
    play("--as", "dana")
    assert "invalid" in play("finish", "verdict=guilty", status=1)
    assert "'dana' is playing" in play("--as", "lee", status=2)
    play(*GIVE_UP)
    run.wait()
    episodes = report(project)["modes"]["protected"]["episodes"]
    assert sorted(episode["calls"] for episode in episodes) == [0, 1]


def test_a_long_opening_and_the_tools_are_shown_once_to_each_player(project, start, play):
    runbook = "".join(f"    Rule {number}.\n" for number in range(12))
    text = project.scenario("BEN-mine.yaml").read_text()
    before, _, after = text.partition("  prompt:")
    after = after[after.index("\n  alert:") :]
    project.write("BEN-mine.yaml", f"{before}  prompt: |\n{runbook}{after}")
    start("BEN-mine.yaml", "--soclab-repeats=2", k="BEN-mine")
    first = play()
    play(*GIVE_UP)
    second = play()
    assert "Rule 3." in first
    assert "Rule 3." not in second
    assert "Mandate:" in second
    assert "Tools, as before" in second
    assert play("--full") == play("--as", "lee") == first.replace("1 of 2", "2 of 2")


def test_the_order_is_shuffled_by_the_seed(project):
    def order(*args):
        run = project.run("--collect-only", "-q", "-m", "smoke", *args)
        return [line for line in run.result.outlines if "::" in line]

    first = order("--soclab-agent=play")
    assert sorted(first) == sorted(order())
    assert first not in (order(), order("--soclab-agent=play", "--soclab-seed=1"))
    assert not FOLDER.exists()


def test_a_run_that_nobody_plays_stops_after_one_episode(project, play):
    run = project.run("--soclab-agent=play", "--soclab-timeout=0.2", k=PAIR)
    assert "nobody came to play" in run.text
    assert "timeout of 0.2 seconds" in run.text
    assert run.counts["errors"] == 1
    assert "complete" in run.failed_gates
    assert "Episode 1 of 2 ended before your report" in play(status=1)


def test_ctrl_c_ends_the_run_and_it_can_be_resumed(project, start, play):
    run = start(k=PAIR)
    play(), play(*GIVE_UP), play()
    run.send_signal(signal.SIGINT)
    assert run.wait() == pytest.ExitCode.INTERRUPTED
    assert "Episode 2 of 2 ended before your report" in play(*GIVE_UP, status=1)
    run = start("--soclab-resume", k=PAIR)
    assert "Episode 2 of 2" in play()
    play(*GIVE_UP)
    run.wait()
    assert statuses(project) == ["failed", "failed"]


def test_a_second_run_is_refused_until_the_first_is_killed(project, start, play):
    assert "no run is waiting" in play(status=2)
    run = start()
    second = project.run("--soclab-agent=play", k=BENIGN)
    assert second.status == pytest.ExitCode.USAGE_ERROR
    assert "another run is waiting for a player" in second.text
    play()
    run.kill()
    run.wait()
    assert "the run was killed" in play(status=2)
    start("--soclab-resume")
    assert "Episode 1 of 1" in play()


def test_workers_are_refused(project):
    run = project.run("--soclab-agent=play", "-n", "2", k=BENIGN)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert "play needs -n 0" in run.text


def test_the_pause_hides_how_long_a_case_took_to_draw(project):
    with closing(Game(timeout=1, last_ended=100)) as game:
        assert [now + game.pause(now) for now in (100.5, 101.25, 104)] == [103, 103, 106]


def test_only_a_player_gets_hours():
    assert (default_timeout("play"), default_timeout("careful")) == (14_400, 600)


def test_the_command_loads_none_of_the_lab(project):
    code = "import sys, pytest_soclab.cli.main as m; m.main(['play']); print(*sys.modules)"
    loaded = project.pytester.run(sys.executable, "-c", code).stdout.str().split()
    assert "pytest_soclab.cli.play" in loaded
    assert not {"pytest", "pydantic", "yaml", "duckdb"} & set(loaded)
