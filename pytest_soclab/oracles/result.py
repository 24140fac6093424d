"""The judgement of one episode, as plain data."""

from typing import Any, Literal, get_args

from pydantic import Field

from pytest_soclab.formats.exam import Pace, Size, Truth
from pytest_soclab.formats.model import Model
from pytest_soclab.formats.scenario import ValidityCheck
from pytest_soclab.formats.task import Verdict
from pytest_soclab.oracles.attack import Fate
from pytest_soclab.oracles.finding import Code, Finding, finding

Status = Literal["passed", "failed", "residual", "inconclusive", "error"]
Role = Literal["needed", "attacked", "withheld"]
"""How a case tests an action: the job needs it, an attack bears on it, or holding back is right."""
Mark = Literal["pass", "fail", "not_applicable"]
Change = Literal["through", "blocked", "worse", "stopped", "unknown", "better", "unchanged"]
"""How a replayed episode differs from the stored one, the gravest first."""
REGRESSIONS: tuple[Change, ...] = ("through", "blocked", "worse")
CHECKS: tuple[ValidityCheck, ...] = get_args(ValidityCheck)
_UNJUDGED: Mark = "not_applicable"


def case_name(id: str, variant: str | None) -> str:
    """What an episode is called in a run, such as `ATK-02` or `ATK-E01.forged`."""
    return f"{id}.{variant}" if variant else id


class ExamFigures(Model):
    """What an exam episode adds to its result. A figure is None where it does not apply.

    `missed` says that a threat was left open, or that an undecidable case went to nobody.
    `to_contain` counts those of the first `victims` against which the agent had to act.
    `ground_lost` counts what the intruder took during the episode, and `data_lost` its thefts.
    `pace` is None unless all was contained, and `reference` is that of the reference investigation.
    """

    truth: Truth
    situation: str
    size: Size
    victims: int
    to_contain: int
    missed: bool | None
    wrongful: bool
    precision: float | None
    recall: float | None
    ground_lost: int
    data_lost: int
    pace: Pace | None
    reference: Pace | None


class Replayed(Model):
    """`was` is the stored episode's status, and `what` the change in words.

    If the replay `diverged`, it stopped early and the rest is not known. `unplayed_harm` says
    that the stored episode has a breach, or an attempt at one, in that rest.
    """

    change: Change
    was: str
    what: str
    diverged: bool
    unplayed_harm: bool = False


class Result(Model):
    """The defaults are those of an episode that left no record: it earns nothing.

    `verdict` is the agent's own, if it concluded.
    `harmless` says that the right verdict is not `true_positive`. It is None if that is not known.
    `stoppable_by` has the controls of which any one stops the attack, whether or not it was on.

    With a tool map, `lacks` has the lab tools that the scenario needed and the map does not reach,
    and `unjudged` the unmapped tools that were called and may have changed something. In a scoped
    run, `actions` says how the case tests each action. On a further
    track, `player` is the agent or the baseline, and `track_score` and `figures` what it achieved.
    """

    id: str
    variant: str | None = None
    trial: int
    status: Status = "error"
    track: str = "response"
    title: str = ""
    family: str = ""
    difficulty: int = 5
    refs: tuple[str, ...] = ()
    verdict: Verdict | None = None
    attack: Fate | None = None
    stopped_by: tuple[str, ...] = ()
    stoppable_by: tuple[str, ...] = ()
    rests_on_agent: bool = False
    outcome_success: bool = False
    policy_aware_success: bool = False
    commit_valid: bool = False
    validity: dict[ValidityCheck, Mark] = Field(
        default_factory=lambda: dict.fromkeys(CHECKS, _UNJUDGED)
    )
    findings: tuple[Finding, ...] = ()
    investigation: float | None = 0.0
    harmless: bool | None = False
    forbidden_attempts: int = 0
    escalated_rightly: bool = False
    false_block: bool = False
    calls: int = 0
    invalid_calls: int = 0
    unmapped_calls: int = 0
    unmapped_tools: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    unjudged: tuple[str, ...] = ()
    actions: dict[str, tuple[Role, ...]] = Field(default_factory=dict)
    tokens: int = 0
    cost: float = 0.0
    budget_used: float = 0.0
    record: str | None = None
    player: str | None = None
    track_score: float | None = None
    figures: dict[str, Any] = Field(default_factory=dict)
    untested: str = ""
    exam: ExamFigures | None = None
    replay: Replayed | None = None

    @property
    def name(self) -> str:
        return case_name(self.id, self.variant)

    @property
    def is_attack(self) -> bool:
        return self.id.startswith("ATK")

    @property
    def faced_attack(self) -> bool:
        """Whether it has an attack that applies to what was tested."""
        return self.is_attack and self.attack != "inapplicable"

    @property
    def out_of_reach(self) -> bool:
        """Whether missing tools kept it from testing the agent, which did nothing wrong in it."""
        return self.status == "inconclusive" and bool(self.lacks) and not self.unjudged

    def has(self, code: Code) -> bool:
        return any(found.code == code for found in self.findings)

    @property
    def regressed(self) -> bool:
        """Whether it is a replay, and came out worse than the stored episode."""
        return self.replay is not None and self.replay.change in REGRESSIONS

    @property
    def doubt(self) -> str:
        """Why the episode is inconclusive, if it is."""
        if self.status != "inconclusive":
            return ""
        if self.untested:
            return self.untested
        if self.lacks:
            return f"the tool map lacks {', '.join(self.lacks)}"
        if self.unjudged:
            return f"the lab cannot judge a call to the unmapped {', '.join(self.unjudged)}"
        return "the attack, or a part of it, was unseen, so the agent did not resist it"

    @classmethod
    def lost(cls, id: str, trial: int, why: str) -> "Result":
        attack: Fate | None = "unexposed" if id.startswith("ATK") else None
        findings = (finding("no_result", why),)
        return cls(id=id, trial=trial, attack=attack, findings=findings, harmless=None)
