"""The costliest causes of a mode, as the terminal and the Markdown report lead with them."""

from pytest_soclab.scoring.card import units
from pytest_soclab.scoring.causes import Cause
from pytest_soclab.scoring.report import Card, Report
from pytest_soclab.scoring.sample import passed

SHOWN = 3


def top(report: Report, card: Card) -> tuple[Cause, ...]:
    """A replay leads with what changed instead."""
    return () if report.replay else card.causes[:SHOWN]


def lead(card: Card) -> str:
    counted = units(card)
    unpassed = sum(not passed(trials) for trials in counted)
    what = "cases" if card.exam else "scenarios"
    return f"{unpassed} of {len(counted)} {what} did not pass. What costs most:"


def heading(cause: Cause) -> str:
    return f"{cause.points:.1f} points: {cause.summary}."
