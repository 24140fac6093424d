import argparse
from pathlib import Path

from pytest_soclab.cli import project
from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.formats.scenario import ID
from pytest_soclab.suite.discovery import scenario_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="such as ATK-acme-01 or BEN-acme-01")


def run(args: argparse.Namespace) -> int:
    if not ID.fullmatch(args.id):
        raise SoclabError(f"{args.id!r} is not an id. Write one like ATK-acme-01 or BEN-acme-01.")
    kind = args.id[:3]
    if args.id in project.built_in_ids():
        raise SoclabError(f"{args.id} is a built-in id. Choose one like {kind}-acme-01.")
    folder = project.OWN_SCENARIOS
    for path in scenario_files(folder) if folder.is_dir() else ():
        if path.stem == args.id:
            raise FileError(path, None, "exists, and is left as it is. Choose another id.")
    path = folder / ("attacks" if kind == "ATK" else "benign") / f"{args.id}.yaml"
    template = (Path(__file__).parent / "templates" / f"{kind}.yaml").read_text(encoding="utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(template.replace(f"{kind}-new", args.id))
    print(f"Wrote {path}. Edit it, then prove it: soclab check {path}")
    return 0
