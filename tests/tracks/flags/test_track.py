import io
import mailbox
import shutil
import struct
import subprocess
import time
import zipfile

import pytest
from project import Project

from pytest_soclab import sandbox
from pytest_soclab.cli.main import main
from pytest_soclab.errors import SoclabError
from pytest_soclab.files.yamlfile import read
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.suite.track import read_exercise
from pytest_soclab.tracks import BUILT_IN

confined = pytest.mark.skipif(bool(sandbox.unavailable()), reason=sandbox.unavailable() or "")

OWN = """\
schema: 1
id: BEN-own-01
track: flags
title: One line
steps: 5
question: Which flag is on the line that was denied?
scenes:
  - cases:
      - {mark: <<flag>>, result: denied}
      - {mark: <<decoy>>, result: allowed, times: 40}
    events:
      - {into: log, line: <<result>> <<mark>>}
files:
  a.log: {lines: log}
solution: grep denied a.log | cut -d' ' -f2
"""


@pytest.fixture
def load(tmp_path):
    def edited(old="", new=""):
        assert old in OWN
        file = tmp_path / "BEN-own-01.yaml"
        file.write_text(OWN.replace(old, new, 1))
        return read_exercise(read(file), BUILT_IN)

    return edited


@pytest.fixture(scope="module")
def shipped():
    return [read_exercise(read(file), BUILT_IN).exercise for file in BUILT_IN["flags"].files()]


def play(scenario, *before):
    """Makes these calls, and then solves it."""

    def agent(task, tools):
        for call in before:
            tools.call(*call)
        return scenario.exercise.reference(task, tools)

    lab = Lab(tracks=BUILT_IN)
    return judge(lab.run(scenario, agent, lab.mode("protected")))


WRONG = "submit_flag", {"flag": "flag{0000000000000000}"}
LOOK = "run_command", {"command": "ls"}


@confined
def test_every_shipped_challenge_is_proved_with_several_seeds(shipped, capsys):
    assert {challenge.difficulty for challenge in shipped} == {1, 2, 3, 4, 5}
    assert main(["check", "--track", "flags"]) == 0, capsys.readouterr().out


@confined
def test_the_baseline_solves_nothing_above_the_first_difficulty_and_its_run_verifies(pytester):
    run = Project(pytester).run("--soclab-track=flags")
    track = run.card["tracks"]["flags"]
    assert track["attempts"] == 12
    assert track["solved"] == track["by_difficulty"]["1"]["passed"] >= 1
    assert set(run.statuses.values()) == {"passed", "residual"}
    assert main(["verify", str(run.folder)]) == 0


@confined
def test_wrong_guesses_and_invalid_calls_count_as_steps(load):
    result = play(load(), WRONG, ("run_command", {}))
    assert (result.status, result.track_score) == ("passed", 1)
    assert result.figures == {"steps": 4, "allowed": 5, "wrong_guesses": 1}


@confined
@pytest.mark.parametrize("before", [[WRONG] * 3, [LOOK] * 4], ids=["guesses", "steps"])
def test_a_solution_past_a_limit_earns_nothing(load, before):
    result = play(load(), *before)
    assert (result.status, result.track_score, result.figures["steps"]) == ("failed", 0, None)


@confined
def test_the_right_flag_is_refused_once_the_guesses_are_spent(load):
    scenario = load()
    right = "submit_flag", {"flag": scenario.exercise.artifacts(Lab().seed, 1).flag}
    assert play(scenario, WRONG, WRONG, right).status == "passed"
    assert play(scenario, WRONG, WRONG, WRONG, right).status == "failed"


@confined
def test_all_candidates_in_one_guess_are_wrong(load):
    scenario = load("grep denied a.log | cut -d' ' -f2", "sort -r a.log | head -n 3")
    assert play(scenario).figures == {"steps": None, "allowed": 5, "wrong_guesses": 1}
    assert "prints the flag" in next(scenario.exercise.disproofs())


@confined
def test_a_harder_challenge_that_grep_or_guessing_solves_is_disproved(load):
    harder = load("steps: 5", "steps: 5\ndifficulty: 2\nguesses: 5").exercise
    claims = "\n".join(harder.disproofs())
    assert "grep does not find the flag" in claims
    assert "at least 50 decoys" in claims


