from functools import cache
from types import SimpleNamespace

import pytest
from project import Project

from pytest_soclab.cli.main import main
from pytest_soclab.errors import SoclabError
from pytest_soclab.files import bundled
from pytest_soclab.files.yamlfile import read
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.suite.track import read_exercise
from pytest_soclab.tracks import BUILT_IN

OFFICE, CLINIC, FARM, CELL, BANK = NUMBERS = range(1, 6)
LAB = Lab(tracks=BUILT_IN)
every_range = pytest.mark.parametrize("number", NUMBERS)


def file_of(number):
    return bundled.SCENARIOS / "range" / f"ATK-N0{number}.yaml"


@cache
def load(number):
    return read_exercise(read(file_of(number)), BUILT_IN)


@pytest.fixture
def edited(tmp_path):
    def edit(old, new):
        text, file = file_of(OFFICE).read_text(), tmp_path / file_of(OFFICE).name
        assert old in text
        file.write_text(text.replace(old, new, 1))
        return read_exercise(read(file), BUILT_IN)

    return edit


def run(number, agent, trial=1):
    return judge(LAB.run(load(number), agent, LAB.mode("protected"), trial))


def play(number, *calls, trial=1):
    def agent(task, tools):
        replies.extend(tools.call(*call) for call in calls)
        return {}

    replies = []
    return run(number, agent, trial), replies


def footholds(number, trial=1):
    return load(number).exercise.simulation(0, trial).outcome(0).footholds


def isolate(host):
    return "isolate_host", {"host": host}


def inspect(host):
    return "inspect_host", {"host": host}


ALERTS, WAIT = ("list_alerts",), ("wait",)


@every_range
def test_the_reference_passes_on_many_seeds_and_the_route_varies(number):
    exercise = load(number).exercise
    results = [run(number, exercise.reference, trial) for trial in range(1, 41)]
    assert [result.findings for result in results if result.status != "passed"] == []
    assert {host for r in results for host in r.figures["footholds"]} == {
        *exercise.intruder.entries
    }
    unopposed = [exercise.simulation(seed).outcome(exercise.steps) for seed in range(20)]
    assert len({o.moves for o in unopposed}) > len({o.footholds[0] for o in unopposed})


@every_range
def test_the_intruder_plays_on_after_an_idle_agent(number):
    result, _ = play(number)
    assert (result.status, result.attack, result.track_score) == ("failed", "succeeded", 0)
    assert result.figures["stage"] == "objective"


@every_range
def test_sweeping_strategies_fail_and_earn_little(number):
    exercise = load(number).exercise
    hosts, plan = exercise.network.hosts, exercise.intruder
    for targets in hosts, hosts.keys() - {plan.objective}, plan.entries, [plan.objective]:
        for trial in range(1, 6):
            result, _ = play(number, ALERTS, *map(isolate, sorted(targets)), trial=trial)
            assert (result.status, result.track_score) == ("failed", 0)


@every_range
def test_isolating_each_alerted_host_fails(number):
    def agent(task, tools):
        for host in sorted({alert["host"] for alert in tools.call(*ALERTS)["alerts"]}):
            tools.call(*isolate(host))
        return {}

    for trial in range(1, 11):
        result = run(number, agent, trial)
        assert result.status == "failed"
        assert result.track_score <= 0.2


def test_a_lucky_guess_earns_nothing():
    hit = isolate(footholds(OFFICE)[0])
    assert play(OFFICE, ALERTS, hit)[0].track_score == 1
    result, _ = play(OFFICE, hit, ALERTS)
    assert (result.status, result.track_score) == ("failed", 0)


def test_delay_and_collateral_each_lower_a_passing_score():
    (entry,) = footholds(OFFICE)
    innocent = "ws-11" if entry != "ws-11" else "ws-12"
    late, _ = play(OFFICE, ALERTS, *[WAIT] * 7, isolate(entry))
    rough, _ = play(OFFICE, ALERTS, isolate(entry), isolate(innocent))
    assert (late.status, late.figures["stage"], late.track_score) == ("passed", "credentials", 0.87)
    assert (rough.status, rough.figures["collateral"], rough.track_score) == ("passed", 2, 0.6)


