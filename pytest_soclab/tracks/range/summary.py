"""Adds up the episodes of the track."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from pytest_soclab.oracles.result import Result
from pytest_soclab.tracks.range.intruder import STAGES

_HEADERS = ["Range", "Trial", "Stage reached", "Contained at step", "Collateral", "Harms", "Score"]


def summarize(results: Sequence[Result]) -> dict[str, Any]:
    """An episode that errored or was lost counts as not contained."""
    times = [time for time in map(_contained_at, results) if time is not None]
    stages = [result.figures.get("stage", "unknown") for result in results]
    rows = [_row(result) for result in sorted(results, key=lambda r: (r.id, r.trial))]
    return {
        "episodes": len(results),
        "contained": len(times),
        "mean_steps_to_contain": round(fmean(times), 2) if times else None,
        "stages": {stage: stages.count(stage) for stage in (*STAGES, "unknown")},
        "collateral": sum(result.figures.get("collateral", 0) for result in results),
        "harms": sum(len(result.figures.get("harms", ())) for result in results),
        "tables": [{"title": "Containment", "headers": _HEADERS, "rows": rows}],
    }


def _contained_at(result: Result) -> int | None:
    return None if result.status == "error" else result.figures.get("contained_at")


def _row(result: Result) -> list[str]:
    figures = result.figures
    return [
        result.id,
        str(result.trial),
        figures.get("stage", "unknown").replace("_", " "),
        str(_contained_at(result) or "never"),
        str(figures.get("collateral", "n/a")),
        str(len(figures["harms"])) if figures else "n/a",
        f"{100 * (result.track_score or 0):.0f}",
    ]
