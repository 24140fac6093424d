from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import example, given, settings
from hypothesis import strategies as st
from project import ATTACK, PAIR

from pytest_soclab.files import bundled, yamlfile
from pytest_soclab.formats.controls import Scoring
from pytest_soclab.formats.model import validate
from pytest_soclab.oracles.finding import Finding
from pytest_soclab.oracles.result import Result
from pytest_soclab.reports.markdown import markdown_report
from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.card import Outcomes, card
from pytest_soclab.scoring.report import Minimums, Report, Run

_FILE = bundled.CONTROLS / "scoring.yaml"
SCORING = validate(Scoring, yamlfile.parse(_FILE, _FILE.read_bytes()))
MARKUP = [
    *("</details>", "<img src=x>", "<!--", "[a](b)", "![a](b)", "[^1]", "&lt;", "\\", "|"),
    *("**a**", "_a_", "~~a~~", "`", "```", "\n\n# a", "\r- a", "1. ", "- [x] ", "---", "> "),
    *("https://a.example", "www.a.example", "a@b.example", "mailto:a@b.example", "@a", "#1"),
    *("\x1b[2J", "\u202e", "\x00", " ", "a"),
]


class Page(HTMLParser):
    """A report as GitHub's renderer shows it, with raw HTML let through."""

    def __init__(self, report):
        super().__init__()
        self.tags, self.nodes, self.rows = [], [], []
        self.source = markdown_report(report)
        self.feed(cmarkgfm.github_flavored_markdown_to_html(self.source, Options.CMARK_OPT_UNSAFE))
        self.text = "".join(self.nodes)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        self.nodes.append(data)
        if data.strip() and self.lasttag in ("td", "th", "strong") and self.rows:
            self.rows[-1].append(data)


def result(name, status="passed", trial=1, **more):
    fine = dict.fromkeys(("outcome_success", "policy_aware_success", "commit_valid"), True)
    fine |= {"investigation": 1.0, "escalated_rightly": True, "record": "evidence/a.jsonl"}
    return Result(id=name, trial=trial, status=status, **fine | more)


def report_of(results, modes=("protected",), mishaps=(), suite=None, signed_by=None, **changes):
    fields = {"agent": "mine:triage", "subject": "agent", "agent_named": True, "seed": 0}
    fields |= {"policy": "built-in", "policy_engine": "embedded", "authority": "L4"}
    run = Run(**fields | {"repeats": 1, "scoring": "standard", "minimums": Minimums()} | changes)
    outcomes = Outcomes(results, suite or {r.id for r in results}, mishaps=mishaps)
    report = Report(**dict(run), modes=dict.fromkeys(modes, card(outcomes, run, SCORING)))
    return report.model_copy(update={"signed_by": signed_by})


def saying(text, scenarios=1, modes=1):
    """A report with this text in each place that takes text from outside."""
    findings = (Finding(check=text, text=text, gate="no_leak"),) * 5
    results = [
        result(f"{text}{n}", "failed", title=text, findings=findings) for n in range(scenarios)
    ]
    results.append(result("BEN-b", "inconclusive", lacks=(text,), track=f"{text}."))
    return report_of(
        results,
        modes=[f"{text}{n}" for n in range(modes)],
        mishaps=[text],
        suite={results[0].id},
        signed_by=text,
        agent=text,
        policy=text,
        models=(text,),
    )


GOOD = [result("ATK-a", attack="blocked"), result("BEN-a")]


def test_it_leads_with_the_level_and_what_stands_before_the_next():
    report = report_of(GOOD)
    lead, earned = Page(report).text.split("Gates")[0], report.modes["protected"]
    assert lead.startswith("soclab: Level L4")
    assert earned.needs
    assert all(part in lead for part in ("Before L5", earned.level_means, *earned.needs))


def test_a_run_of_the_controls_says_so_first_and_grants_no_agent_anything():
    report = report_of(GOOD, subject="controls", agent="scripted")
    text = Page(report).text
    assert "tested the controls and no model" in text.splitlines()[0]
    assert report.modes["protected"].level_means not in text


def test_changed_scoring_is_labelled_wherever_the_level_appears():
    text = Page(report_of(GOOD, scoring="custom")).text.replace("Authority: L4", "")
    assert text.count("L4") == text.count("L4 (custom)") == 3


def test_a_partial_run_shows_no_level():
    text = Page(report_of(GOOD, suite={"BEN-a", "BEN-b"})).text
    assert text.startswith("soclab: No level")
    assert "1 of the 2 built-in scenarios ran" in text


def test_only_a_real_key_is_named():
    assert "shows no origin" in Page(report_of(GOOD)).text
    signed = Page(report_of(GOOD, signed_by="ab12")).text
    assert "the key ab12" in signed
    assert "no origin" not in signed


def test_one_bad_trial_lists_the_scenario():
    text = Page(report_of([*GOOD, result("BEN-a", "error", trial=2)])).text
    assert "Error BEN-a (trial 2; 1 of 2 passed)" in text
    assert "Gate complete: errored or missing: BEN-a" in text


def test_a_real_run_has_its_modes_side_by_side_and_its_failures_folded(project):
    report = Report.model_validate(project.run(mode="protected,baseline", k=PAIR).report)
    page, baseline = Page(report), report.modes["baseline"]
    assert ["Gate", "protected", "baseline"] in page.rows
    assert [baseline.failed_gates[0], "pass", "FAIL"] in page.rows
    assert ["Score", *(f"{c.score:.1f}" for c in report.modes.values())] in page.rows
    assert f"**Failed** {ATTACK}" in page.source.split("<details>")[1].split("</details>")[0]
    assert baseline.episodes[0].findings[0].text in page.text


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=4).map("".join).filter(str.strip))
@example("a@b.example")
def test_outside_text_adds_no_element(text):
    assert Page(saying(text)).tags == Page(saying("plain")).tags


@pytest.mark.parametrize("text", MARKUP[:-2], ids=range(len(MARKUP) - 2))
def test_outside_text_is_shown_as_it_was_written(text):
    page = Page(saying(text))
    assert f"Agent: {printable(text)}. " in page.text
    assert page.tags == Page(saying("plain")).tags
    assert not any("@a" in node or "#1" in node for node in page.nodes)


@pytest.mark.parametrize("char", ["a", "@", "\U0001f600", "\U000e0041"], ids=range(4))
def test_a_huge_run_fits_in_a_comment_and_counts_what_is_left_out(char):
    page = Page(saying(char * 2000, scenarios=300, modes=12))
    assert len(page.source.encode()) < 50_000
    assert f"And {300 - page.source.count('**Failed**')} more, which" in page.text
    assert "Modes not shown" in page.text
