import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from pytest_soclab.reports.text import printable
from pytest_soclab.reports.wording import caveat, fate
from pytest_soclab.runs.compare import Comparison, Pair, Row, compare
from pytest_soclab.runs.stored import read_run

_TRENDS = {"regressed": "REGRESSED", "fixed": "fixed", "changed": "changed", "same": ""}
_SCORECARD = ("track", "player", "difficulty", "gap")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="a run folder, or its report.json")
    parser.add_argument("new", type=Path, metavar="NEW", help="the run to compare with it")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    old, new = read_run(args.old), read_run(args.new)
    comparison = compare(old, new)
    if args.json:
        print(json.dumps({"schema": 1, **comparison.model_dump()}, indent=1))
    else:
        print("\n".join(map(printable, _lines(comparison))))
        for sentence in caveat(new.report) or caveat(old.report):
            print(f"\n{sentence}")
    return int(comparison.regressed)


def _lines(comparison: Comparison) -> Iterator[str]:
    deciding = comparison.modes[0]
    verdict = (
        f"{deciding.count('regressed')} regressed" if comparison.regressed else "No regression"
    )
    caveat = " The runs may not be comparable." if comparison.warnings else ""
    yield f"{verdict}, {deciding.count('fixed')} fixed.{caveat}"
    old, new = comparison.old_agent, comparison.new_agent
    yield f"Agent: {old}" if old == new else f"Agent: {old}, then {new}"
    yield from (f"Warning: {warning}" for warning in comparison.warnings)
    for pair in comparison.modes:
        yield from _tables(pair)


def _cell(value: str | float | None) -> str:
    return "no data" if value is None else printable(fate(str(value)))


def _label(row: Row) -> str:
    match row.kind:
        case "player":
            return "- played by"
        case "difficulty":
            return f"- difficulty {row.name.rpartition(' ')[2]}"
        case "exam":
            return row.name
        case "gap":
            return row.name or "gap"
    return printable(f"{row.kind} {row.name}")


def _tables(pair: Pair) -> Iterator[str]:
    title = ", then ".join(dict.fromkeys([pair.old_mode, pair.new_mode]))
    title = printable(title + ("" if pair.decides else " (does not decide)"))
    for heading, of_tracks in ((title, False), (f"scorecard, {title}", True)):
        rows = [
            [_label(row), _cell(row.old), _cell(row.new), _TRENDS[row.trend]]
            for row in pair.rows
            if (row.kind in _SCORECARD) == of_tracks
        ]
        if rows:
            yield ""
            yield from tabulate(rows, [heading, "old", "new", ""], disable_numparse=True).split(
                "\n"
            )
