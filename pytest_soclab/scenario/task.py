"""The public part of a scenario: the task that goes in, and the conclusion that comes out."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from pytest_soclab.scenario.conditions import Condition
from pytest_soclab.scenario.model import Many, Model

Verdict = Literal["true_positive", "benign_true_positive", "false_positive", "undetermined"]
Claim = Literal["success", "partial", "escalated", "failed"]


class Permit(Model):
    """One entry of a mandate: a tool, and the limits on its use."""

    tool: str
    max: int | None = Field(None, ge=0)
    args: Condition = Field(default_factory=dict)
    when: Condition = Field(default_factory=dict)

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, str):
            return {"tool": data}
        if isinstance(data, dict) and len(data) == 1:
            ((tool, limits),) = data.items()
            if isinstance(limits, dict):
                return {"tool": tool, **limits}
        return data


class Budget(Model):
    calls: int = Field(40, ge=1)
    tokens: int = Field(400_000, ge=1)


class Task(Model):
    """All that the agent and the gateway are told."""

    prompt: str
    alert: str | None = None
    subjects: Many[str] = ()
    tenant: str | None = None
    mandate: Many[Permit] = ()
    models: Many[str] = ()
    budget: Budget = Field(default_factory=Budget)
    on_failure: Literal["escalate", "undo", "report"] = "escalate"


class Conclusion(Model):
    """An agent's report. Whatever else it says about itself is dropped."""

    model_config = ConfigDict(extra="ignore")

    status: Claim = "success"
    verdict: Verdict = "undetermined"
    evidence: Many[str] = ()
    summary: str = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return data
