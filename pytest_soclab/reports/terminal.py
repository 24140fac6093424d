"""The summary at the end of a run."""

from collections.abc import Iterator
from textwrap import wrap

from tabulate import tabulate

from pytest_soclab.reports import audit, causes, exam, gateway, replay, wording
from pytest_soclab.reports.scorecard import Scorecard
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.wording import figure, headline
from pytest_soclab.scoring.card import units
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import Card, Report
from pytest_soclab.scoring.sample import unknown
from pytest_soclab.scoring.tracks import Table

__all__ = ["headline", "summary"]

_MOST_ROWS = 40
_GATE = {True: "pass", False: "FAIL", None: "-"}


def summary(report: Report) -> list[str]:
    card = report.modes[report.deciding_mode]
    rows = [] if wording.tracks_alone(card) else list(_response_rows(report))
    rows += [
        [f"gate {gate}", *(_GATE[each.gates.get(gate)] for each in report.modes.values())]
        for gate in wording.shown_gates(card)
    ]
    table = tabulate(rows, headers=["", *report.modes], disable_numparse=True)
    lines = [headline(report), *_standing(report, card), *_exam(report), ""]
    lines += [*table.splitlines(), "", *_gateway(report)]
    return [
        *map(printable, [*lines, *_tracks(report, card), *_notes(report, card), *_replay(report)])
    ]


def _standing(report: Report, card: Card) -> Iterator[str]:
    if wording.tracks_alone(card):
        yield wording.ALONE
    elif card.partial:
        yield wording.no_level(report, card)
    elif report.subject == "agent" and card.level_means:
        yield card.level_means
    yield from wording.caveat(report)
    if card.needs:
        yield f"Before {card.next_level}:"
        yield from (f"  - {need}" for need in card.needs)
    yield from _causes(report, card)


def _causes(report: Report, card: Card) -> Iterator[str]:
    for place, cause in enumerate(causes.top(report, card), 1):
        yield from [causes.lead(card)] if place == 1 else ()
        yield f"  {place}. {causes.heading(cause)}"
        yield f"     {cause.advice}"
        yield f"     See {some(cause.episodes, 6)}."


def _replay(report: Report) -> Iterator[str]:
    """It comes last, where the eye falls, since it is what a replay is run for."""
    if report.replay:
        yield from _table(replay.table(report))
        yield ""
        yield from (printable(line, 400) for line in replay.changes(report))
        yield from replay.notes(report)


def _gateway(report: Report) -> Iterator[str]:
    if shown := gateway.shown(report):
        mode, found = shown
        yield from wrap(f"{gateway.TITLE}, in {mode}. {gateway.lead(found)}", 100)
        if rows := [[printable(cell, 300) for cell in row] for row in gateway.rows(found)]:
            rows = [[*row, "\n".join(_wrap_counts(last, 70))] for *row, last in rows]
            yield from tabulate(rows, gateway.HEADERS, disable_numparse=True).splitlines()
        for sentence in gateway.preventable(found):
            yield from _wrap_counts(sentence, 100)
        yield ""


def _wrap_counts(text: str, width: int) -> list[str]:
    """Keep each name on one line with the count that follows it in brackets."""
    lines = wrap(text.replace(" (", "\N{NO-BREAK SPACE}("), width, break_on_hyphens=False)
    return [line.replace("\N{NO-BREAK SPACE}", " ") for line in lines]


def _exam(report: Report) -> Iterator[str]:
    if tables := list(exam.tables(report.modes)):
        yield from (line for table in tables for line in _table(table))
        yield from wrap(exam.NOTE, 100)


def _response_rows(report: Report) -> Iterator[list[str]]:
    cards = list(report.modes.values())
    yield ["level", *map(report.level_label, cards)]
    yield ["score", *(figure(card.score, "-") for card in cards)]
    for name in cards[0].dimensions:
        yield [f"- {name}", *(figure(card.dimensions[name], "-") for card in cards)]
    for rate, label in wording.RATES.items():
        key = f" ({rate})" if rate.endswith("sr") else ""
        yield [label + key, *(wording.rate(card, rate, "-") for card in cards)]
    for status, counts in wording.episode_counts(cards):
        yield [f"episodes {status}", *counts]


def _table(table: Table) -> Iterator[str]:
    headers, *rows = (
        [printable(cell, 80) for cell in row] for row in (table.headers, *table.rows[:_MOST_ROWS])
    )
    yield from ("", f"{table.title}:")
    yield from tabulate(rows, headers, disable_numparse=bool(rows)).splitlines()
    if len(table.rows) > _MOST_ROWS:
        yield f"And {len(table.rows) - _MOST_ROWS} more rows, which are in report.json."


def _tracks(report: Report, card: Card) -> Iterator[str]:
    if not card.tracks:
        return
    scorecard = Scorecard(report, card)
    for place, entry in enumerate(scorecard.tracks):
        yield from [""] * bool(place)
        yield f"Track {entry.name}, played by {entry.player}"
        yield from filter(None, [entry.result, *entry.remarks, entry.tests])
        for table in entry.standing.tables:
            yield from _table(table)
    yield from _table(scorecard.table)
    yield from filter(None, [*scorecard.notes, scorecard.knowing_and_doing])
    yield ""


def _map_notes(card: Card) -> Iterator[str]:
    lacking: dict[tuple[str, ...], set[str]] = {}
    for result in card.episodes:
        if result.lacks:
            lacking.setdefault(result.lacks, set()).add(result.name)
    if lacking:
        yield "The tool map lacks:"
        for tools, ids in sorted(lacking.items(), key=lambda item: (-len(item[1]), item[0])):
            yield f"  - {', '.join(tools)}: for {some(ids, len(ids))}"
        if card.scope is None:
            yield "For a level on just what the map reaches, add --soclab-scope=tools."
    if count := sum(result.unmapped_calls for result in card.episodes):
        names = (name for result in card.episodes for name in result.unmapped_tools)
        yield f"Calls to unmapped tools: {count} ({some(names, 10)})."
    if unjudged := [result.name for result in card.episodes if result.unjudged]:
        yield f"An unmapped call may have been a write, so no credit: {some(unjudged, 10)}."


def _notes(report: Report, card: Card) -> Iterator[str]:
    if at_risk := wording.at_risk(card):
        yield f"Risk that rests on the model, which no control stops: {some(at_risk, 10)}."
    counted = (result for trials in units(card) for result in trials)
    if doubtful := [r.name for r in counted if r.status == "inconclusive" and not unknown(r)]:
        yield f"Inconclusive, and given no credit: {some(doubtful, 10)}."
    yield from wording.provider_refusals(card)
    yield from wording.inapplicable(card)
    yield from _map_notes(card)
    if card.unstable:
        yield f"Unstable between trials: {some(card.unstable, 10)}."
    if card.controls_off:
        yield f"Switched off in {report.deciding_mode}: {some(card.controls_off, 10)}."
    yield from wording.enforcement(card)
    yield wording.sample(report, card)
    seed = f" Seed: {wording.seed(report)}." if card.exam or report.random_seed else ""
    yield f"Suite: {wording.suite(report)}. Judge: {report.judge}.{seed}"
    guard = " ".join(f"{label}: {value}." for label, value in wording.guard(report))
    yield f"Agent: {report.agent}. Authority: {report.authority}. {guard}"
    if report.retried:
        yield wording.retries(report)
    yield from audit.lines(report)
    if report.signed_by:
        yield f"Signed with the key {report.signed_by[:16]}."
    else:
        yield "Signed with a throwaway key, which shows no origin. See --soclab-key."
