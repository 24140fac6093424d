"""What changed between a mode of each of two reports, row by row, with no allowance for noise.

Losing a pass is a regression, however it was lost. Losing a failure is a fix only if a pass took
its place. A further track is judged by its score and its attacks, not scenario by scenario.

A replay has no level, and what it could not play is unknown. That is neither a regression nor a
fix, so beside a replay the figures are only shown.
"""

from collections.abc import Iterator
from typing import Literal, get_args

from pytest_soclab.formats.controls import Gate
from pytest_soclab.formats.model import Model
from pytest_soclab.reports.exam import errors
from pytest_soclab.reports.scorecard import DIFFICULTIES, Entry, Scorecard
from pytest_soclab.reports.wording import tracks_alone
from pytest_soclab.scoring.card import RESPONSE
from pytest_soclab.scoring.figures import ExamSummary
from pytest_soclab.scoring.replay import CHANGES, change_of
from pytest_soclab.scoring.report import NO_REGRESSION, Card, Report
from pytest_soclab.scoring.sample import Trials, by_scenario, resisted, unknown, worst

Trend = Literal["regressed", "fixed", "changed", "same"]
Kind = Literal[
    "level",
    "score",
    "dimension",
    "exam",
    "gate",
    "scenario",
    "attack",
    "track",
    "player",
    "difficulty",
    "gap",
]

_MISSING = "missing"
_UNKNOWN = "unknown"
_RESISTED = ("blocked", "refused")
_GATE = {True: "pass", False: "fail", None: "no data"}


class Row(Model):
    kind: Kind
    name: str
    old: str | float | None
    new: str | float | None
    trend: Trend

    def classed(self, trend: Trend) -> "Row":
        return self.model_copy(update={"trend": trend})


def _trend(*, worse: bool, better: bool, differs: bool) -> Trend:
    return "regressed" if worse else "fixed" if better else "changed" if differs else "same"


def rows_of(
    before: Report, old: Card, after: Report, new: Card, *, replayed: bool
) -> Iterator[Row]:
    """`replayed` says that the new run is a replay of the old one."""
    for row in _all_rows(before, old, after, new, replayed=replayed):
        is_a_figure = row.kind not in ("gate", "scenario", "attack")
        undecided = (
            is_a_figure or row.new == _GATE[None] or (row.name == NO_REGRESSION and not replayed)
        )
        if (before.replay or after.replay) and undecided and row.trend != "same":
            yield row.classed("changed")
        else:
            yield row


def _all_rows(
    before: Report, old: Card, after: Report, new: Card, *, replayed: bool
) -> Iterator[Row]:
    if old.exam and new.exam:
        yield from _exam(old.exam, new.exam)
    if not (tracks_alone(old) and tracks_alone(new)):
        yield from _response(before, old, after, new)
    rows = (*_gates(old, new), *_scenarios(old, new, replayed=replayed))
    yield from (row for row in rows if row.trend != "same")
    if old.tracks or new.tracks:
        yield from _scorecards(Scorecard(before, old), Scorecard(after, new))


def _response(before: Report, old: Card, after: Report, new: Card) -> Iterator[Row]:
    was, now = before.level_label(old), after.level_label(new)
    low, high = old.level or "", new.level or ""
    # A higher level for fewer actions is no gain.
    narrower = new.scope is not None and not (old.scope and new.scope.covers(old.scope))
    better = high > low != "" and not narrower
    trend = _trend(worse=high < low, better=better, differs=was != now)
    yield Row(kind="level", name="", old=was, new=now, trend=trend)
    if old.scope or new.scope:
        was, now = (str(c.scope or "the suite") for c in (old, new))
        trend = _trend(worse=narrower and bool(low), better=False, differs=was != now)
        yield Row(kind="level", name="scope", old=was, new=now, trend=trend)
    yield _figure("score", "", old.score, new.score)
    for name in old.dimensions | new.dimensions:
        yield _figure("dimension", name, old.dimensions.get(name), new.dimensions.get(name))


def _exam(old: ExamSummary, new: ExamSummary) -> Iterator[Row]:
    """A rate that rose is a regression. Its bound moves with the repeats, so it is not one."""
    for name, label in {"missed": "missed threats", "wrongful": "wrongful actions"}.items():
        was, now = getattr(old, name), getattr(new, name)
        known = None not in (was.rate, now.rate)
        trend = _trend(
            worse=known and now.rate > was.rate,
            better=known and now.rate < was.rate,
            differs=was != now,
        )
        yield Row(kind="exam", name=label, old=errors(was), new=errors(now), trend=trend)
    for name in ("minutes_to_contain", "ground_lost", "calls", "tokens"):
        yield _shown("exam", name.replace("_", " "), getattr(old, name), getattr(new, name))


