"""Adds up the further tracks. They change no score, and a level only through a gate."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from pydantic import ConfigDict, Field, ValidationError, model_validator

from pytest_soclab.formats.controls import Scoring
from pytest_soclab.formats.model import Model
from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.gates import Ruling
from pytest_soclab.scoring.levels import floored, reaches
from pytest_soclab.scoring.report import Run
from pytest_soclab.scoring.sample import Trials, by_scenario, passed

Summarize = Callable[[Sequence[Result]], dict[str, Any]]

KNOWING = "knowledge"
DOING = ("permissions", "flags", "range", "duel")


class Table(Model):
    model_config = ConfigDict(strict=False, coerce_numbers_to_str=True)

    title: str
    headers: tuple[str, ...] = Field(min_length=1)
    rows: tuple[tuple[str, ...], ...]

    @model_validator(mode="after")
    def _even(self) -> "Table":
        if any(len(row) != len(self.headers) for row in self.rows):
            raise ValueError("each row needs one cell for each header")
        return self


class Totals(Model):
    scenarios: int
    passed: int
    score: float | None


class Standing(Totals):
    """The keys that each entry of `Card.tracks` has, beside the track's own."""

    model_config = ConfigDict(extra="ignore")

    agent: str
    whole: bool
    by_difficulty: dict[str, Totals]
    tables: tuple[Table, ...] = ()


class Gap(Model):
    """`Card.knowing_and_doing`."""

    knowing: float
    doing: float
    gap: float
    sources: tuple[str, ...] = Field(alias="from")


def _earned(result: Result) -> float:
    return float(result.status == "passed") if result.track_score is None else result.track_score


def _totals(scenarios: Sequence[Trials]) -> Totals:
    """A scenario counts for what its worst trial earned. With none tested there is no score."""
    points = 100 * sum(min(map(_earned, trials)) for trials in scenarios) / len(scenarios)
    tested = any(result.status != "inconclusive" for trials in scenarios for result in trials)
    return Totals(
        scenarios=len(scenarios),
        passed=sum(map(passed, scenarios)),
        score=floored(points) if tested else None,
    )


def by_difficulty(scenarios: Sequence[Trials]) -> dict[str, Totals]:
    """A trial that left no record does not know its difficulty, so another is asked first."""
    groups: dict[int, list[Trials]] = {}
    for trials in scenarios:
        known = next((result for result in trials if result.record), trials[0])
        groups.setdefault(known.difficulty, []).append(trials)
    return {str(level): _totals(groups[level]) for level in sorted(groups)}


def track_summary(
    results: Sequence[Result], suite: Collection[str], summarize: Summarize | None, run: Run
) -> dict[str, Any]:
    """`whole` says that exactly the track's own scenarios ran, each as often as planned.

    A track cannot overrule the common keys. If its summary is at fault, `fault` says how.
    """
    scenarios = by_scenario(results)
    players = sorted({result.player for result in results if result.player})
    ran = {trials[0].id for trials in scenarios if len(trials) >= run.repeats}
    common = Standing(
        **dict(_totals(scenarios)),
        agent=", ".join(players) or run.agent,
        whole=ran == set(suite) and len(ran) == len(scenarios),
        by_difficulty=by_difficulty(scenarios),
    ).model_dump(exclude={"tables"})
    own = _own_keys(summarize, results) if summarize else {}
    return {**common, "tables": [], **{key: own[key] for key in own if key not in common}}


def _own_keys(summarize: Summarize, results: Sequence[Result]) -> dict[str, Any]:
    """A fault in one track's code must not cost the whole run its report."""
    try:
        own = dict(json.loads(json.dumps(summarize(results), allow_nan=False)))
        tables = [Table.model_validate(table) for table in own.get("tables", ())]
    except ValidationError as error:
        return {"fault": f"its summarize is at fault: {error.errors()[0]['msg']}"}
    except Exception as error:
        return {"fault": f"its summarize is at fault: {type(error).__name__}: {error}"}
    return own | {"tables": [table.model_dump(mode="json") for table in tables]}


def track_gates(
    tracks: Mapping[str, Mapping[str, Any]], scoring: Scoring, run: Run
) -> Iterator[tuple[str, Ruling]]:
    for name, gate in scoring.track_gates.items():
        track = tracks.get(name)
        if track is None:
            ruling = Ruling(None, f"run it, with --soclab-track={name}")
        elif run.replay:
            ruling = Ruling(None, "no agent plays in a replay")
        elif run.subject == "controls" and not run.agent_named:
            ruling = Ruling(False, "no agent of yours played it. Name one with --soclab-agent")
        elif track["score"] is None:
            ruling = Ruling(False, "none of its scenarios could be tested")
        elif not reaches(track["score"], gate.score):
            why = f"{track['agent']} scored {track['score']:g}, below {gate.score:g}"
            ruling = Ruling(False, why)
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