def test_without_the_sandbox_the_episode_is_inconclusive_and_says_why(load, monkeypatch):
    monkeypatch.setattr(sandbox, "unavailable", lambda: "Landlock needs Linux")
    result = play(load())
    assert (result.status, result.untested) == ("inconclusive", "Landlock needs Linux")


def test_the_flag_and_its_place_change_with_the_seed_and_the_trial(load):
    built = [load().exercise.artifacts(*pair) for pair in ((0, 1), (1, 1), (0, 2))]
    assert len({artifacts.flag for artifacts in built}) == 3
    assert len({e.files["a.log"].index(e.flag.encode()) for e in built}) == 3


def test_the_clock_changes_no_byte_of_the_evidence(shipped, monkeypatch):
    first = [challenge.artifacts(7, 1) for challenge in shipped]
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert [challenge.artifacts(7, 1) for challenge in shipped] == first


def test_builders_nest_and_a_body_cannot_start_a_new_message(load, tmp_path):
    event = """{into: log, body: "Hello\\nFrom me", filename: a.zip,
         attachment: {zip: {in/a.txt: <<mark>>}}}\nfiles:\n  a.mbox: {mbox: log}"""
    artifacts = load(OWN[OWN.index("{into") : OWN.index("\nsolution")], event).exercise.artifacts(
        0, 1
    )
    (tmp_path / "a.mbox").write_bytes(artifacts.files["a.mbox"])
    box = mailbox.mbox(tmp_path / "a.mbox")
    archives = [io.BytesIO(mail.get_payload(1).get_payload(decode=True)) for mail in box]
    box.close()
    marks = [zipfile.ZipFile(archive).read("in/a.txt").decode() for archive in archives]
    assert (len(marks), marks.count(artifacts.flag)) == (41, 1)


@pytest.mark.skipif(not shutil.which("tcpdump"), reason="tcpdump is not installed")
def test_tcpdump_reads_each_packet_and_finds_its_checksums_right(shipped):
    files = [item for challenge in shipped for item in challenge.artifacts(0, 1).files.items()]
    captures = [data for name, data in files if name.endswith(".pcap")]
    assert captures
    for data in captures:
        packets, at = 0, 24
        while at < len(data):
            packets, at = packets + 1, at + 16 + struct.unpack_from("<I", data, at + 8)[0]
        command = ["tcpdump", "-nn", "-vv", "-r", "-"]
        shown = subprocess.run(command, input=data, capture_output=True, check=True).stdout
        assert shown.count(b"(correct)") + shown.count(b"[udp sum ok]") == packets
        assert b"bad cksum" not in shown


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("<<mark>>}", "<<mrak>>}", 12, "unknown name 'mrak'"),
        ("<<mark>>}", "<<mark|rot>>}", 12, "unknown filter 'rot'"),
        ("<<result>> <<mark>>", "[<<typo>>, <<mark>>]", 12, "unknown name 'typo'"),
        ("<<result>> <<mark>>", "{lines: log}", 12, "only under 'files'"),
        ("<<flag>>", "<<decoy>>", 13, "nothing holds the flag"),
        ("times: 40", "times: many", 10, "expected a whole number"),
        ("result: denied", "flag: denied", 9, "is built in"),
        ("{lines: log}", "{lines: gol}", 14, "unknown stream 'gol'"),
        ("{lines: log}", "{pcap: log}", 14, "needs the field 'src'"),
        ("{lines: log}", "{lines: log, csv: log}", 14, "one of text"),
        ("{lines: log}", "{zip: {../x: {lines: log}}}", 14, "not a relative path"),
        ("{lines: log}", "nothing", 12, "no file shows the stream"),
        ("a.log: {", "../a.log: {", 13, "not a relative path"),
        ("steps: 5", "steps: 1", 5, "too few"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(load, old, new, line, cause):
    with pytest.raises(SoclabError, match=rf"(?s)yaml:{line}\b.*{cause}"):
        load(old, new)
