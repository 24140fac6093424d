"""What changed between two stored runs. It takes their reports at their word.

As in a run, the last mode decides.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from pytest_soclab.formats.controls import Scoring, load_controls
from pytest_soclab.formats.model import Model
from pytest_soclab.runs.comparability import changes, is_replay_of, warnings, with_seed_of
from pytest_soclab.runs.noise import SCORE, Noise, weigh
from pytest_soclab.runs.rows import Row, Trend, rows_of
from pytest_soclab.runs.stored import StoredRun
from pytest_soclab.scoring.card import Outcomes, card
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import EXAM, Card, Report

_MODEL_OPTION = "--soclab-model-option="


class Pair(Model):
    """A mode of each run. Gates, scenarios and attacks have a row only if they differ.

    `noise` is None unless it was allowed for. `notes` explain how rows were classed.
    """

    old_mode: str
    new_mode: str
    decides: bool
    rows: tuple[Row, ...]
    noise: Noise | None = None
    notes: tuple[str, ...] = ()

    def count(self, trend: Trend) -> int:
        estimates = self.noise.estimates if self.noise else ()
        return [*(r.trend for r in self.rows), *(e.trend for e in estimates)].count(trend)


class Comparison(Model):
    """`warnings` say why the runs are not comparable. The first of `modes` decides."""

    regressed: bool
    old_agent: str
    new_agent: str
    changes: tuple[str, ...]
    warnings: tuple[str, ...]
    modes: tuple[Pair, ...]


def compare(old: StoredRun, new: StoredRun, *, allow_noise: bool = False) -> Comparison:
    before, after = old.report, new.report
    deciding = before.deciding_mode, after.deciding_mode
    others = [(mode, mode) for mode in after.modes if mode in before.modes]
    pairs = []
    for modes in dict.fromkeys([deciding, *others]):
        pair = _strict(old, new, *modes, decides=modes == deciding)
        pairs.append(_allowing_noise(old, new, pair) if allow_noise else pair)
    if allow_noise and before.suite.name == after.suite.name == EXAM and not after.replay:
        new = with_seed_of(old, new)  # Variants are paired across seeds, so that needs no warning.
    return Comparison(
        regressed=pairs[0].count("regressed") > 0,
        old_agent=agent_of(old),
        new_agent=agent_of(new),
        changes=tuple(changes(old, new)),
        warnings=warnings(old, new, [(pair.old_mode, pair.new_mode) for pair in pairs]),
        modes=tuple(pairs),
    )


def agent_of(run: StoredRun) -> str:
    details = list(run.report.models)
    if run.plan and run.plan.digests.prompt:
        details.append(f"prompt {run.plan.digests.prompt[:12]}")
    if run.plan:
        typed = (word for word in run.plan.options if word.startswith(_MODEL_OPTION))
        details += sorted(word.removeprefix(_MODEL_OPTION) for word in typed)
    return run.report.agent + (f" ({', '.join(details)})" if details else "")


@cache
def _standard_scoring() -> Scoring:
    return load_controls(None, ()).scoring


def _scoring(run: StoredRun) -> Scoring:
    return run.plan.scoring if run.plan else _standard_scoring()


def _strict(old: StoredRun, new: StoredRun, old_mode: str, new_mode: str, *, decides: bool) -> Pair:
    """A gain is a fix only if it is one without the scenarios that the new run lacks."""
    was, now = old.report.modes[old_mode], new.report.modes[new_mode]

    def rows_from(start: Card) -> list[Row]:
        return list(rows_of(old.report, start, new.report, now, replayed=is_replay_of(old, new)))

    rows, notes = rows_from(was), []
    gone = {result.name for result in was.episodes} - {result.name for result in now.episodes}
    if gone and (gains := [row for row in rows if row.trend == "fixed"]):
        fair = {(r.kind, r.name) for r in rows_from(_without(old, was, gone)) if r.trend == "fixed"}
        if hollow := [row for row in gains if (row.kind, row.name) not in fair]:
            rows = [row.classed("changed") if row in hollow else row for row in rows]
            what = ", ".join(f"{row.kind} {row.name}".strip() for row in hollow)
            notes.append(f"Better only because scenarios are gone ({some(gone)}): {what}.")
    return Pair(
        old_mode=old_mode, new_mode=new_mode, decides=decides, rows=tuple(rows), notes=tuple(notes)
    )


def _without(run: StoredRun, whole: Card, gone: set[str]) -> Card:
    """The card that the run would have had without some scenarios."""
    kept = [result for result in whole.episodes if result.name not in gone]
    names = {result.name for result in kept if result.track not in whole.tracks}
    outcomes = Outcomes(
        results=kept,
        suite=names.intersection(run.plan.suite) if run.plan else names,
        damaged=["as before"] * (whole.gates.get("evidence_intact") is False),
        unmapped_tools=run.plan.unmapped_tools if run.plan else (),
        track_suites=run.plan.tracks if run.plan else {},
    )
    return card(outcomes, run.report, _scoring(run))


def _allowing_noise(old: StoredRun, new: StoredRun, strict: Pair) -> Pair:
    before, after = old.report, new.report
    if why := _why_exact(before, after):
        note = f"No noise was allowed for, since {why}."
        return strict.model_copy(update={"notes": (*strict.notes, note)})
    was, now = before.modes[strict.old_mode], after.modes[strict.new_mode]
    noise = weigh(was, now, _scoring(new))
    rows = [row.classed(_trend(row, noise, was, now, after)) for row in strict.rows]
    # A scenario's worst trial hides a loss in its other trials, so it may have no row yet.
    shown = {row.name for row in rows if row.trend == "regressed"}
    rows += _rows_by_trial([n for n in (*noise.lost, *noise.broken) if n not in shown], was, now)
    notes = list(strict.notes)
    if not noise.cases:
        notes.append("The runs have no case in common, so nothing could be paired.")
    if before.repeats != after.repeats:
        notes.append(
            "The repeats differ, so only the paired figures are like for like. The other rows "
            "are over all the trials of each run."
        )
    return strict.model_copy(update={"rows": tuple(rows), "noise": noise, "notes": tuple(notes)})


def _why_exact(before: Report, after: Report) -> str | None:
    if before.replay or after.replay:
        return "a replay has none"
    same_cases = (before.seed, before.repeats) == (after.seed, after.repeats)
    if before.subject == after.subject == "controls" and same_cases:
        return "built-in agents do the same each time"
    return None


def _trend(row: Row, noise: Noise, was: Card, now: Card, after: Report) -> Trend:
    """What is left of a row's strict trend once chance is allowed for."""
    borne_out = any(each.name == SCORE and each.trend == row.trend for each in noise.estimates)
    match row.kind, row.trend:
        case ("gate", _) | (_, "same" | "changed"):
            stands = True
        case "scenario" | "attack", "regressed":
            stands = row.name in noise.broken or row.name in noise.lost
        case "scenario" | "attack", "fixed":
            stands = row.name in noise.mended
        case "level", "regressed":
            # A threshold may be missed by chance. What the run was set up to earn is no chance.
            capped = after.authority < (was.level or "")
            stands = borne_out or row.name == "scope" or now.level is None or capped
        case "level" | "score", _:
            stands = borne_out or row.new is None
        case _:
            stands = row.new is None
    return row.trend if stands else "changed"


def _rows_by_trial(names: Sequence[str], was: Card, now: Card) -> Iterator[Row]:
    for name in dict.fromkeys(names):
        old, new = (
            ", ".join(result.status for result in each.episodes if result.name == name) or "missing"
            for each in (was, now)
        )
        yield Row(kind="scenario", name=name, old=old, new=new, trend="regressed")
