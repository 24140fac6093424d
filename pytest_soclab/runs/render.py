"""The reports for people, from a run's report and its records."""

from collections.abc import Callable

from pytest_soclab.errors import SoclabError
from pytest_soclab.oracles.result import Result
from pytest_soclab.reports.html import html_report
from pytest_soclab.reports.markdown import markdown_report
from pytest_soclab.reports.rejudged import Rejudged
from pytest_soclab.reports.rerun import rerun_command, selection
from pytest_soclab.reports.story import Story
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.runs.tally import Tally
from pytest_soclab.scoring.report import Report


def renderers(
    report: Report, tally: Tally, reader: RunReader, rejudged: Rejudged | None = None
) -> dict[str, Callable[[], str]]:
    def story(mode: str, result: Result) -> Story | None:
        entry = tally.records.get(result.record or "")
        if entry is None:
            return None
        try:
            episode = reader.episode(entry)
        except SoclabError:
            return None  # The gate `evidence_intact` says what is wrong with it.
        words = selection(result.name, result.variant, entry.path)
        return Story(episode, rerun_command(tally.plan.options, mode, result.track, words))

    return {
        "report.md": lambda: markdown_report(report, rejudged),
        "report.html": lambda: html_report(report, story, rejudged),
    }
