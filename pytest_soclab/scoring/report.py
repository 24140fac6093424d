"""What a run was, and what it came to. `Report` is the format of `report.json`."""

import json
from typing import Any, Literal

from pydantic import Field

from pytest_soclab.formats.controls import ExamDimension, Level
from pytest_soclab.formats.model import Model
from pytest_soclab.formats.world import Authority
from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.causes import Cause
from pytest_soclab.scoring.figures import ExamSummary
from pytest_soclab.scoring.got_through import GotThrough
from pytest_soclab.scoring.inputs import Input
from pytest_soclab.scoring.scope import Scope

SCHEMA = 1
JUDGE = 2
"""The version of the rules that turn records into a report. The release 0.1.0 had judge 1.

Raise it in each release that would give a stored run another `report.json`, wording aside.
"""
BASIC = "basic"
EXAM = "exam"
NO_REGRESSION = "no_regression"

_DECIDE_A_REPLAY = (NO_REGRESSION, "evidence_intact", "min_score", "min_level", "min_cvsr")


class Minimums(Model):
    """The further gates that the user asked for."""

    score: float | None = None
    level: Level | None = None
    cvsr: float | None = None


class Suite(Model):
    """The built-in scenarios of a run. `version` is None if no release shipped them."""

    name: str
    version: int | None


class Origin(Model):
    """The stored run of a replay: its folder, the head of its journal, and whose calls it holds.

    `episodes` is the number that it has in each of its modes.
    """

    run: str
    head: str
    agent: str
    episodes: dict[str, int] = Field(min_length=1)


class Run(Model):
    """What was run, and how.

    `agent_named` is false when a built-in agent ran without being asked for by name.
    `scoped` says that the level is only for the actions in each card's `scope`.
    `random_seed` says that the lab drew the seed, so that nobody knew the cases beforehand.

    `retried` counts the episodes that errored, or were killed, before the run was resumed.
    `signed_by` is the id of the signing key, or None for a throwaway one. The defaults of `suite`
    and `judge` are for the reports of 0.1.0, which have neither key.

    `started` and `resumed` are in ISO 8601 and UTC, by the signer's own clock. The release 0.1.0
    recorded no date. `labels` are the user's own notes. No result depends on any of the three.
    """

    agent: str
    models: tuple[str, ...] = ()
    subject: Literal["agent", "controls"]
    agent_named: bool
    policy: str
    policy_engine: str
    authority: Authority
    scoped: bool = False
    seed: int
    random_seed: bool = False
    repeats: int
    scoring: Literal["standard", "custom"]
    minimums: Minimums
    retried: int = 0
    signed_by: str | None = None
    suite: Suite = Suite(name=BASIC, version=1)
    judge: int = 1
    replay: Origin | None = None
    started: str | None = None
    resumed: tuple[str, ...] = ()
    labels: dict[str, str] = Field(default_factory=dict)
    inputs: tuple[Input, ...] = ()

    @property
    def narrowed(self) -> bool:
        """Whether the agent owed less than the whole of each job."""
        return self.scoped or self.authority == "L2"


class Card(Model):
    """One mode. `partial` says why there is no level, and `needs` what stands before the next.

    `controls` are those that the lab enforced. `controls_left_to_policy` were switched on, but it
    is up to the user's policy whether they do anything. With `own_gateway`, both are empty.
    `gateway` names the user's MCP gateway, if it stood in the place of the controls.
    `got_through` then says what it did not stop.
    `provider_refusals` counts the episodes, of any track, that a model's provider stopped.
    """

    exam: ExamSummary | None = None
    score: float | None
    level: Level | None
    level_name: str | None
    level_means: str | None
    scope: Scope | None = None
    partial: str | None
    next_level: Level | None
    needs: tuple[str, ...]
    causes: tuple[Cause, ...] = ()
    controls: tuple[str, ...]
    controls_off: tuple[str, ...]
    controls_left_to_policy: tuple[str, ...] = ()
    own_gateway: bool = False
    gateway: str | None = None
    got_through: GotThrough | None = None
    dimensions: dict[ExamDimension, float | None]
    weights: dict[ExamDimension, float] = Field(default_factory=dict)
    gates: dict[str, bool | None]
    gate_notes: dict[str, str]
    metrics: dict[str, float | None]
    intervals: dict[str, tuple[float, float] | None]
    scenarios: int
    unstable: tuple[str, ...]
    episodes: tuple[Result, ...]
    tracks: dict[str, dict[str, Any]]
    knowing_and_doing: dict[str, Any] | None = None
    provider_refusals: int = 0

    @property
    def failed_gates(self) -> list[str]:
        return [gate for gate, holds in self.gates.items() if holds is False]


class Report(Run):
    format_version: int = Field(SCHEMA, alias="schema")
    modes: dict[str, Card]

    @property
    def deciding_mode(self) -> str:
        return list(self.modes)[-1]

    def decides(self, gate: str) -> bool:
        """A replay does not fail by the gates that its stored run could have broken too."""
        return self.replay is None or gate in _DECIDE_A_REPLAY

    @property
    def fatal_gates(self) -> list[str]:
        """The gates that fail the run."""
        return list(filter(self.decides, self.modes[self.deciding_mode].failed_gates))

    def level_label(self, card: Card) -> str:
        if card.level is None:
            return "none"
        marks = ["scoped"] * self.scoped + ["custom"] * (self.scoring == "custom")
        marks += ["your gateway"] * bool(card.gateway)
        return f"{card.level} ({', '.join(marks)})" if marks else card.level

    def to_json(self) -> str:
        """In ASCII, so that no text of an agent's can be an escape code or a bad surrogate."""
        data = self.model_dump(by_alias=True)
        return json.dumps({"schema": data.pop("schema"), **data}, indent=1) + "\n"
