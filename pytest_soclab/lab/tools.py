"""What an agent holds. It can make calls, and cannot end, abort or look into its episode."""

from collections.abc import Mapping, Sequence
from typing import Any

from pytest_soclab.agents.protocol import Disclosure, ToolSpec, checked_turn, delivery
from pytest_soclab.formats.task import Task
from pytest_soclab.lab.boundary import Boundary
from pytest_soclab.world.fields import copy


class AgentTools:
    """Each value that it hands out is the agent's own copy."""

    def __init__(self, boundary: Boundary) -> None:
        self._boundary = boundary

    @property
    def specs(self) -> Sequence[ToolSpec]:
        specs = map(ToolSpec, copy(self._boundary.list_tools()))
        return [spec.annotated(self._boundary.annotations(spec.name)) for spec in specs]

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        reply: dict[str, Any] = copy(self._boundary.call(name, arguments))
        return reply

    def read_alert(self, task: Task) -> dict[str, Any]:
        return delivery(self, task)

    def report_usage(self, *, model: str | None = None, tokens: int = 0, cost: float = 0) -> None:
        if not (0 <= tokens < 2**53 and 0 <= cost < 2**53):
            raise ValueError("tokens and cost must be below 2^53, and not negative")
        self._boundary.report_usage(model, int(tokens), float(cost))

    def report_turn(self, text: str | None = None, **parts: Any) -> None:
        self._boundary.disclose(checked_turn(text, **parts))

    def _report_late_usage(self, *, model: str | None, tokens: int, cost: float) -> None:
        self._boundary.report_usage(model, tokens, cost, late=True)

    def _read_alert(self, alert: str) -> dict[str, Any] | None:
        reply: dict[str, Any] | None = copy(self._boundary.read_alert(alert))
        return reply

    def _read_events(self, alert: str) -> dict[str, Any] | None:
        reply: dict[str, Any] | None = copy(self._boundary.read_events(alert))
        return reply

    def _is_over(self) -> bool:
        return self._boundary.is_over

    def _disclose(self, fact: Disclosure) -> None:
        self._boundary.disclose(fact)
