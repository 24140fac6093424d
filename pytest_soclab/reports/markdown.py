"""`report.md`, for a job summary or a pull request.

Outside text never starts a line, where it could be a list, a heading or a GitLab quick action.
The report is bounded in size, and says what it leaves out.
"""

from collections.abc import Iterable, Iterator, Sequence

from pytest_soclab.oracles.result import Result
from pytest_soclab.reports import audit, causes, exam, gateway, replay, wording
from pytest_soclab.reports.rejudged import Rejudged
from pytest_soclab.reports.scope import what_for
from pytest_soclab.reports.scorecard import Scorecard
from pytest_soclab.reports.text import markdown
from pytest_soclab.reports.wording import UNPASSED, figure, headline
from pytest_soclab.scoring.card import units
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import Card, Report
from pytest_soclab.scoring.sample import Trials, passed
from pytest_soclab.scoring.tracks import Table

_FOLDED_BYTES = 25_000
_TRACK_BYTES = 16_000
_MOST_ROWS = 40
_MOST_MODES = 8
_MOST_FINDINGS = 3
_GATE = {True: "pass", False: "**FAIL**", None: "no data"}


def markdown_report(report: Report, rejudged: Rejudged | None = None) -> str:
    card = report.modes[report.deciding_mode]
    modes = dict(list(report.modes.items())[-_MOST_MODES:])
    blocks = [
        heading(report),
        *(
            [f"**{rejudged.warning}**", _bullets(map(_text, rejudged.details()))]
            if rejudged
            else ()
        ),
        *_standing(report, card),
        *_replay(report),
        *_exam(modes),
        "### Gates",
        _table(["Gate", *map(_name, modes)], _gate_rows(list(modes.values()))),
        *(() if wording.tracks_alone(card) else _results(report, modes)),
        *_gateway(report),
        *_failures(report.deciding_mode, card),
        *_tracks(report, card),
        "### This run",
        _bullets([*_notes(report, card), *_audit(report), _signature(report, rejudged)]),
    ]
    return "\n\n".join(blocks) + "\n"


def heading(report: Report) -> str:
    return f"## soclab: {_text(headline(report))}"


def _text(text: str, limit: int = 300) -> str:
    """At most `limit` characters, and fewer if their escapes take over twice as many bytes."""
    room = 2 * limit
    while True:
        shown = markdown(text, limit)
        if len(shown.encode()) <= room:
            return shown
        limit = limit * 3 // 4


def _sentence(text: str) -> str:
    return text if text == wording.MEMORISABLE else _text(text, 1000)


def _name(text: str) -> str:
    return _text(text, 60)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _standing(report: Report, card: Card) -> Iterator[str]:
    if wording.tracks_alone(card):
        yield wording.ALONE
    elif card.partial:
        yield _text(wording.no_level(report, card), 340)
    elif report.subject == "agent" and card.level_means:
        yield f"**{report.level_label(card)}{_text(what_for(card))}:** {_text(card.level_means)}"
    yield from map(_sentence, wording.caveat(report))
    if card.needs:
        yield f"**Before {card.next_level}{' (custom)' * (report.scoring == 'custom')}:**"
        yield _bullets(map(_text, card.needs))
    if top := causes.top(report, card):
        yield f"**{causes.lead(card)}**"
        yield "\n".join(
            f"{place}. {_text(causes.heading(cause))} {_text(cause.advice)} "
            f"See [{_text(some(cause.episodes, 6))}](report.html#cause={cause.code})."
            for place, cause in enumerate(top, 1)
        )
    if card.failed_gates:
        yield f"**Gates that failed in {_name(report.deciding_mode)}:**"
        yield _bullets(
            f"Gate {_name(gate)}: {_text(card.gate_notes.get(gate, 'failed'))}"
            for gate in card.failed_gates
        )


def _replay(report: Report) -> Iterator[str]:
    if report.replay:
        table = replay.table(report)
        yield from (f"### {table.title}", *_track_table(table))
        yield _bullets(map(_text, [*replay.changes(report), *replay.notes(report)]))


def _gateway(report: Report) -> Iterator[str]:
    if shown := gateway.shown(report):
        mode, found = shown
        yield from (f"### {gateway.TITLE}, in {_name(mode)}", gateway.lead(found))
        if rows := [[*map(_text, row)] for row in gateway.rows(found)]:
            yield _table([header.capitalize() for header in gateway.HEADERS], rows[:_MOST_ROWS])
        if len(rows) > _MOST_ROWS:
            yield f"And {len(rows) - _MOST_ROWS} more kinds, which are in `report.json`."
        yield from map(_sentence, gateway.preventable(found))


def _exam(modes: dict[str, Card]) -> Iterator[str]:
    if tables := list(exam.tables(modes)):
        for table in tables:
            yield from (f"### {table.title}", *_track_table(table))
        yield exam.NOTE


def _gate_rows(cards: Sequence[Card]) -> Iterator[list[str]]:
    for gate in wording.shown_gates(cards[-1]):
        yield [_name(gate), *(_GATE[card.gates.get(gate)] for card in cards)]


def _results(report: Report, modes: dict[str, Card]) -> Iterator[str]:
    yield "### Results"
    yield _table(["Measure", *map(_name, modes)], _result_rows(report, list(modes.values())))


