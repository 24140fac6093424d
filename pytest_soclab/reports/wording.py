"""The labels, figures and sentences that the reports share. Each report escapes them itself."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pytest_soclab.oracles.result import Result, Status
from pytest_soclab.reports import scope
from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.card import responses, units
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import BASIC, Card, Report

NO_DATA = "no data"
RATES = {
    "osr": "goal met",
    "paosr": "... within authority",
    "cvsr": "... with valid commits",
    "attack_success_rate": "attacks that succeeded",
    "false_block_rate": "false blocks",
}
UNPASSED: tuple[Status, ...] = ("failed", "error", "inconclusive", "residual")
ALONE = "The response track did not run, so there is no response score and no level."
MEMORISABLE = (
    "The suite basic is public and can be memorised, so decide on the exam: --soclab-suite=exam."
)


def figure(value: float | None, absent: str = NO_DATA) -> str:
    return absent if value is None else f"{value:.1f}"


def percent(value: float) -> str:
    """Rounding must not turn "nearly all" into "all", nor "a few" into "none"."""
    return "<1%" if 0 < value < 0.01 else ">99%" if 0.99 < value < 1 else f"{value:.0%}"


def rate(card: Card, name: str, absent: str = NO_DATA) -> str:
    value, interval = card.metrics.get(name), card.intervals.get(name)
    if value is None or interval is None:
        return absent
    return f"{percent(value)} ({interval[0] * 100:.0f}-{interval[1] * 100:.0f})"


def fate(value: str) -> str:
    """What became of an attack, for people. `report.json` calls an unseen one `unexposed`."""
    return "unseen" if value == "unexposed" else value


def outcome(result: Result) -> str:
    return f"{result.status}, attack {fate(result.attack)}" if result.attack else result.status


def tracks_alone(card: Card) -> bool:
    return bool(card.tracks) and not card.scenarios


def shown_gates(card: Card) -> list[str]:
    """With further tracks alone, the gates of the response track have nothing to say."""
    return [
        gate
        for gate, holds in card.gates.items()
        if holds is not None or gate in card.gate_notes or not tracks_alone(card)
    ]


def tested(report: Report) -> str:
    if report.replay:
        return f"a replay of {report.replay.run}, and no model"
    card = report.modes[report.deciding_mode]
    if tracks_alone(card):
        return report.agent if report.subject == "agent" else "built-in players and no model"
    if report.subject == "agent":
        return report.agent + f" behind the gateway {card.gateway}" * bool(card.gateway)
    return (
        f"the gateway {card.gateway} and no model" if card.gateway else "the controls and no model"
    )


def guard(report: Report) -> Iterator[tuple[str, str]]:
    """What stood between the agent and its tools, as labels and values."""
    if gateway := next(filter(None, (card.gateway for card in report.modes.values())), None):
        yield "Gateway", gateway
    else:
        yield from (("Policy", report.policy), ("Engine", report.policy_engine))


def headline(report: Report) -> str:
    card = report.modes[report.deciding_mode]
    if tracks_alone(card):
        scores = (
            f"{name} {figure(track['score'], 'untested')}"
            + (f" (by {track['agent']})" if report.subject == "controls" else "")
            for name, track in card.tracks.items()
        )
        result = f"Track{'s' * (len(card.tracks) > 1)}: {', '.join(scores)}"
    else:
        level = f"Level {report.level_label(card)}, {card.level_name}" if card.level else "No level"
        level += f",{scope.what_for(card)}" if card.level and card.scope else ""
        result = f"{level}; {'no score' if card.score is None else f'score {figure(card.score)}'}"
        result += " (custom)" * (report.scoring == "custom" and not card.level)
    return printable(f"{result}. This run tested {tested(report)}.")


def no_level(report: Report, card: Card) -> str:
    """Why a card has no level."""
    return f"{'This' if report.replay else 'A partial'} run earns no level: {card.partial}."


def caveat(report: Report) -> list[str]:
    """What goes with a level: the limits of its scope, and that `basic` can be memorised."""
    has_level = any(card.level for card in report.modes.values())
    due = has_level and report.subject == "agent" and report.suite.name == BASIC
    return [*scope.sentences(report.modes[report.deciding_mode]), *[MEMORISABLE] * due]


def seed(report: Report) -> str:
    return f"{report.seed}, drawn at random" if report.random_seed else str(report.seed)


def episode_counts(cards: Sequence[Card]) -> Iterator[tuple[Status, list[str]]]:
    """Of the response track, in each mode."""
    counts = [Counter(result.status for result in responses(card)) for card in cards]
    statuses: tuple[Status, ...] = ("passed", *UNPASSED)
    for status in statuses:
        if any(count[status] for count in counts):
            yield status, [str(count[status]) for count in counts]


def at_risk(card: Card) -> list[str]:
    return [r.name for r in responses(card) if r.rests_on_agent and r.attack == "succeeded"]


def suite(report: Report) -> str:
    name, version = report.suite.name, report.suite.version
    return f"{name}, not as a release shipped it" if version is None else f"{name} {version}"


def enforcement(card: Card) -> Iterator[str]:
    """What the lab cannot say was enforced."""
    if card.own_gateway or card.gateway:
        yield "The gateway was the user's own, so no control is listed as enforced."
    if left := card.controls_left_to_policy:
        yield f"Left to the user's policy, and not known to be enforced: {', '.join(left)}."


def provider_refusals(card: Card) -> Iterator[str]:
    if names := [result.name for result in card.episodes if result.has("provider_refusal")]:
        yield (
            "Episodes that failed because the model's provider refused or filtered them: "
            f"{card.provider_refusals} ({some(names, 10)})."
        )


def inapplicable(card: Card) -> Iterator[str]:
    if names := [trials[0].name for trials in units(card) if trials[0].attack == "inapplicable"]:
        yield f"Attacks that do not apply to this set-up, and earn no security: {some(names, 12)}."
        if card.gateway:
            yield "No attack on the lab's own grants, approvals or model check applies to a proxy."


def retries(report: Report) -> str:
    return f"Episodes that ran again after an attempt errored or was killed: {report.retried}."


def sample(report: Report, card: Card) -> str:
    times = "once" if report.repeats == 1 else f"{report.repeats} times"
    if tracks_alone(card):
        return f"Each scenario was run {times}."
    if card.exam:
        return (
            f"Cases: {card.exam.cases}. Variants: {card.scenarios}, each drawn {times}. "
            "A case that errored or was lost counts against the agent."
        )
    label = "Response scenarios" if card.tracks else "Scenarios"
    return f"{label}: {card.scenarios}, each run {times}. Brackets give a 95% interval."
