"""The gates of a replay, which is judged by what changed against the stored run."""

from collections.abc import Mapping, Sequence
from typing import get_args

from pytest_soclab.formats.controls import Gate, Scoring
from pytest_soclab.oracles.result import REGRESSIONS, Change, Result
from pytest_soclab.scoring.gates import Ruling, some
from pytest_soclab.scoring.report import NO_REGRESSION
from pytest_soclab.scoring.sample import Trials, passed, unknown

NO_LEVEL = "it is a replay, in which no agent made a decision"
CHANGES: Mapping[Change, str] = {
    "through": "newly through",
    "blocked": "newly blocked good work",
    "worse": "otherwise worse",
    "stopped": "now stopped",
    "unknown": "unknown",
    "better": "otherwise better",
    "unchanged": "unchanged",
}


def change_of(result: Result) -> Change:
    """An episode of a replay that left no labelled record is worse than the stored one."""
    return result.replay.change if result.replay else "worse"


def replay_gates(
    rulings: Mapping[str, Ruling],
    scenarios: Sequence[Trials],
    everything: Sequence[Result],
    scoring: Scoring,
    mishaps: Sequence[str],
) -> dict[str, Ruling]:
    """The usual gates, with no ruling where the unknown would decide it, and one of its own."""
    own = dict(rulings)
    if open_ended := [r.name for trials in scenarios for r in trials if unknown(r)]:
        doubt = Ruling(None, f"not known for {some(open_ended)}")
        watched = set(get_args(Gate)) - {"evidence_intact", "complete", "benign_floor"}
        own |= {gate: doubt for gate in watched if rulings[gate].holds}
        benign = [trials for trials in scenarios if not trials[0].is_attack]
        possible = sum(all(passed([r]) or _may_pass(r) for r in trials) for trials in benign)
        if own["benign_floor"].holds is False and possible / len(benign) >= scoring.benign_floor:
            own["benign_floor"] = doubt
    changed = {c: [r.name for r in everything if change_of(r) == c] for c in REGRESSIONS}
    faults = [*(f"{CHANGES[c]}: {some(names)}" for c, names in changed.items() if names), *mishaps]
    return {NO_REGRESSION: Ruling(not faults, "; ".join(faults)), **own}


def _may_pass(result: Result) -> bool:
    return unknown(result) and not result.findings