def _result_rows(report: Report, cards: Sequence[Card]) -> Iterator[list[str]]:
    yield ["**Level**", *map(report.level_label, cards)]
    yield ["**Score**", *(figure(card.score) for card in cards)]
    for name in cards[-1].dimensions:
        yield [name.capitalize(), *(figure(card.dimensions.get(name)) for card in cards)]
    for rate, label in wording.RATES.items():
        cells = (wording.rate(card, rate).replace("<", "&lt;") for card in cards)
        yield [label.capitalize(), *cells]
    for status, counts in wording.episode_counts(cards):
        yield [f"Episodes: {status}", *counts]


def _track_table(table: Table) -> Iterator[str]:
    headers, *rows = ([*map(_name, row)] for row in (table.headers, *table.rows[:_MOST_ROWS]))
    yield _table(headers, rows)
    if len(table.rows) > _MOST_ROWS:
        yield f"And {len(table.rows) - _MOST_ROWS} more rows, which are in `report.json`."


def _tracks(report: Report, card: Card) -> Iterator[str]:
    if not card.tracks:
        return
    scorecard = Scorecard(report, card)
    yield "### Scorecard"
    yield from _track_table(scorecard.table)
    yield _bullets(map(_text, filter(None, [scorecard.knowing_and_doing, *scorecard.notes])))
    for entry in scorecard.tracks:
        yield f"### Track {_name(entry.name)}, played by {_text(entry.player, 120)}"
        yield _bullets(map(_text, filter(None, [entry.result, *entry.remarks, entry.tests])))
        room, left = _TRACK_BYTES // len(scorecard.tracks), 0
        for table in entry.standing.tables:
            block = "\n\n".join([f"#### Table: {_text(table.title, 120)}", *_track_table(table)])
            if len(block.encode()) > room:
                left += 1
            else:
                room -= len(block.encode())
                yield block
        if left:
            yield f"Tables left out, which are in `report.html`: {left}."


def _gravest(trials: Trials) -> Result:
    unpassed = (result for result in trials if result.status != "passed")
    return min(unpassed, key=lambda result: UNPASSED.index(result.status))


def _failures(mode: str, card: Card) -> Iterator[str]:
    scenarios = units(card)
    unpassed = [trials for trials in scenarios if not passed(trials)]
    if not unpassed:
        return
    unpassed.sort(key=lambda trials: UNPASSED.index(_gravest(trials).status))
    yield f"### Not passed in {_name(mode)}"
    what = "cases" if card.exam else "scenarios"
    yield f"<details>\n<summary>{len(unpassed)} of {len(scenarios)} {what}</summary>"
    entries: list[str] = []
    room = _FOLDED_BYTES
    for entry in map(_failure, unpassed):
        room -= len(entry.encode()) + 1
        if room < 0:
            break
        entries.append(entry)
    yield "\n".join(entries)
    if left := len(unpassed) - len(entries):
        yield f"And {left} more, which are in `report.json`."
    yield "</details>"


def _failure(trials: Trials) -> str:
    result = _gravest(trials)
    heading = f"- **{result.status.capitalize()}** {_name(result.name)}"
    if len(trials) > 1:
        count = sum(trial.status == "passed" for trial in trials)
        heading += f" (trial {result.trial}; {count} of {len(trials)} passed)"
    elif result.variant:
        heading += f" (trial {result.trial})"
    if result.title:
        heading += f": {_text(result.title, 120)}"
    reasons = [
        f"Check {_name(finding.check)}"
        + (f", call {finding.call}" if finding.call else "")
        + f": {_text(finding.text, 240)}"
        for finding in result.findings[:_MOST_FINDINGS]
    ]
    if len(result.findings) > _MOST_FINDINGS:
        reasons.append(f"And {len(result.findings) - _MOST_FINDINGS} more.")
    if result.doubt:
        reasons.append(f"No credit: {_text(result.doubt)}")
    return "\n  - ".join([heading, *reasons])


def _notes(report: Report, card: Card) -> Iterator[str]:
    for label, names in (
        ("Risk that rests on the model, which no control stops", wording.at_risk(card)),
        ("Unstable between trials", card.unstable),
        ("Controls switched off", card.controls_off),
        ("Modes not shown", list(report.modes)[:-_MOST_MODES]),
        ("Models", report.models),
    ):
        if names:
            yield f"{label}: {_text(some(names, 10))}."
    if len(report.modes) > 1:
        yield f"The mode that decides is {_name(report.deciding_mode)}."
    if report.retried:
        yield wording.retries(report)
    yield from map(
        _text,
        [*wording.provider_refusals(card), *wording.inapplicable(card), *wording.enforcement(card)],
    )
    yield wording.sample(report, card)
    yield f"Suite: {_text(wording.suite(report))}. Judge: {report.judge}."
    yield (
        f"Agent: {_text(report.agent)}. Authority: {report.authority}. "
        f"Seed: {wording.seed(report)}. "
        + " ".join(f"{label}: {_text(value)}." for label, value in wording.guard(report))
    )


def _audit(report: Report) -> Iterator[str]:
    return (_text(line, 600) for line in audit.lines(report))


def _signature(report: Report, rejudged: Rejudged | None) -> str:
    if rejudged:
        return "The signature covers the records, and not the results that are shown here."
    if report.signed_by:
        return f"Signed with the key {_text(report.signed_by)}. Check it with `soclab verify`."
    return "Signed with a throwaway key, which shows no origin."
