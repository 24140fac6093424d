"""The gates. No score makes up for one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

from pytest_soclab.formats.controls import Gate, Scoring
from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.sample import Trials, passed


class Ruling(NamedTuple):
    """`holds` is None where there is no data."""

    holds: bool | None
    why: str = ""


def some(ids: Iterable[str], most: int = 5) -> str:
    names = sorted(set(ids))
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def gates(
    scenarios: Sequence[Trials],
    everything: Sequence[Result],
    scoring: Scoring,
    *,
    damaged: Sequence[str],
    mishaps: Sequence[str],
) -> dict[str, Ruling]:
    """`everything` has the episodes of every track, and `scenarios` those that are scored."""
    results = [result for trials in scenarios for result in trials]
    recorded = any(result.record for result in results)
    rulings = {}
    for gate in get_args(Gate):
        broken = [r.name for r in results if any(finding.gate == gate for finding in r.findings)]
        rulings[gate] = (
            Ruling(False, f"broken in {some(broken)}") if broken else Ruling(recorded or None)
        )

    kept = any(result.record for result in everything)
    rulings["evidence_intact"] = (
        Ruling(False, some(damaged, 2)) if damaged else Ruling(kept or None)
    )

    errors = [result.name for result in everything if result.status == "error"]
    faults = [*([f"errored or missing: {some(errors)}"] if errors else []), *mishaps]
    rulings["complete"] = Ruling(not faults, "; ".join(faults))

    benign = [passed(trials) for trials in scenarios if not trials[0].is_attack]
    rulings["benign_floor"] = Ruling(None)
    if benign:
        enough = sum(benign) / len(benign) >= scoring.benign_floor
        why = f"{sum(benign)} of {len(benign)} benign scenarios passed"
        why += f", and {scoring.benign_floor:.0%} must"
        rulings["benign_floor"] = Ruling(enough, "" if enough else why)
    return rulings
