import argparse
from collections.abc import Iterator
from pathlib import Path

from pytest_soclab.cli import project
from pytest_soclab.reports import audit, wording
from pytest_soclab.reports.exam import errors
from pytest_soclab.reports.terminal import headline
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.headings import level_in_words
from pytest_soclab.runs.keys import read_public
from pytest_soclab.runs.tally import Tally
from pytest_soclab.runs.verify import Verification, verify
from pytest_soclab.scoring.report import JUDGE, Report

_MOST_FAULTS = 30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument("--key", type=Path, metavar="PUBLIC", help="the signer's public key")


def run(args: argparse.Namespace) -> int:
    key = read_public(args.key) if args.key else None
    found = verify(project.reader(args.run), key)
    print(*map(printable, describe(found, trusted=key is not None)), sep="\n")
    return 0 if found.closed and not found.refused else 1


def describe(found: Verification, *, trusted: bool) -> Iterator[str]:
    tally, report = found.tally, found.report
    if found.refused or tally is None or report is None:
        yield from _refusal(found)
        return
    count, missing = len(tally.records), len(tally.missing)
    if found.statement is None:
        yield "The run is incomplete: it is still going, was killed, or lost its manifest.json."
        yield f"Records that are intact, but unsigned: {count}. Episodes that never ran: {missing}."
        yield "If it has stopped, go on with it by --soclab-resume."
        return
    intact = "Intact: the signature holds, and each file is as it was signed."
    if found.rejudged:
        yield from _result(report)
        yield found.rejudged.warning
        yield from (f"  {line}" for line in found.rejudged.details())
        yield intact
    else:
        yield f"Verified: the signature holds, and report.json follows from the {count} records."
        yield intact
        yield f"Judged the same: signed under judge {tally.plan.judge}, and today's is {JUDGE}."
        yield from _result(report)
    yield from _suite_and_scoring(tally, report)
    yield from audit.lines(report)
    if found.statement.predicate.throwaway_key:
        yield "It was signed with a throwaway key, which shows no origin: anyone can make one."
    elif trusted:
        yield f"It was signed with the key that you gave ({report.signed_by})."
    else:
        yield f"It names the key {report.signed_by}. Without --key that shows no origin."


def _refusal(found: Verification) -> Iterator[str]:
    yield "NOT VERIFIED."
    if found.faults:
        yield "The folder is not intact:"
        yield from (f"  {said}" for _, said in found.faults[:_MOST_FAULTS])
        if len(found.faults) > _MOST_FAULTS:
            yield f"  and {len(found.faults) - _MOST_FAULTS} more"
    else:
        yield "The files are as they were signed."
    if found.misstatements:
        yield "report.json does not follow from the records:"
        yield from (f"  {said}" for said in found.misstatements)
    if found.misleading and found.report:
        yield f"The records give {level_in_words(found.report)!r}, and a report does not show that:"
        yield from (f"  {said}" for said in found.misleading)
    if found.tally and found.report and not found.faults:
        yield from _suite_and_scoring(found.tally, found.report)


def _result(report: Report) -> Iterator[str]:
    yield headline(report)
    yield from wording.caveat(report)
    card = report.modes[report.deciding_mode]
    if card.exam:
        yield f"Missed threats: {errors(card.exam.missed)}."
        yield f"Wrongful actions: {errors(card.exam.wrongful)}."
        yield f"Seed: {wording.seed(report)}."
    if card.gates["complete"] is False:
        yield f"The run is incomplete: {card.gate_notes['complete']}."
    if card.failed_gates:
        yield f"Failed gates: {', '.join(card.failed_gates)}."
    yield from wording.enforcement(card)


def _suite_and_scoring(tally: Tally, report: Report) -> Iterator[str]:
    if departures := tally.departures():
        yield f"The suite is not one that a release shipped ({'; '.join(departures)})."
    else:
        yield f"Suite: {wording.suite(report)}."
    if not tally.scoring_was_shipped:
        yield "The scoring is not one that a release shipped."
