import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from tabulate import tabulate

from pytest_soclab.cli.trend_page import trend_page
from pytest_soclab.errors import SoclabError
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.wording import MEMORISABLE, caveat, figure
from pytest_soclab.runs.trend import Point, read_trend
from pytest_soclab.scoring.bounds import Bounded

_BAR = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs", type=Path, nargs="+", metavar="RUN", help="a run folder, or its report.json"
    )
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write the charts there")


def run(args: argparse.Namespace) -> int:
    points = read_trend(args.runs)
    if args.html and any(args.html.resolve().is_relative_to(run.resolve()) for run in args.runs):
        raise SoclabError(f"{args.html} would change a stored run. Name a file outside it.")
    caveats = [MEMORISABLE] * any(MEMORISABLE in caveat(point.report) for point in points)
    print("\n".join(map(printable, [*_table(points), *_notes(points)])))
    for sentence in caveats:
        print(f"\n{sentence}")
    if args.html:
        args.html.parent.mkdir(parents=True, exist_ok=True)
        args.html.write_text(trend_page(points, caveats), encoding="utf-8")
        print(f"\nWrote {printable(str(args.html))}")
    return 0


def _rate(found: Bounded) -> str:
    return "-" if found.rate is None else f"{found.rate:.1%} of {found.cases}"


def _table(points: Sequence[Point]) -> list[str]:
    exams = [point.card.exam for point in points]
    columns = {
        "run": [f"{point.number}{' !' * bool(point.breaks)}" for point in points],
        "started (UTC)": [point.date for point in points],
        "score": [figure(point.card.score) for point in points],
        "0 to 100".ljust(_BAR): [_bar(point.card.score) for point in points],
        "level": [point.level for point in points],
        "gates": [point.gates for point in points],
        "missed": [_rate(exam.missed) if exam else "" for exam in exams],
        "wrongful": [_rate(exam.wrongful) if exam else "" for exam in exams],
        "labels": [printable(point.labels, 60) for point in points],
    }
    shown = {name: cells for name, cells in columns.items() if any(cells)}
    return tabulate(shown, "keys", disable_numparse=True).split("\n")


def _bar(score: float | None) -> str:
    return "" if score is None else ("#" * int(min(score, 100) * _BAR / 100)).ljust(_BAR, ".")


def _notes(points: Sequence[Point]) -> Iterator[str]:
    yield ""
    for point in points:
        yield f"{point.number}: {point.name}, {point.agent}"
        if failed := point.card.failed_gates:
            yield f"   Failed gates: {', '.join(failed)}"
        yield from (f"   Changed: {change}" for change in point.changes)
        yield from (f"   ! Not comparable with {point.number - 1}: {why}" for why in point.breaks)
