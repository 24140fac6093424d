"""The geometry of a spider chart, around the origin."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pytest_soclab.reports.scorecard import Entry

_RADIUS = 110
_FEWEST_AXES = 3


class Axis(NamedTuple):
    entry: Entry
    tip: tuple[float, float]
    mark: tuple[float, float]
    label: tuple[float, float]
    anchor: str


class Spider(NamedTuple):
    """`rings` and `shape` are the `points` of polygons."""

    axes: list[Axis]
    rings: list[str]
    shape: str


def spider(entries: Sequence[Entry]) -> Spider | None:
    """A track that tested nothing has no axis: a point at the centre would read as a zero."""
    scored = [(e, e.standing.score) for e in entries if e.standing.score is not None]
    if len(scored) < _FEWEST_AXES:
        return None

    def point(place: int, score: float) -> tuple[float, float]:
        angle, reach = math.tau * place / len(scored), _RADIUS * score / 100
        return round(reach * math.sin(angle), 1), round(-reach * math.cos(angle), 1)

    def polygon(scores: Sequence[float]) -> str:
        return " ".join("{},{}".format(*point(*each)) for each in enumerate(scores))

    axes = []
    for place, (entry, score) in enumerate(scored):
        x, y = point(place, 110)
        anchor = "middle" if abs(x) < 1 else "start" if x > 0 else "end"
        label = x, round(y * 1.1 - 3, 1)
        axes.append(Axis(entry, point(place, 100), point(place, score), label, anchor))
    rings = [polygon([score] * len(scored)) for score in (25, 50, 75, 100)]
    return Spider(axes, rings, polygon([score for _, score in scored]))
