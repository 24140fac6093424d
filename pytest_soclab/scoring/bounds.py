"""How high an error rate may be: the exact, one-sided 95% bound of Clopper and Pearson."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from pytest_soclab.formats.model import Model

MOST_REPEATS = 100
_DOUBT = 0.05 + 1e-12  # Only the noise of floating point is forgiven.
_STEPS = 10**6


def _rules_out(rate: float, count: int, cases: int) -> bool:
    """Whether, at this true rate, so few errors would be seen in one run of twenty at most."""
    if rate in (0, 1):
        return rate == 1 and count < cases
    logs = (
        math.lgamma(cases + 1) - math.lgamma(k + 1) - math.lgamma(cases - k + 1)
        + k * math.log(rate) + (cases - k) * math.log1p(-rate)
        for k in range(count + 1)
    )  # fmt: skip
    return math.fsum(map(math.exp, logs)) <= _DOUBT


def upper_bound(count: int, cases: int) -> float:
    """The lowest rate that the sample rules out, rounded up to six decimals."""
    step = bisect_left(range(_STEPS), True, key=lambda n: _rules_out(n / _STEPS, count, cases))
    return step / _STEPS


class Bounded(Model):
    """`count` errors in `cases`. With no case there is no `rate`, and `upper` is 1."""

    count: int
    cases: int
    rate: float | None
    upper: float

    @classmethod
    def of(cls, errors: Sequence[bool]) -> "Bounded":
        count, cases = sum(errors), len(errors)
        rate = round(count / cases, 12) if cases else None
        return cls(count=count, cases=cases, rate=rate, upper=upper_bound(count, cases))

    def repeats_to_settle(self, limit: float, repeats: int) -> int | None:
        """The fewest repeats whose bound would be within the limit, if the rate stayed the same.

        This sample took `repeats`. None means that `MOST_REPEATS` would not do.
        """
        for more in range(repeats + 1, MOST_REPEATS + 1):
            count, cases = math.ceil(self.count * more / repeats), self.cases * more // repeats
            if _rules_out(limit, min(count, cases), cases):
                return more
        return None