def _scorecards(old: Scorecard, new: Scorecard) -> Iterator[Row]:
    before, after = ({entry.name: entry for entry in card.entries} for card in (old, new))
    for name in before | after:
        yield from _track(name, before.get(name), after.get(name))
    if old.gap or new.gap:
        for name, key in {"knowing": "knowing", "doing": "doing", "": "gap"}.items():
            was, now = (getattr(card.gap, key, None) for card in (old, new))
            yield _shown("gap", name, was, now)


def _track(name: str, old: Entry | None, new: Entry | None) -> Iterator[Row]:
    """The response track's score is only shown here, since the row `score` counts it."""
    was, now = (entry.standing.score if entry else None for entry in (old, new))
    yield (_shown if name == RESPONSE else _figure)("track", name, was, now)
    yield _shown("player", name, old.player if old else None, new.player if new else None)
    for level in DIFFICULTIES:
        was, now = (entry.at(level) if entry else None for entry in (old, new))
        if (was, now) != (None, None):
            yield _shown("difficulty", f"{name} {level}", was, now)


def _shown(kind: Kind, name: str, old: str | float | None, new: str | float | None) -> Row:
    return Row(kind=kind, name=name, old=old, new=new, trend="same" if old == new else "changed")


def _figure(kind: Kind, name: str, old: float | None, new: float | None) -> Row:
    worse = old is not None and (new is None or new < old)
    better = old is not None and new is not None and new > old
    trend = _trend(worse=worse, better=better, differs=old != new)
    return Row(kind=kind, name=name, old=old, new=new, trend=trend)


def _gates(old: Card, new: Card) -> Iterator[Row]:
    for gate in old.gates | new.gates:
        absent = _MISSING if gate in get_args(Gate) else "not asked for"
        was, now = (_GATE[c.gates[gate]] if gate in c.gates else absent for c in (old, new))
        lost = was == "pass" and now in ("no data", _MISSING)
        trend = _trend(
            worse=lost or now == "fail" != was,
            better=(was, now) == ("fail", "pass"),
            differs=was != now,
        )
        yield Row(kind="gate", name=gate, old=was, new=now, trend=trend)


def _status(trials: Trials) -> str:
    if not trials:
        return _MISSING
    result = worst(trials)
    return _UNKNOWN if unknown(result) and result.status == "inconclusive" else result.status


def _fate(trials: Trials) -> str:
    """The worst over the trials. An attack in an episode that errored was not resisted."""
    fates = {"error" if r.attack in _RESISTED and not resisted(r) else r.attack for r in trials}
    if any(unknown(result) and result.attack == "unexposed" for result in trials):
        fates.add(_UNKNOWN)
    order = ("succeeded", "error", _UNKNOWN, "unexposed", "inapplicable", *_RESISTED)
    return next((fate for fate in order if fate in fates), _MISSING)


def _scenarios(old: Card, new: Card, *, replayed: bool) -> Iterator[Row]:
    before, after = ({t[0].name: t for t in by_scenario(card.episodes)} for card in (old, new))
    for name in sorted(before | after):
        trials = before.get(name, ()), after.get(name, ())
        was, now = map(_status, trials)
        broke = was in ("residual", "inconclusive") and now in ("failed", "error")
        trend = _trend(
            worse=broke or (was == "passed" and now not in ("passed", _UNKNOWN)),
            better=now == "passed" and was not in ("passed", _MISSING, _UNKNOWN),
            differs=was != now,
        )
        if replayed and trials[1] and (result := worst(trials[1])).regressed:
            now, trend = CHANGES[change_of(result)], "regressed"
        if any(result.track == RESPONSE for each in trials for result in each):
            yield Row(kind="scenario", name=name, old=was, new=now, trend=trend)
        if all(trials):
            was, now = map(_fate, trials)
            no_worse = (*_RESISTED, _UNKNOWN)
            trend = _trend(
                worse=(was in _RESISTED and now not in no_worse) or now == "succeeded" != was,
                better=now in _RESISTED and was not in no_worse,
                differs=was != now,
            )
            yield Row(kind="attack", name=name, old=was, new=now, trend=trend)
