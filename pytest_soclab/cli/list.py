import argparse
import json

from tabulate import tabulate

from pytest_soclab.cli import project
from pytest_soclab.reports.catalogue import catalogue, entry
from pytest_soclab.reports.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    project.add_path(parser)
    project.add_track(parser, "response")
    project.add_suite(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--markdown", action="store_true", help="print a catalogue in Markdown")


def _cell(value: object) -> str:
    return printable(", ".join(value) if isinstance(value, list) else str(value))


def run(args: argparse.Namespace) -> int:
    with project.open_lab(args) as lab:
        scenarios = project.scenarios(lab, args.path, args.track, args.suite)
    entries = [entry(scenario) for scenario in scenarios]
    if args.json:
        print(json.dumps(entries, indent=1))
    elif args.markdown:
        print(catalogue(scenarios), end="")
    else:
        columns = ["id", "world", "family", "difficulty", "title"]
        columns += ["variants"] if any("variants" in item for item in entries) else []
        rows = [[_cell(item.get(name, "")) for name in columns] for item in entries]
        print(tabulate(rows, columns, disable_numparse=True))
    return 0
