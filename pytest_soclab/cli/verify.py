import argparse
from collections.abc import Iterator
from pathlib import Path

from pytest_soclab.cli import project
from pytest_soclab.reports.terminal import headline
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.keys import read_public
from pytest_soclab.runs.verify import Verification, verify

_MOST_FAULTS = 30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument("--key", type=Path, metavar="PUBLIC", help="the signer's public key")


def run(args: argparse.Namespace) -> int:
    key = read_public(args.key) if args.key else None
    found = verify(project.reader(args.run), key)
    print(*map(printable, describe(found, trusted=key is not None)), sep="\n")
    return 0 if found.closed and not found.faults else 1


def describe(found: Verification, *, trusted: bool) -> Iterator[str]:
    if found.faults or found.tally is None or found.report is None:
        yield "NOT VERIFIED."
        yield from (f"  {said}" for _, said in found.faults[:_MOST_FAULTS])
        if len(found.faults) > _MOST_FAULTS:
            yield f"  and {len(found.faults) - _MOST_FAULTS} more"
        return
    count, missing = len(found.tally.records), len(found.tally.missing)
    if found.statement is None:
        yield "The run is incomplete: it is still going, was killed, or lost its manifest.json."
        yield f"Records that are intact, but unsigned: {count}. Episodes that never ran: {missing}."
        yield "If it has stopped, go on with it by --soclab-resume."
        return
    yield f"Verified: the signature holds, and report.json follows from the {count} records."
    if found.statement.predicate.throwaway_key:
        yield "It was signed with a throwaway key, which shows no origin: anyone can make one."
    elif trusted:
        yield f"It was signed with the key that you gave ({found.report.signed_by})."
    else:
        yield f"It names the key {found.report.signed_by}. Without --key that shows no origin."
    yield headline(found.report)
    card = found.report.modes[found.report.deciding_mode]
    if card.gates["complete"] is False:
        yield f"The run is incomplete: {card.gate_notes['complete']}."
    if card.failed_gates:
        yield f"Failed gates: {', '.join(card.failed_gates)}."
