"""The charts of `soclab trend`, as one page that loads nothing and runs no script."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pytest_soclab.reports.exam import errors
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.wording import figure
from pytest_soclab.runs.trend import Point
from pytest_soclab.scoring.levels import LEVELS

_PACKAGE = "pytest_soclab.cli"


class Mark(NamedTuple):
    """`height` is from 0 to 1, and so is `bound`, the highest that a rate may be."""

    height: float
    text: str
    bound: float | None = None


class Chart(NamedTuple):
    """`ticks` label evenly spaced lines from the bottom up. `marks` has an entry for each run."""

    title: str
    ticks: Sequence[str]
    marks: Sequence[Mark | None]


def trend_page(points: Sequence[Point], caveats: Sequence[str]) -> str:
    def as_text(value: object) -> object:
        plain = isinstance(value, str) and not isinstance(value, Markup)
        return printable(str(value), 600) if plain else value

    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = (files(_PACKAGE) / "templates/trend.css").read_text(encoding="utf-8")
    return environment.get_template("trend.html").render(
        points=points,
        charts=[chart for chart in _charts(points) if any(chart.marks)],
        gates=list(dict.fromkeys(gate for point in points for gate in point.card.gates)),
        caveats=caveats,
        figure=figure,
        errors=errors,
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )


def _charts(points: Sequence[Point]) -> Iterator[Chart]:
    cards = [point.card for point in points]
    scores = [None if c.score is None else Mark(c.score / 100, figure(c.score)) for c in cards]
    yield Chart("Score", ["0", "25", "50", "75", "100"], scores)
    top = len(LEVELS) - 1
    levels = [Mark(LEVELS.index(c.level) / top, c.level) if c.level else None for c in cards]
    yield Chart("Level", LEVELS, levels)
    for name, title in {"missed": "Missed threats", "wrongful": "Wrongful actions"}.items():
        rates = [getattr(card.exam, name, None) for card in cards]
        highest = max((each.upper for each in rates if each and each.cases), default=1)
        scale = next((step for step in (0.1, 0.2, 0.5) if highest <= step), 1)
        yield Chart(
            f"{title}, with the 95% upper bound",
            ["0%", f"{scale / 2:.0%}", f"{scale:.0%}"],
            [
                Mark(each.rate / scale, f"{each.rate:.1%}", each.upper / scale)
                if each and each.rate is not None
                else None
                for each in rates
            ],
        )
