from dataclasses import dataclass


@dataclass
class Meter:
    """The tokens that the episodes of this process have spent, and the most that they may."""

    cap: int | None = None
    spent: int = 0

    @property
    def exhausted(self) -> bool:
        return self.cap is not None and self.spent >= self.cap


CAP_REACHED = "the run's cap on tokens is reached. Raise it, and go on with --soclab-resume."