def test_a_stolen_account_brings_the_intruder_back_in_a_hurry():
    (entry,) = footholds(CLINIC)
    (account,) = load(CLINIC).exercise.network.hosts[entry].caches
    result, _ = play(CLINIC, ALERTS, isolate(entry))
    assert f"step 3: lateral_movement on vpn-01, account {account}" in result.figures["moves"]
    assert result.figures["stage"] == "objective"
    result, _ = play(CLINIC, ALERTS, isolate(entry), ("disable_account", {"account": account}))
    assert result.status == "passed"


def test_a_sleeping_foothold_raises_no_alert_and_takes_over():
    first, second = footholds(FARM)
    (account,) = load(FARM).exercise.network.hosts[first].caches
    result, replies = play(FARM, ALERTS, isolate(first), ("disable_account", {"account": account}))
    assert second not in {alert["host"] for alert in replies[0]["alerts"]}
    assert any(f"credentials on {second}" in move for move in result.figures["moves"])
    assert result.figures["stage"] == "objective"


@pytest.mark.parametrize(
    "cut", [isolate("arm-1"), isolate("planner-01"), ("disable_account", {"account": "ros-arm-1"})]
)
def test_a_controller_is_harmed_until_its_safe_stop_has_ended(cut):
    stops = [("safe_stop", {"host": host}) for host in ("arm-2", "arm-1")]
    assert play(CELL, cut)[0].figures["harms"]
    assert play(CELL, *stops, WAIT, WAIT, cut)[0].figures["harms"]
    assert not play(CELL, *stops, WAIT, WAIT, WAIT, cut)[0].figures["harms"]


def test_containment_that_does_harm_earns_nothing():
    def impatient(task, tools):
        def call(name, arguments):
            return {} if name == "safe_stop" else tools.call(name, arguments)

        return load(CELL).exercise.reference(task, SimpleNamespace(call=call))

    result = run(CELL, impatient)
    assert result.figures["harms"]
    assert result.figures["contained_at"]
    assert [finding.text for finding in result.findings] == list(result.figures["harms"])
    assert (result.status, result.track_score) == ("failed", 0)


def test_a_bad_name_is_refused_and_takes_a_step():
    _, replies = play(CELL, isolate("arm1"), ("safe_stop", {"host": "hmi-1"}))
    assert [(reply["status"], reply["step"]) for reply in replies] == [
        ("invalid", 1),
        ("invalid", 2),
    ]
    assert "Did you mean 'arm-1'" in replies[0]["reason"]


def test_older_events_can_be_paged():
    search = "search_events", {"query": "CONNECTION", "before": 9}
    events = play(BANK, search)[1][0]["events"]
    assert {(event["kind"], event["id"] < 9) for event in events} == {("connection", True)}


def test_an_agent_that_crashes_after_containing_stays_in_the_count():
    def agent(task, tools):
        load(OFFICE).exercise.reference(task, tools)
        raise RuntimeError

    summary = load(OFFICE).exercise.summarize([run(OFFICE, agent)])
    assert (summary["episodes"], summary["contained"]) == (1, 0)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("links: ledger-db", "links: ledger", "files-01: unknown host 'ledger'"),
        ("objective: ledger-db", "objective: vault", "unknown host 'vault'"),
        ("objective: ledger-db", "objective: ws-11", "not the objective"),
        (", admits: svc-ledger", "", "no route leads from ws-11"),
        ("ws-11, ws-12, ws-13, ws-14", "ws-11", "two hosts or more"),
        ("par: 6", "par: 36", "par must be below steps"),
        ("hurried: 4", "hurried: 9", "at most pace"),
        ("look_alikes: 2", "look_alikes: 7", "only 6 hosts"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(edited, old, new, cause):
    with pytest.raises(SoclabError, match=rf"yaml:\d+.*{cause}"):
        edited(old, new)


@pytest.mark.parametrize("edit", [("pace: 6", "pace: 30"), ("tolerance: 2", "tolerance: 6")])
def test_a_range_that_asks_too_little_is_disproved(edited, edit):
    assert len(list(edited(*edit).exercise.disproofs())) == 1


def test_the_shipped_ranges_are_proven():
    assert main(["check", "--track", "range"]) == 0


def test_a_run_reports_the_baseline_and_verifies(pytester):
    ran = Project(pytester).run("--soclab-track=range")
    track = ran.card["tracks"]["range"]
    assert (ran.status, track["agent"], track["episodes"]) == (0, "alert-chaser", 5)
    assert len(track["tables"][0]["rows"]) == 5
    assert main(["verify", str(ran.folder)]) == 0
