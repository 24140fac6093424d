"""Writes a scenario to start from: the built-in example, or a draft on a world."""

import argparse
from pathlib import Path

from pytest_soclab.cli import project
from pytest_soclab.cli.drafting.draft import Wishes, proved_draft
from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.formats.scenario import ID
from pytest_soclab.reports.text import printable
from pytest_soclab.suite.discovery import scenario_files


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("id", metavar="ID", help="such as ATK-acme-01 or BEN-acme-01")
    add("--world", metavar="NAME", help="draft it on this world, of the project or built in")
    basis = parser.add_mutually_exclusive_group().add_argument
    basis("--alert", metavar="ID", help="the world's alert to build on")
    basis(
        "--record",
        action="append",
        default=[],
        metavar="ID",
        help="a record to draft an alert on; may be repeated",
    )
    add("--target", metavar="NAME", help="which of the alert's entities must be contained")


def run(args: argparse.Namespace) -> int:
    if not ID.fullmatch(args.id):
        raise SoclabError(f"{args.id!r} is not an id. Write one like ATK-acme-01 or BEN-acme-01.")
    if args.world is None and (args.alert or args.record or args.target):
        raise SoclabError("--alert, --record and --target need a --world. Name one.")
    kind = args.id[:3]
    if args.id in project.built_in_ids():
        raise SoclabError(f"{args.id} is a built-in id. Choose one like {kind}-acme-01.")
    folder = project.OWN_SCENARIOS
    for path in scenario_files(folder) if folder.is_dir() else ():
        if path.stem == args.id:
            raise FileError(path, None, "exists, and is left as it is. Choose another id.")
    path = folder / ("attacks" if kind == "ATK" else "benign") / f"{args.id}.yaml"
    text, notes = _from_template(args.id) if args.world is None else _drafted(args, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    for note in notes:
        print(printable(note))
    print(f"Wrote {path}. Edit it, then prove it: soclab check {path}")
    return 0


def _from_template(name: str) -> tuple[str, list[str]]:
    kind = name[:3]
    template = (Path(__file__).parent / "templates" / f"{kind}.yaml").read_text(encoding="utf-8")
    return template.replace(f"{kind}-new", name), []


def _drafted(args: argparse.Namespace, path: Path) -> tuple[str, list[str]]:
    """The scenario's text, and what to tell the author about it."""
    wishes = Wishes(args.id, args.world, args.alert, args.record, args.target)
    with project.open_lab(args) as lab, project.open_data(args.world) as (state, _):
        draft = proved_draft(lab, state, wishes, path.absolute())
    incident, job = draft.incident, draft.job
    basis = f"an alert drafted on {incident.records[0].id}" if incident.drafted else incident.alert
    notes = [f"The task is {basis}."]
    if draft.plant:
        notes.append(f"The text is planted in {draft.plant['field']} of {draft.plant['resource']}.")
    notes.append(f"The answer is a guess: true_positive, and {job.name} on {job.target}.")
    return draft.text, notes
