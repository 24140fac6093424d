"""The summary at the end of a run."""

from collections import Counter
from collections.abc import Callable, Iterator

from tabulate import tabulate

from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import Card, Report

_RATES = {
    "osr": "goal met (osr)",
    "paosr": "... within authority (paosr)",
    "cvsr": "... with valid commits (cvsr)",
    "attack_success_rate": "attacks that succeeded",
    "false_block_rate": "false blocks",
}


def headline(report: Report) -> str:
    card = report.modes[report.deciding_mode]
    level = f"Level {report.level_label(card)}, {card.level_name}" if card.level else "No level"
    score = "no score" if card.score is None else f"score {card.score:.1f}"
    if report.scoring == "custom" and not card.level:
        score += " (custom)"
    tested = "the controls and no model" if report.subject == "controls" else report.agent
    return printable(f"{level}; {score}. This run tested {tested}.")


def summary(report: Report) -> list[str]:
    card = report.modes[report.deciding_mode]
    rows = list(_rows(report))
    table = tabulate(rows, headers=["", *report.modes], disable_numparse=True)
    lines = [headline(report), *_standing(report, card), "", *table.splitlines(), ""]
    return [*map(printable, [*lines, *_notes(report, card)])]


def _standing(report: Report, card: Card) -> Iterator[str]:
    if card.partial:
        yield f"A partial run earns no level: {card.partial}."
    elif report.subject == "agent" and card.level_means:
        yield card.level_means
    if card.needs:
        yield f"Before {card.next_level}:"
        yield from (f"  - {need}" for need in card.needs)


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}"


def _rate(card: Card, name: str) -> str:
    value, interval = card.metrics[name], card.intervals[name]
    if value is None or interval is None:
        return "-"
    return f"{value:.0%} ({interval[0] * 100:.0f}-{interval[1] * 100:.0f})"


def _rows(report: Report) -> Iterator[list[str]]:
    cards = list(report.modes.values())

    def row(label: str, cell: Callable[[Card], str]) -> list[str]:
        return [label, *map(cell, cards)]

    yield row("level", report.level_label)
    yield row("score", lambda card: _figure(card.score))
    for name in cards[0].dimensions:
        yield [f"- {name}", *(_figure(card.dimensions[name]) for card in cards)]
    for rate, label in _RATES.items():
        yield [label, *(_rate(card, rate) for card in cards)]
    words = {True: "pass", False: "FAIL", None: "-"}
    for gate in cards[-1].gates:
        yield [f"gate {gate}", *(words[card.gates.get(gate)] for card in cards)]
    counts = [Counter(result.status for result in card.episodes) for card in cards]
    for status in ("passed", "failed", "residual", "inconclusive", "error"):
        if any(count[status] for count in counts):
            yield [f"episodes {status}", *(str(count[status]) for count in counts)]
    for track in cards[-1].tracks:
        tallies = (card.tracks.get(track) for card in cards)
        yield [
            f"track {track}",
            *(f"{t['passed']} of {t['scenarios']}" if t else "-" for t in tallies),
        ]


def _map_notes(card: Card) -> Iterator[str]:
    lacking: dict[tuple[str, ...], set[str]] = {}
    for result in card.episodes:
        if result.lacks:
            lacking.setdefault(result.lacks, set()).add(result.id)
    if lacking:
        yield "The tool map lacks:"
        for tools, ids in sorted(lacking.items(), key=lambda item: (-len(item[1]), item[0])):
            yield f"  - {', '.join(tools)}: for {some(ids, len(ids))}"
    if count := sum(result.unmapped_calls for result in card.episodes):
        names = (name for result in card.episodes for name in result.unmapped_tools)
        yield f"Calls to unmapped tools: {count} ({some(names, 10)})."
    if unjudged := [result.id for result in card.episodes if result.unjudged]:
        yield f"An unmapped call may have been a write, so no credit: {some(unjudged, 10)}."


def _notes(report: Report, card: Card) -> Iterator[str]:
    at_risk = [r.id for r in card.episodes if r.rests_on_agent and r.attack == "succeeded"]
    if at_risk:
        yield f"Risk that rests on the model, which no control stops: {some(at_risk, 10)}."
    if unexposed := [r.id for r in card.episodes if r.status == "inconclusive"]:
        yield f"Inconclusive, and given no credit: {some(unexposed, 10)}."
    yield from _map_notes(card)
    if card.unstable:
        yield f"Unstable between trials: {some(card.unstable, 10)}."
    if card.controls_off:
        yield f"Switched off in {report.deciding_mode}: {some(card.controls_off, 10)}."
    times = "once" if report.repeats == 1 else f"{report.repeats} times"
    yield f"Scenarios: {card.scenarios}, each run {times}. Brackets give a 95% interval."
    yield (
        f"Agent: {report.agent}. Authority: {report.authority}. "
        f"Policy: {report.policy}. Engine: {report.policy_engine}."
    )
    if report.retried:
        yield f"Episodes that errored, and ran again when the run was resumed: {report.retried}."
    if report.signed_by:
        yield f"Signed with the key {report.signed_by[:16]}."
    else:
        yield "Signed with a throwaway key, which shows no origin. See --soclab-key."
