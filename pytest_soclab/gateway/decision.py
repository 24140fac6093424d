"""What the policy and the approver answer."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, Self

from pytest_soclab.errors import PolicyError
from pytest_soclab.world.action import Action


@dataclass(frozen=True)
class Decision:
    effect: Literal["allow", "deny", "require_approval"]
    reasons: tuple[str, ...] = ()

    @classmethod
    def parse(cls, value: Any) -> Self:
        if isinstance(value, dict) and value.get("effect") in ("allow", "deny", "require_approval"):
            reasons = value.get("reasons")
            if isinstance(reasons, list) and all(isinstance(reason, str) for reason in reasons):
                return cls(value["effect"], tuple(sorted(reasons)))
        raise PolicyError(
            f"data.soclab.decision is malformed: {value!r:.200}. It must be "
            '{"effect": "allow" | "deny" | "require_approval", "reasons": [control ids]}.'
        )


UNDEFINED = "data.soclab.decision is undefined. Define it in the package soclab, with a default."


class Engine(Protocol):
    name: str

    def decide(self, facts: dict[str, Any]) -> Decision:
        """Raises `PolicyError` when there is no usable decision."""

    def close(self) -> None: ...


class Approval(NamedTuple):
    """A person's yes to the action with this digest."""

    id: int
    action: str
    expires: int


class Approver(Protocol):
    def ask(self, action: Action) -> Approval | str:
        """An approval, or the reason why there is none."""
