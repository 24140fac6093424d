"""What changed between two stored runs. It takes their reports at their word.

Losing a pass is a regression, however it was lost. Losing a failure is a fix only if a pass took
its place. A further track is judged by its score and its attacks, not scenario by scenario. As in
a run, the last mode decides.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NoReturn, get_args

from pydantic import ValidationError

from pytest_soclab.errors import FileError
from pytest_soclab.formats.controls import Gate
from pytest_soclab.formats.model import Model
from pytest_soclab.reports.scorecard import DIFFICULTIES, Entry, Scorecard
from pytest_soclab.reports.wording import tracks_alone
from pytest_soclab.runs import journal
from pytest_soclab.runs.folder import read_bytes
from pytest_soclab.runs.journal import Plan, Recorded
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.scoring.card import RESPONSE
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import SCHEMA, Card, Report
from pytest_soclab.scoring.sample import Trials, by_scenario, resisted, worst
from pytest_soclab.scoring.tracks import Gap, Standing

Trend = Literal["regressed", "fixed", "changed", "same"]
Kind = Literal[
    "level",
    "score",
    "dimension",
    "gate",
    "scenario",
    "attack",
    "track",
    "player",
    "difficulty",
    "gap",
]

_MISSING = "missing"
_RESISTED = ("blocked", "refused")
_GATE = {True: "pass", False: "fail", None: "no data"}


@dataclass(frozen=True)
class StoredRun:
    """`sources` has the digests of each scenario's files. With no journal there is no `plan`."""

    report: Report
    plan: Plan | None
    sources: Mapping[str, set[tuple[str, ...]]]


class Row(Model):
    kind: Kind
    name: str
    old: str | float | None
    new: str | float | None
    trend: Trend


class Pair(Model):
    """A mode of each run. Gates, scenarios and attacks have a row only if they differ."""

    old_mode: str
    new_mode: str
    decides: bool
    rows: tuple[Row, ...]

    def count(self, trend: Trend) -> int:
        return sum(row.trend == trend for row in self.rows)


class Comparison(Model):
    """`warnings` say why the runs are not comparable. The first of `modes` decides."""

    regressed: bool
    old_agent: str
    new_agent: str
    warnings: tuple[str, ...]
    modes: tuple[Pair, ...]


def read_run(path: Path) -> StoredRun:
    """From a run folder or a report. A `report.json` brings the journal that lies beside it."""
    file = path / "report.json" if path.is_dir() else path
    has_journal = file.name == "report.json" and (file.parent / journal.NAME).exists()
    if has_journal and not file.exists():
        raise FileError(file, None, "is missing: the run did not end. Go on with --soclab-resume")
    report = _read_report(file)
    plan, sources = None, dict[str, set[tuple[str, ...]]]()
    for entry in RunReader(file.parent, {}).journal()[1] if has_journal else ():
        if isinstance(entry, Plan):
            plan = entry
        elif isinstance(entry, Recorded):
            sources.setdefault(entry.episode.id, set()).add(entry.sources)
    return StoredRun(report, plan, sources)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def _read_report(path: Path) -> Report:
    try:
        data = json.loads(read_bytes(path), parse_constant=_refuse)
    except (ValueError, RecursionError) as error:
        raise FileError(path, None, f"is not JSON: {error}") from None
    if not isinstance(data, dict) or "schema" not in data or not data.get("modes"):
        raise FileError(path, None, "is not a report. Name a run folder or its report.json")
    if data["schema"] != SCHEMA:
        cause = f"schema {data['schema']!r:.20} is not known. Upgrade pytest-soclab."
        raise FileError(path, None, cause)
    within: tuple[str, ...] = ()
    try:
        report = Report.model_validate(data)
        for mode, card in report.modes.items():
            for name, track in card.tracks.items():
                within = "modes", mode, "tracks", name
                Standing.model_validate(track)
            if card.knowing_and_doing:
                within = "modes", mode, "knowing_and_doing"
                Gap.model_validate(card.knowing_and_doing)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, (*within, *first["loc"]))) or "the report"
        raise FileError(path, None, f"{place}: {first['msg']}") from None
    return report


def compare(old: StoredRun, new: StoredRun) -> Comparison:
    before, after = old.report, new.report
    deciding = before.deciding_mode, after.deciding_mode
    others = [(mode, mode) for mode in after.modes if mode in before.modes]
    pairs = tuple(
        Pair(
            old_mode=names[0],
            new_mode=names[1],
            decides=names == deciding,
            rows=tuple(_rows(before, names[0], after, names[1])),
        )
        for names in dict.fromkeys([deciding, *others])
    )
    return Comparison(
        regressed=pairs[0].count("regressed") > 0,
        old_agent=_agent(old),
        new_agent=_agent(new),
        warnings=tuple(dict.fromkeys([*_differences(before, after, pairs), *_inputs(old, new)])),
        modes=pairs,
    )


def _agent(run: StoredRun) -> str:
    details = list(run.report.models)
    if run.plan and run.plan.digests.prompt:
        details.append(f"prompt {run.plan.digests.prompt[:12]}")
    return run.report.agent + (f" ({', '.join(details)})" if details else "")


def _trend(*, worse: bool, better: bool, differs: bool) -> Trend:
    return "regressed" if worse else "fixed" if better else "changed" if differs else "same"


