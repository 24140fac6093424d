"""Renders `report.html` from episodes that a test played."""

from pytest_soclab.files import bundled, yamlfile
from pytest_soclab.formats.controls import Scoring
from pytest_soclab.formats.model import validate
from pytest_soclab.oracles.judge import judge
from pytest_soclab.reports.html import html_report
from pytest_soclab.reports.story import Story
from pytest_soclab.scoring.card import Outcomes, card
from pytest_soclab.scoring.report import Minimums, Report, Run

_SCORING = bundled.CONTROLS / "scoring.yaml"
SCORING = validate(Scoring, yamlfile.parse(_SCORING, _SCORING.read_bytes()))
RUN = Run(
    agent="scripted",
    subject="controls",
    agent_named=False,
    policy="built-in",
    policy_engine="embedded",
    authority="L4",
    seed=0,
    repeats=1,
    scoring="standard",
    minimums=Minimums(),
)


def played(episode, **changes):
    return judge(episode).model_copy(update={"record": "evidence/x.jsonl", **changes}), episode


def render(modes, *, partial=False, **run):
    """`modes` has a list of (result, episode) for each mode."""
    run = RUN.model_copy(update=run)
    cards, stories = {}, {}
    for mode, pairs in modes.items():
        suite = {result.id for result, _ in pairs} | ({"BEN-absent"} if partial else set())
        cards[mode] = card(Outcomes([result for result, _ in pairs], suite), run, SCORING)
        for result, episode in pairs:
            story = episode and Story(episode, f"pytest -k {result.id}")
            stories[mode, result.id, result.trial] = story
    report = Report(**dict(run), modes=cards)
    return html_report(report, lambda mode, result: stories[mode, result.id, result.trial])
