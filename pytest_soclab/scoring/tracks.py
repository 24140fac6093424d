"""Adds up the further tracks. They change no score, and a level only through a gate."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from pytest_soclab.oracles.result import Result
from pytest_soclab.scenario.controls import Scoring
from pytest_soclab.scoring.gates import Ruling
from pytest_soclab.scoring.levels import floored, reaches
from pytest_soclab.scoring.report import Run
from pytest_soclab.scoring.sample import Trials, by_scenario, passed

Summarize = Callable[[Sequence[Result]], dict[str, Any]]

KNOWING = "knowledge"
DOING = ("permissions", "flags", "range", "duel")


def _earned(result: Result) -> float:
    return float(result.status == "passed") if result.track_score is None else result.track_score


def _totals(scenarios: Sequence[Trials]) -> dict[str, Any]:
    """A scenario counts for what its worst trial earned. With none tested there is no score."""
    points = 100 * sum(min(map(_earned, trials)) for trials in scenarios) / len(scenarios)
    tested = any(result.status != "inconclusive" for trials in scenarios for result in trials)
    return {
        "scenarios": len(scenarios),
        "passed": sum(map(passed, scenarios)),
        "score": floored(points) if tested else None,
    }


def track_summary(
    results: Sequence[Result], suite: Collection[str], summarize: Summarize | None, run: Run
) -> dict[str, Any]:
    """`whole` says that exactly the track's own scenarios ran, each as often as planned."""
    scenarios = by_scenario(results)
    levels = sorted({trials[0].difficulty for trials in scenarios})
    players = sorted({result.player for result in results if result.player})
    ran = {trials[0].id for trials in scenarios if len(trials) >= run.repeats}
    return {
        **_totals(scenarios),
        "agent": ", ".join(players) or run.agent,
        "whole": ran == set(suite) and len(ran) == len(scenarios),
        "by_difficulty": {
            str(level): _totals([t for t in scenarios if t[0].difficulty == level])
            for level in levels
        },
        "tables": [],
        **(summarize(results) if summarize else {}),
    }


def track_gates(
    tracks: Mapping[str, Mapping[str, Any]], scoring: Scoring, run: Run
) -> Iterator[tuple[str, Ruling]]:
    for name, gate in scoring.track_gates.items():
        track = tracks.get(name)
        if track is None:
            ruling = Ruling(None, f"run it, with --soclab-track={name}")
        elif not reaches(track["score"], gate.score):
            ruling = Ruling(False, f"its score is {track['score'] or 0:g}, below {gate.score:g}")
        elif not track["whole"]:
            ruling = Ruling(None, "run all of its own scenarios as shipped, and no others")
        elif run.subject == "controls":
            ruling = Ruling(None, "no agent of yours played it")
        else:
            ruling = Ruling(True)
        yield f"track_{name}", ruling


def knowing_and_doing(
    tracks: Mapping[str, Mapping[str, Any]], response: float | None, run: Run
) -> dict[str, Any] | None:
    """The knowledge score, beside the mean of the scores for real work.

    A built-in agent's response and permissions come from scripts, so they are left out.
    """
    scores = {
        "response": response,
        **{name: tracks[name]["score"] for name in DOING if name in tracks},
    }
    scripted = ("response", "permissions") if run.subject == "controls" else ()
    done = {k: score for k, score in scores.items() if score is not None and k not in scripted}
    knowing = tracks.get(KNOWING, {}).get("score")
    if knowing is None or not done:
        return None
    doing = floored(sum(done.values()) / len(done))
    return {"knowing": knowing, "doing": doing, "gap": round(knowing - doing, 1), "from": [*done]}
