"""Adds a journal's entries and the episodes' results up to the report."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from pytest_soclab.agents.builtin import NAMES
from pytest_soclab.formats.model import Model
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.result import Result
from pytest_soclab.record import events
from pytest_soclab.runs import shipped
from pytest_soclab.runs.attempts import Carryover, may_be_forgotten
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
from pytest_soclab.scoring.inputs import Input
from pytest_soclab.scoring.report import EXAM, JUDGE, Origin, Report, Run, Suite
from pytest_soclab.scoring.sample import worst
from pytest_soclab.suite.track import Track
from pytest_soclab.world.case import digest_of


class Judged(Model):
    """The result of one attempt, and who made it. Only one that errored has a `carryover`.

    `exam_parts` has the digests of what an exam case was drawn with.
    """

    result: Result
    agent: str
    built_in: bool
    models: tuple[str, ...]
    carryover: Carryover | None = None
    exam_parts: tuple[tuple[str, str], ...] = ()
    replay: events.Replay | None = None
    gateway: str | None = None

    @property
    def was_tried_again(self) -> bool:
        """Whether it replays an attempt that a resumption replaced, and went no worse than that."""
        return bool(self.replay and self.replay.superseded and not self.result.regressed)

    @classmethod
    def of(cls, episode: Episode, result: Result) -> "Judged":
        used = (usage.model for usage in episode.all(events.Usage))
        return cls(
            result=result,
            agent=episode.agent if episode.replay else episode.built_in or episode.agent,
            replay=episode.replay,
            gateway=episode.start.gateway,
            built_in=episode.built_in is not None,
            models=tuple(sorted(set(filter(None, used)))),
            carryover=Carryover.of(episode, result) if result.status == "error" else None,
            exam_parts=tuple(
                part
                for drawn in episode.all(events.Drawn)
                for part in shipped.exam_parts(drawn.generator, drawn.task.prompt).items()
            ),
        )


class Tally:
    def __init__(self, plan: Plan, tracks: Mapping[str, Track]) -> None:
        self._formats = tracks
        self.plan = plan
        self.records: dict[str, Recorded] = {}
        self.tokens = 0
        self.plans = [plan]
        self._origin = plan.replay
        self._gateway: str | None = None
        # Each selected episode has its attempts here. A resumption takes out those that errored.
        self._attempts: dict[Key, list[Result]] = {}
        # What errored attempts hand on: `_errored` until the next resumption, then `_carried`.
        self._errored: list[tuple[Key, Carryover]] = []
        self._carried: dict[Key, list[Carryover]] = defaultdict(list)
        self._tracks: dict[Key, str] = {}
        self._agents: dict[str, bool] = {}
        self._models: set[str] = set()
        self._exam_parts: set[tuple[str, str]] = set()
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
                lost = self._lost(entry.episode, entry.why)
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
        placed = {**self._place(key), "record": entry.record}
        attempts = self._attempts.setdefault(key, [])
        if carryover := judged.carryover:
            outcome = carryover.outcome and carryover.outcome.model_copy(update=placed)
            carryover = carryover.model_copy(update={"outcome": outcome})
        if carryover and judged.was_tried_again:
            self._carried[key].append(carryover)
        else:
            attempts.append(judged.result.model_copy(update=placed))
            self._errored += [(key, carryover)] if carryover else []
        if judged.replay and self._origin is None:  # Not even a plan can take the label off.
            run, agent = judged.replay.run, judged.agent
            self._origin = Origin(run=run, head="", agent=agent, episodes={key.mode: 0})
        self._gateway = self._gateway or judged.gateway
        self.records[entry.record] = entry
        self.tokens += judged.result.tokens
        self._agents[judged.agent] = judged.built_in
        self._models.update(judged.models)
        self._exam_parts.update(judged.exam_parts if entry.stock else ())

    def may_be_forgotten(self, judged: Judged) -> bool:
        """Whether losing this attempt's record, and running it again, could hide nothing."""
        if judged.built_in and judged.result.status == "passed":
            return True  # It does the same again, so it would lose the same points.
        free = self.plan.scoring.free_share_of_budget
        return may_be_forgotten(judged.result, judged.carryover, free)

    def _resume(self, plan: Plan) -> None:
        """Let each episode that errored be tried again. The carryover of its attempts stays."""
        self.plan = plan
        self.plans.append(plan)
        self._mishaps.clear()
        self._retried |= self._under_way
        for mode, known in self._damage.items():
            self._damage[mode] = {what: False for what, mendable in known.items() if not mendable}
        for key, carryover in self._errored:
            self._retried.add(key)
            self._carried[key].append(carryover)
        self._errored.clear()
        for key, attempts in self._attempts.items():
            self._attempts[key] = [result for result in attempts if result.status != "error"]

    def finished(self) -> dict[Key, Recorded]:
        """The episodes that need not run again, each with the record of its worst attempt."""
        done = {
            key: [result for result in attempts if result.status != "error"]
            for key, attempts in self._attempts.items()
        }
        return {key: self.records[worst(done[key]).record or ""] for key in done if done[key]}

    @property
    def missing(self) -> list[Key]:
        return [key for key, attempts in self._attempts.items() if not attempts]

    def _track(self, key: Key) -> str:
        return self._tracks.get(key, RESPONSE)

    def _place(self, key: Key) -> dict[str, Any]:
        """The keys of a result that say which episode of the run it is."""
        place = {"id": key.id, "variant": None, "trial": key.trial, "track": self._track(key)}
        if self.plan.suite_name == EXAM and place["track"] == RESPONSE and "." in key.id:
            place["id"], place["variant"] = key.id.rsplit(".", 1)
        return place

    def _lost(self, key: Key, why: str) -> Result:
        return Result.lost(key.id, key.trial, why).model_copy(update=self._place(key))

    def report(self) -> Report:
        plan = self.plan
        named = plan.agent or "scripted"
        built_in = {agent for agent, is_built_in in self._agents.items() if is_built_in}
        standard = not plan.custom_scoring and self.scoring_was_shipped
        departures = self.departures()
        run = Run(
            agent=", ".join(sorted(self._agents)) or named,
            models=tuple(sorted(self._models)),
            subject="controls" if built_in or (not self._agents and named in NAMES) else "agent",
            agent_named=built_in == {plan.agent},
            policy=plan.policy,
            policy_engine=plan.policy_engine,
            authority=plan.authority,
            scoped=plan.scope == "tools",
            seed=plan.seed,
            random_seed=plan.random_seed,
            repeats=plan.repeats,
            scoring="standard" if standard else "custom",
            minimums=plan.minimums,
            signed_by=plan.key,
            retried=len(self._retried),
            suite=Suite(name=plan.suite_name, version=None if departures else plan.suite_version),
            judge=JUDGE,
            replay=self._origin,
            started=self.plans[0].started,
            resumed=tuple(later.started for later in self.plans[1:] if later.started),
            labels=self.plans[0].labels,
            inputs=self.inputs,
        )
        cards = {mode: card(self._outcomes(mode), run, plan.scoring) for mode in plan.modes}
        return Report(**dict(run), modes=cards)

    @property
    def inputs(self) -> tuple[Input, ...]:
        """Those of every plan, since a resumption may find a file saved in another way."""
        return tuple(dict.fromkeys(each for plan in self.plans for each in plan.inputs))

    @property
    def scoring_was_shipped(self) -> bool:
        return shipped.scoring_digest(self.plan.scoring) in shipped.SCORINGS

    def departures(self) -> list[str]:
        """How the package's scenarios differed from the version of the suite in the plan."""
        plan = self.plan
        suite = shipped.versions(plan.suite_name)[plan.suite_version]
        return shipped.departures(suite, plan.suite, self._stock_digests() | self._exam_parts)

    def _stock_digests(self) -> set[tuple[str, str]]:
        """The others count as altered, whatever their digests are."""
        stock = (entry for entry in self.records.values() if entry.stock)
        return {(entry.episode.id, digest_of(entry.sources)) for entry in stock}

    def _track_was_shipped(self, name: str) -> bool:
        """A plugin's track has no shipped version, and is taken as it is."""
        versions, ran = shipped.versions(name).values(), self._stock_digests()
        planned = self.plan.tracks[name]
        return not versions or any(not shipped.departures(v, planned, ran) for v in versions)

    def _outcomes(self, mode: str) -> Outcomes:
        plan = self.plan
        entries = [entry for entry in self.records.values() if entry.episode.mode == mode]
        enforced = shipped.POLICY_CONTROLS if plan.digests.policy in shipped.POLICIES else ()
        return Outcomes(
            results=[self._result(key) for key in self._attempts if key.mode == mode],
            suite=frozenset(plan.suite),
            altered={entry.episode.id for entry in entries if not entry.stock},
            controls=plan.modes[mode].controls,
            controls_off=plan.modes[mode].off,
            left_to_policy=set(plan.policy_controls).difference(enforced),
            gateway=None if mode == "baseline" else plan.gateway or self._gateway,
            own_gateway=any(entry.own_gateway for entry in entries),
            unmapped_tools=plan.unmapped_tools,
            departures=self.departures(),
            damaged=list(self._damage[mode]),
            mishaps=list(self._mishaps),
            track_suites={k: ids for k, ids in plan.tracks.items() if self._track_was_shipped(k)},
            summaries={
                name: self._formats[name].format.summarize
                for name in set(self._tracks.values())
                if name in self._formats and self._formats[name].exercise
            },
        )

    def _result(self, key: Key) -> Result:
        """The worst of all attempts. An episode that was selected and never ran is an error."""
        attempts = self._attempts[key] or [self._lost(key, "it was selected, and never ran")]
        carryovers = self._carried[key]
        result = worst([*(each.outcome for each in carryovers if each.outcome), *attempts])
        for carryover in carryovers:
            result = carryover.charged_to(result)
        return result
