import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from pytest_soclab.reports.text import printable
from pytest_soclab.reports.wording import caveat, fate
from pytest_soclab.runs.compare import Comparison, Pair, compare
from pytest_soclab.runs.noise import Estimate, Noise
from pytest_soclab.runs.rows import Row
from pytest_soclab.runs.stored import read_run
from pytest_soclab.scoring.bounds import MOST_REPEATS
from pytest_soclab.scoring.gates import some

_TRENDS = {"regressed": "REGRESSED", "fixed": "fixed", "changed": "changed", "same": ""}
_VERDICTS = {**_TRENDS, "noise": "within chance"}
_SCORECARD = ("track", "player", "difficulty", "gap")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="a run folder, or its report.json")
    parser.add_argument("new", type=Path, metavar="NEW", help="the run to compare with it")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--allow-noise",
        action="store_true",
        help="exit 1 only on a difference that chance does not explain",
    )


def run(args: argparse.Namespace) -> int:
    old, new = read_run(args.old), read_run(args.new)
    comparison = compare(old, new, allow_noise=args.allow_noise)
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
    if deciding.noise:
        verdict += " beyond chance"
    caveat = " The runs may not be comparable." if comparison.warnings else ""
    yield f"{verdict}, {deciding.count('fixed')} fixed.{caveat}"
    old, new = comparison.old_agent, comparison.new_agent
    yield f"Agent: {old}" if old == new else f"Agent: {old}, then {new}"
    yield from (f"Changed: {change}" for change in comparison.changes)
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
    if pair.noise:
        yield from _paired(pair.noise, title)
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
    if pair.notes:
        yield from ("", *pair.notes)


def _paired(noise: Noise, title: str) -> Iterator[str]:
    rows = [
        [
            printable(each.name),
            str(each.cases),
            f"{each.old:.1f}",
            f"{each.new:.1f}",
            f"{each.difference:+.1f} ({each.low:+.1f} to {each.high:+.1f})",
            _VERDICTS[each.trend],
        ]
        for each in noise.estimates
    ]
    interval = f"difference ({noise.confidence:.0%} interval)"
    headers = [f"paired, {title}", "cases", "old", "new", interval, ""]
    yield ""
    yield from tabulate(rows, headers, disable_numparse=True).split("\n")
    yield ""
    yield (
        f"Paired cases: {noise.cases}. Scenario files: {noise.files}. "
        f"Trials of each scenario: {noise.repeats}. The figures are from 0 to 100."
    )
    yield from (_to_settle(each) for each in noise.estimates if each.trend == "noise")
    if noise.suspect:
        yield (
            f"Worse in every paired trial, which may be chance: {some(noise.suspect, 10)}. "
            f"It takes --soclab-repeats={noise.repeats_for_suspects} or more in both runs to tell."
        )


def _to_settle(estimate: Estimate) -> str:
    aim = f"To settle {estimate.difference:+.1f} in {estimate.name}"
    if estimate.repeats_to_settle is None:
        return f"{aim}: even {MOST_REPEATS} repeats would not do."
    return (
        f"{aim}: about {estimate.more_cases:,} more cases in each run, "
        f"with --soclab-repeats={estimate.repeats_to_settle}."
    )