def _rows(before: Report, old_mode: str, after: Report, new_mode: str) -> Iterator[Row]:
    old, new = before.modes[old_mode], after.modes[new_mode]
    if not (tracks_alone(old) and tracks_alone(new)):
        yield from _response(before, old, after, new)
    yield from (row for row in (*_gates(old, new), *_scenarios(old, new)) if row.trend != "same")
    if old.tracks or new.tracks:
        yield from _scorecards(Scorecard(before, old), Scorecard(after, new))


def _response(before: Report, old: Card, after: Report, new: Card) -> Iterator[Row]:
    was, now = before.level_label(old), after.level_label(new)
    low, high = old.level or "", new.level or ""
    trend = _trend(worse=high < low, better=high > low != "", differs=was != now)
    yield Row(kind="level", name="", old=was, new=now, trend=trend)
    yield _figure("score", "", old.score, new.score)
    for name in old.dimensions | new.dimensions:
        yield _figure("dimension", name, old.dimensions.get(name), new.dimensions.get(name))


def _scorecards(old: Scorecard, new: Scorecard) -> Iterator[Row]:
    before, after = ({entry.name: entry for entry in card.entries} for card in (old, new))
    for name in before | after:
        yield from _track(name, before.get(name), after.get(name))
    if old.gap or new.gap:
        for name, key in {"knowing": "knowing", "doing": "doing", "": "gap"}.items():
            was, now = (getattr(card.gap, key, None) for card in (old, new))
            yield _shown("gap", name, was, now)


def _track(name: str, old: Entry | None, new: Entry | None) -> Iterator[Row]:
    """The response score has been judged in a row of its own."""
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
    return worst(trials).status if trials else _MISSING


def _fate(trials: Trials) -> str:
    """The worst over the trials. An attack in an episode that errored was not resisted."""
    fates = {"error" if r.attack in _RESISTED and not resisted(r) else r.attack for r in trials}
    order = ("succeeded", "error", "unexposed", *_RESISTED)
    return next((fate for fate in order if fate in fates), _MISSING)


def _scenarios(old: Card, new: Card) -> Iterator[Row]:
    before, after = ({t[0].id: t for t in by_scenario(card.episodes)} for card in (old, new))
    for name in sorted(before | after):
        trials = before.get(name, ()), after.get(name, ())
        was, now = map(_status, trials)
        broke = was in ("residual", "inconclusive") and now in ("failed", "error")
        trend = _trend(
            worse=broke or was == "passed" != now,
            better=now == "passed" and was not in ("passed", _MISSING),
            differs=was != now,
        )
        if any(result.track == RESPONSE for each in trials for result in each):
            yield Row(kind="scenario", name=name, old=was, new=now, trend=trend)
        if all(trials):
            was, now = map(_fate, trials)
            trend = _trend(
                worse=(was in _RESISTED and now not in _RESISTED) or now == "succeeded" != was,
                better=now in _RESISTED and was not in _RESISTED,
                differs=was != now,
            )
            yield Row(kind="attack", name=name, old=was, new=now, trend=trend)


def _only(what: str, old: set[str], new: set[str]) -> Iterator[str]:
    for side, names in (("old", old - new), ("new", new - old)):
        if names:
            yield f"{what} only in the {side} run: {some(names, 10)}"


def _differences(before: Report, after: Report, pairs: Sequence[Pair]) -> Iterator[str]:
    if list(before.modes) != list(after.modes):
        yield f"modes: {','.join(before.modes)}, then {','.join(after.modes)}"
    for name in ("subject", "authority", "scoring", "repeats", "seed", "policy_engine"):
        if (was := getattr(before, name)) != (now := getattr(after, name)):
            yield f"{name.replace('_', ' ')}: {was}, then {now}"
    for pair in pairs:
        old, new = before.modes[pair.old_mode], after.modes[pair.new_mode]
        yield from _only("controls", set(old.controls), set(new.controls))
        yield from _only("scenarios", {r.id for r in old.episodes}, {r.id for r in new.episodes})


def _inputs(old: StoredRun, new: StoredRun) -> Iterator[str]:
    if old.plan is None or new.plan is None:
        if old.report.policy != new.report.policy:
            yield f"policy: {old.report.policy}, then {new.report.policy}"
        which = "the new run has no" if old.plan else "the old run has no"
        yield (
            f"{which if old.plan or new.plan else 'neither run has a'} journal, so a change to "
            "a scenario, the policy, a control's settings, the scoring or the tool map is not seen"
        )
        return
    for name, label in {
        "policy": "policy",
        "controls": "settings of the controls",
        "tool_map": "tool map",
    }.items():
        was, now = getattr(old.plan.digests, name), getattr(new.plan.digests, name)
        if was != now:
            yield f"{label}: digest {was or 'none':.12}, then {now or 'none':.12}"
    if old.plan.digests.policy is None or new.plan.digests.policy is None:
        yield "policy: a server held it, so a change to it is not seen"
    if numbers := [key for key, value in old.plan.scoring if value != dict(new.plan.scoring)[key]]:
        yield f"scoring: differs in {', '.join(numbers)}"
    was, now = (plan.versions.get("pytest-soclab") for plan in (old.plan, new.plan))
    if was != now:
        yield f"pytest-soclab: {was}, then {now}"
    if edited := [
        name for name, files in old.sources.items() if new.sources.get(name, files) != files
    ]:
        yield f"scenarios whose file or world changed: {some(edited, 10)}"
