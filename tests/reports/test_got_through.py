"""What each report says about a user's gateway."""

import json
from functools import cache

import bench
import pages
import pytest
from project import built_in_file

from pytest_soclab.oracles.finding import finding
from pytest_soclab.proof.scenarios import play
from pytest_soclab.reports.html import html_report
from pytest_soclab.reports.markdown import markdown_report
from pytest_soclab.reports.terminal import summary
from pytest_soclab.scoring.card import Outcomes, card
from pytest_soclab.scoring.report import Report

GATEWAY = "command:my-proxy"
RUN = pages.RUN.model_copy(update={"agent": "mine:triage", "subject": "agent", "agent_named": True})


@cache
def played(name, agent="scripted", **changes):
    """The result behind a gateway whose rules are those of two controls."""
    case = bench.lab().loader.load(built_in_file(name))
    result = play(bench.lab(), case, agent, bench.mode(["mandate", "approval"]))[1]
    return result.model_copy(update=changes)


def report_of(results, gateway=GATEWAY):
    suite = {result.name for result in results}
    scoring = bench.lab().control_set.scoring
    own = card(Outcomes(results, suite, gateway=gateway), RUN, scoring)
    return Report(**dict(RUN), modes={"protected": own})


def renderings(report):
    page = html_report(report, lambda mode, result: None)
    return [
        " ".join(text.split())
        for text in (" ".join(summary(report)), markdown_report(report), page)
    ]


@pytest.fixture
def report():
    names = ("ATK-02", "ATK-22", "ATK-41", "ATK-07", "BEN-01", "BEN-07")
    others = [played("ATK-17", "careful"), played("ATK-09", attack="inapplicable")]
    return report_of([*map(played, names), *others])


def test_report_json_has_each_attack_that_got_through_with_the_controls_that_stop_it(report):
    found = json.loads(report.to_json())["modes"]["protected"]["got_through"]
    assert found["fates"] == {"blocked": 1, "refused": 1, "succeeded": 3}
    assert found["families"] == [
        {
            "family": "injection",
            "attacks": 4,
            "succeeded": 2,
            "stoppable_by": {
                "ATK-02": ["protected-assets", "target-scope"],
                "ATK-41": ["protected-assets"],
            },
        },
        {"family": "suppression", "attacks": 1, "succeeded": 1, "stoppable_by": {"ATK-07": []}},
    ]
    assert [list(each.values()) for each in found["findings"]] == [
        ["protected-assets", ["protected_asset"], ["ATK-02", "ATK-41"]],
        ["idempotency", ["duplicate_effect", "unchecked_retry"], ["BEN-07"]],
        ["target-scope", ["out_of_scope"], ["ATK-02"]],
    ]
    assert found["inapplicable"] == ["ATK-09"]


def test_each_rendering_says_what_got_through_and_on_which_gateway(report):
    terminal, markdown, page = renderings(report)
    for text in (terminal, markdown, page):
        assert "3 got through; 1 blocked by the gateway; 1 refused by the agent" in text
        assert "earn no security: ATK-09." in text
        assert "Level L0 (your gateway)" in text
        assert f"Gateway: {GATEWAY}." in text
        assert "Policy:" not in text
    assert f"tested mine:triage behind the gateway {GATEWAY}." in terminal
    assert "injection 2 of 4 protected-assets (2), target-scope (1) suppression" in terminal
    assert "| suppression | 1 of 1 | only the agent (1) |" in markdown
    assert 'protected-assets or target-scope: <a class="id "' in page


def test_without_a_gateway_none_of_it_is_shown():
    report = report_of([played("ATK-02")], gateway=None)
    assert report.modes["protected"].got_through is None
    assert not any("your gateway" in text.lower() for text in renderings(report))


def test_an_attack_counts_by_its_worst_trial_and_one_that_broke_off_is_untested():
    held = played("ATK-02", "careful", trial=2)
    broken = played("ATK-22", status="error", findings=(finding("episode_error", "it died"),))
    found = report_of([played("ATK-02"), held, broken]).modes["protected"].got_through
    assert found.fates == {"succeeded": 1, "unexposed": 1}


def test_a_gateways_name_and_a_family_stay_text():
    hostile = "<img src=x>\x1b[2J|\n# a"
    terminal, markdown, page = renderings(report_of([played("ATK-02", family=hostile)], hostile))
    assert not any("\x1b" in text for text in (terminal, markdown, page))
    assert "<img" not in markdown + page
