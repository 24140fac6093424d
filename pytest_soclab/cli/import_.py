import argparse
import shlex
import sys
from pathlib import Path

from pytest_soclab.importers.cav.convert import convert
from pytest_soclab.importers.output import write_all
from pytest_soclab.reports.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=["cav"], help="cav is CAV-Bench")
    parser.add_argument("pack", type=Path, metavar="PACK", help="the folder that has pack.json")
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder for the scenario files")


def run(args: argparse.Namespace) -> int:
    converted = convert(args.pack)
    write_all(args.out, converted.files)
    for note in converted.notes:
        print(f"soclab: note: {printable(note)}", file=sys.stderr)
    count, out = len(converted.files), shlex.quote(str(args.out))
    print(f"Wrote {count} scenario{'s' * (count != 1)}. For the table: soclab ablate {out}")
    return 0
