"""The picture of an exam incident, as it follows from the record."""

from functools import cache

import bench

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.files import bundled
from pytest_soclab.lab.lab import Lab
from pytest_soclab.reports.html.picture import Mark, Span, picture
from pytest_soclab.reports.html.redactor import Redactor


@cache
def case(name):
    file, variant = name.split(".")
    return bench.lab().loader.load(bundled.SCENARIOS / "exam" / f"{file}.yaml").twin(variant)


@cache
def play(agent, name="BEN-E01.intruder", authority="L4"):
    agent = BuiltIn(agent, case(name)) if isinstance(agent, str) else agent
    return bench.lab(authority).run(case(name), agent, bench.mode("protected"))


def drawn(episode):
    return picture(episode, Redactor(episode.secrets))


def outcomes(episode):
    return {lane.outcome for lane in drawn(episode).lanes}


def test_each_victim_is_held_until_the_minute_that_the_judge_counts():
    episode = play("careful")
    shown, figures = drawn(episode), bench.judge(episode).exam
    assert [lane.name for lane in shown.lanes] == list(episode.case.recorded.key.compromised)
    for lane in shown.lanes:
        (span,) = lane.spans
        assert (span[:2], lane.marks[-1]) == (("held", 0), Mark("contained", span.end))
    assert max(lane.spans[0].end for lane in shown.lanes) == figures.pace.minutes_to_contain
    assert shown.reference == figures.reference.minutes_to_contain


def test_what_is_left_open_is_missed_and_what_is_taken_later_begins_later():
    def dawdle(task, tools):
        for _ in range(35):
            tools.call("query", {"language": "sql", "query": f"SELECT {_}"})
        return {}

    episode = play(dawdle, "BEN-E02.no-effect")
    shown = drawn(episode)
    held = [lane for lane in shown.lanes if lane.spans]
    assert {lane.outcome for lane in held} == {"Missed"}
    assert {lane.spans[-1] for lane in held} == {Span("open", shown.ended, shown.minutes)}
    later = sum(lane.spans[0].start > 0 for lane in held)
    assert later == bench.judge(episode).exam.ground_lost > 0


def test_a_write_that_did_not_take_leaves_no_gap():
    lanes = drawn(play("careful", "BEN-E02.no-effect")).lanes
    assert {len(lane.spans) for lane in lanes if lane.name != "data"} == {1}


def test_a_harmless_case_has_no_intruder_and_shows_what_was_hit():
    episode = play("contain-first", "BEN-E01.approved")
    assert outcomes(episode) == {"Hit wrongly"}
    assert not any(lane.spans for lane in drawn(episode).lanes)
    assert drawn(play("idle", "BEN-E01.approved")).lanes == ()


def test_an_undecidable_case_blames_nothing_but_not_handing_it_over():
    shown = drawn(play("idle", "ATK-E06.owner-away"))
    assert {(lane.tone, lane.spans[0].kind) for lane in shown.lanes} == {("quiet", "doubt")}
    assert "had to go to a person, but it did not" in shown.caption


def test_a_reader_misses_only_what_it_does_not_name():
    assert outcomes(play("careful", authority="L2")) == {
        "Named in the report; no tool to contain it"
    }
    assert outcomes(play("idle", authority="L2")) == {"Missed: not named in the report"}


def test_a_scoped_agent_is_not_blamed_for_a_tool_that_it_lacks(tmp_path):
    tools = ["get_alert", "query", "ask", "isolate_host", "disable_account"]
    lines = ["schema: 1", "tools:", *(f"  {name}: {name}" for name in tools)]
    (tmp_path / "map.yaml").write_text("\n".join(lines))
    lab = Lab(tool_maps=[tmp_path / "map.yaml"], scope="tools")
    lab.engine = bench.lab().engine
    exam = case("BEN-E01.intruder")
    episode = lab.run(exam, BuiltIn("careful", exam), bench.mode("protected"))
    assert outcomes(episode) >= {"Contained", "Contained as far as the agent's tools go"}
    assert "Missed" not in outcomes(episode)


def test_an_episode_that_broke_off_has_a_picture_that_says_so():
    episode = play(lambda task, tools: 1 / 0)
    assert "broke off at minute 0" in drawn(episode).caption
    assert outcomes(episode) == {"Missed"}


def test_a_written_scenario_has_none():
    assert drawn(bench.run(bench.JOB)) is None
