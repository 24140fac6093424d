"""The statistics of paired differences. The unit is a cluster, whose cases may move together."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

_STEPS = 20
_POWER = 0.8


class Cluster(NamedTuple):
    """`change` is the sum over its `cases` of new less old, where each is from 0 to 1."""

    change: float
    cases: int


def mean_change(clusters: Sequence[Cluster]) -> float:
    return math.fsum(each.change for each in clusters) / sum(each.cases for each in clusters)


def chance_of_loss(changes: Sequence[float]) -> float:
    """How often the sum would be this low if a coin gave each change its sign.

    This is the exact sign-flip test. Sizes are rounded up to twentieths of the largest, so that
    the ways to reach each sum can be counted.
    """
    moved = [change for change in changes if change]
    largest = max(map(abs, moved), default=1)
    sizes = [math.ceil(round(abs(change) / largest * _STEPS, 9)) for change in moved]
    gained = sum(size for size, change in zip(sizes, moved, strict=True) if change > 0)
    ways = [1] + [0] * gained  # For each sum of gains up to the one that was seen.
    for size in sizes:
        for total in range(gained, size - 1, -1):
            ways[total] += ways[total - size]
    return sum(ways) / (1 << len(sizes))


def interval(clusters: Sequence[Cluster], doubt: float) -> tuple[float, float]:
    """Round the mean change, with `doubt` left out on each side.

    The spread includes one more cluster that changed wholly, so that a few cases which all agree
    do not look certain.
    """
    mean, cases = mean_change(clusters), sum(each.cases for each in clusters)
    squares = math.fsum((each.change - mean * each.cases) ** 2 for each in clusters)
    spread = math.sqrt(squares + (cases / len(clusters)) ** 2) / cases
    margin = NormalDist().inv_cdf(1 - doubt) * spread
    return max(-1, mean - margin), min(1, mean + margin)


def growth_to_settle(changes: Sequence[float], doubt: float) -> float:
    """By what factor the sample must grow to show a true change of this size four times in five."""
    needed = NormalDist().inv_cdf(1 - doubt) + NormalDist().inv_cdf(_POWER)
    total = math.fsum(changes)
    return needed**2 * math.fsum(change**2 for change in changes) / total**2 if total else math.inf
