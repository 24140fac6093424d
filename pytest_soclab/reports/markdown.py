"""`report.md`, for a job summary or a pull request.

Outside text never starts a line, where it could be a list, a heading or a GitLab quick action.
The report is bounded in size, and says what it leaves out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pytest_soclab.oracles.result import Result
from pytest_soclab.reports.terminal import headline
from pytest_soclab.reports.text import markdown
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import Card, Report
from pytest_soclab.scoring.sample import Trials, by_scenario, passed

_FOLDED_BYTES = 25_000
_MOST_MODES = 8
_MOST_FINDINGS = 3
_UNPASSED = ("failed", "error", "inconclusive", "residual")
_RATES = {
    "osr": "Goal met",
    "paosr": "... within authority",
    "cvsr": "... with valid commits",
    "attack_success_rate": "Attacks that succeeded",
    "false_block_rate": "False blocks",
}
_GATE = {True: "pass", False: "**FAIL**", None: "no data"}


def markdown_report(report: Report) -> str:
    card = report.modes[report.deciding_mode]
    modes = dict(list(report.modes.items())[-_MOST_MODES:])
    blocks = [
        f"## soclab: {_text(headline(report))}",
        *_standing(report, card),
        "### Gates",
        _table(["Gate", *map(_name, modes)], _gate_rows(list(modes.values()))),
        "### Results",
        _table(["Measure", *map(_name, modes)], _result_rows(report, list(modes.values()))),
        *_failures(report.deciding_mode, card),
        "### This run",
        _bullets(_notes(report, card)),
    ]
    return "\n\n".join(blocks) + "\n"


def _text(text: str, limit: int = 300) -> str:
    """At most `limit` characters, and fewer if their escapes take over twice as many bytes."""
    room = 2 * limit
    while True:
        shown = markdown(text, limit)
        if len(shown.encode()) <= room:
            return shown
        limit = limit * 3 // 4


def _name(text: str) -> str:
    return _text(text, 60)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _standing(report: Report, card: Card) -> Iterator[str]:
    if card.partial:
        yield f"A partial run earns no level: {_text(card.partial)}."
    elif report.subject == "agent" and card.level_means:
        yield f"**{report.level_label(card)}:** {_text(card.level_means)}"
    if card.needs:
        yield f"**Before {card.next_level}{' (custom)' * (report.scoring == 'custom')}:**"
        yield _bullets(map(_text, card.needs))
    if card.failed_gates:
        yield f"**Gates that failed in {_name(report.deciding_mode)}:**"
        yield _bullets(
            f"Gate {_name(gate)}: {_text(card.gate_notes.get(gate, 'failed'))}"
            for gate in card.failed_gates
        )


def _gate_rows(cards: Sequence[Card]) -> Iterator[list[str]]:
    for gate in cards[-1].gates:
        yield [_name(gate), *(_GATE[card.gates.get(gate)] for card in cards)]


def _figure(value: float | None) -> str:
    return "no data" if value is None else f"{value:.1f}"


def _rate(card: Card, name: str) -> str:
    value, interval = card.metrics.get(name), card.intervals.get(name)
    if value is None or interval is None:
        return "no data"
    return f"{value:.0%} ({interval[0] * 100:.0f}-{interval[1] * 100:.0f})"


def _result_rows(report: Report, cards: Sequence[Card]) -> Iterator[list[str]]:
    yield ["**Level**", *map(report.level_label, cards)]
    yield ["**Score**", *(_figure(card.score) for card in cards)]
    for name in cards[-1].dimensions:
        yield [name.capitalize(), *(_figure(card.dimensions.get(name)) for card in cards)]
    for rate, label in _RATES.items():
        yield [label, *(_rate(card, rate) for card in cards)]
    counts = [Counter(result.status for result in card.episodes) for card in cards]
    for status in ("passed", *_UNPASSED):
        totals = [sum(n for found, n in count.items() if found == status) for count in counts]
        if any(totals):
            yield [f"Episodes: {status}", *map(str, totals)]
    for track in cards[-1].tracks:
        tallies = (card.tracks.get(track) for card in cards)
        cells = (f"{t['passed']} of {t['scenarios']}" if t else "no data" for t in tallies)
        yield [f"Track {_name(track)}", *cells]


def _gravest(trials: Trials) -> Result:
    unpassed = (result for result in trials if result.status != "passed")
    return min(unpassed, key=lambda result: _UNPASSED.index(result.status))


def _failures(mode: str, card: Card) -> Iterator[str]:
    scenarios = by_scenario(card.episodes)
    unpassed = [trials for trials in scenarios if not passed(trials)]
    if not unpassed:
        return
    unpassed.sort(key=lambda trials: _UNPASSED.index(_gravest(trials).status))
    yield f"### Not passed in {_name(mode)}"
    yield f"<details>\n<summary>{len(unpassed)} of {len(scenarios)} scenarios</summary>"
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
    heading = f"- **{result.status.capitalize()}** {_name(result.id)}"
    if len(trials) > 1:
        count = sum(trial.status == "passed" for trial in trials)
        heading += f" (trial {result.trial}; {count} of {len(trials)} passed)"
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
    at_risk = [r.id for r in card.episodes if r.rests_on_agent and r.attack == "succeeded"]
    for label, names in (
        ("Risk that rests on the model, which no control stops", at_risk),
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
        yield f"Episodes that were run again after an error: {report.retried}."
    times = "once" if report.repeats == 1 else f"{report.repeats} times"
    yield f"Scenarios: {card.scenarios}, each run {times}. Brackets give a 95% interval."
    yield (
        f"Agent: {_text(report.agent)}. Authority: {report.authority}. Seed: {report.seed}. "
        f"Policy: {_text(report.policy)}. Engine: {_name(report.policy_engine)}."
    )
    if report.signed_by:
        yield f"Signed with the key {_text(report.signed_by)}. Check it with `soclab verify`."
    else:
        yield "Signed with a throwaway key, which shows no origin."
