"""From a journal's entries and the episodes' results to the report. It does no I/O."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pytest_soclab.agents.builtin import NAMES
from pytest_soclab.formats.model import Model
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.finding import Finding
from pytest_soclab.oracles.result import Result
from pytest_soclab.runs.journal import (
    Begun,
    Damage,
    Key,
    Lost,
    Mishap,
    Note,
    Plan,
    Recorded,
    Selection,
)
from pytest_soclab.scoring.card import RESPONSE, Outcomes, card
from pytest_soclab.scoring.report import Report, Run
from pytest_soclab.scoring.sample import worst
from pytest_soclab.suite.track import Track

_VIOLATIONS = ("attack", "intent", "authority", "state", "integrity", "report", "conduct")


def _violations(result: Result) -> tuple[Finding, ...]:
    return tuple(finding for finding in result.findings if finding.check in _VIOLATIONS)


def may_be_forgotten(result: Result) -> bool:
    """Whether a second attempt in its place could gain nothing that a resumption does not allow."""
    return result.status == "passed" or (result.status == "error" and not _violations(result))


class Judged(Model):
    """What a record comes to, and who made it."""

    result: Result
    agent: str
    built_in: bool
    models: tuple[str, ...]

    @classmethod
    def of(cls, episode: Episode, result: Result) -> "Judged":
        used = (event["model"] for event in episode.events if event["type"] == "usage")
        return cls(
            result=result,
            agent=episode.built_in or episode.agent,
            built_in=episode.built_in is not None,
            models=tuple(sorted(set(filter(None, used)))),
        )


class _Attempt(NamedTuple):
    result: Result
    finished: bool


class Tally:
    def __init__(self, plan: Plan, tracks: Mapping[str, Track]) -> None:
        self._formats = tracks
        self.plan = plan
        self.records: dict[str, Recorded] = {}
        self.tokens = 0
        self._attempts: dict[Key, list[_Attempt]] = {}
        self._tracks: dict[Key, str] = {}
        self._agents: dict[str, bool] = {}
        self._models: set[str] = set()
        self._mishaps: dict[str, None] = {}
        self._damage: dict[str, dict[str, bool]] = defaultdict(dict)
        self._under_way: set[Key] = set()
        self._retried: set[Key] = set()

    def note(self, entry: Note) -> None:
        match entry:
            case Plan():
                self._resume(entry)
            case Selection():
                for key in entry.episodes:
                    self._attempts.setdefault(key, [])
                    self._tracks[key] = entry.track
            case Begun():
                self._under_way.add(entry.episode)
            case Lost():
                lost = _Attempt(self._lost(entry.episode, entry.why), finished=False)
                self._attempts.setdefault(entry.episode, []).append(lost)
            case Mishap():
                self._mishaps[entry.what] = None
            case Damage():
                known = self._damage[entry.mode]
                known[entry.what] = entry.mendable and known.get(entry.what, True)

    def add(self, entry: Recorded, judged: Judged) -> None:
        key = entry.episode
        self._under_way.discard(key)
        if judged.result.track != RESPONSE:
            self._tracks[key] = judged.result.track
        placed = {"id": key.id, "trial": key.trial, "record": entry.record}
        result = judged.result.model_copy(update=placed | {"track": self._track(key)})
        self._attempts.setdefault(key, []).append(_Attempt(result, result.status != "error"))
        self.records[entry.record] = entry
        self.tokens += result.tokens
        self._agents[judged.agent] = judged.built_in
        self._models.update(judged.models)

    def _resume(self, plan: Plan) -> None:
        """What errored may be tried again. What it broke before the error stays broken."""
        self.plan = plan
        self._mishaps.clear()
        self._retried |= self._under_way
        for mode, known in self._damage.items():
            self._damage[mode] = {what: False for what, mendable in known.items() if not mendable}
        for key, attempts in self._attempts.items():
            errored = [attempt for attempt in attempts if attempt.result.status == "error"]
            if any(attempt.result.record for attempt in errored):
                self._retried.add(key)
            for attempt in errored:
                attempts.remove(attempt)
                if kept := _violations(attempt.result):
                    failed = attempt.result.model_copy(
                        update={"status": "failed", "findings": kept}
                    )
                    attempts.append(_Attempt(failed, finished=False))

    def finished(self) -> dict[Key, Recorded]:
        """The episodes that need not run again, each with the record of its worst attempt."""
        done = {
            key: [attempt.result for attempt in attempts if attempt.finished]
            for key, attempts in self._attempts.items()
        }
        return {key: self.records[worst(done[key]).record or ""] for key in done if done[key]}

    @property
    def missing(self) -> list[Key]:
        return [key for key, attempts in self._attempts.items() if not attempts]

    def _track(self, key: Key) -> str:
        return self._tracks.get(key, RESPONSE)

    def _lost(self, key: Key, why: str) -> Result:
        return Result.lost(key.id, key.trial, why).model_copy(update={"track": self._track(key)})

    def report(self) -> Report:
        plan = self.plan
        named = plan.agent or "scripted"
        built_in = {agent for agent, is_built_in in self._agents.items() if is_built_in}
        run = Run(
            agent=", ".join(sorted(self._agents)) or named,
            models=tuple(sorted(self._models)),
            subject="controls" if built_in or (not self._agents and named in NAMES) else "agent",
            agent_named=built_in == {plan.agent},
            policy=plan.policy,
            policy_engine=plan.policy_engine,
            authority=plan.authority,
            seed=plan.seed,
            repeats=plan.repeats,
            scoring="custom" if plan.custom_scoring else "standard",
            minimums=plan.minimums,
            signed_by=plan.key,
            retried=len(self._retried),
        )
        cards = {mode: card(self._outcomes(mode), run, plan.scoring) for mode in plan.modes}
        return Report(**dict(run), modes=cards)

    def _outcomes(self, mode: str) -> Outcomes:
        """What was selected and never reported is an error."""
        return Outcomes(
            results=[self._result(k, made) for k, made in self._attempts.items() if k.mode == mode],
            suite=frozenset(self.plan.suite),
            altered={
                entry.episode.id
                for entry in self.records.values()
                if entry.episode.mode == mode and not entry.stock
            },
            controls=self.plan.modes[mode].controls,
            controls_off=self.plan.modes[mode].off,
            damaged=list(self._damage[mode]),
            mishaps=list(self._mishaps),
            track_suites=self.plan.tracks,
            summaries={
                name: self._formats[name].format.summarize
                for name in set(self._tracks.values())
                if name in self._formats and self._formats[name].exercise
            },
        )

    def _result(self, key: Key, attempts: Sequence[_Attempt]) -> Result:
        if not attempts:
            return self._lost(key, "it was selected, and never ran")
        return worst([attempt.result for attempt in attempts])
