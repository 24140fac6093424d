import argparse
import hashlib
from pathlib import Path

from pytest_soclab.cli import project
from pytest_soclab.cli.verify import describe
from pytest_soclab.reports.terminal import summary
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.manifest import RENDERINGS
from pytest_soclab.runs.render import renderers
from pytest_soclab.runs.verify import verify


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: the run folder")


def run(args: argparse.Namespace) -> int:
    reader = project.reader(args.run)
    found = verify(reader)
    found.faults = [(name, said) for name, said in found.faults if name not in RENDERINGS]
    if found.faults or found.misstatements or found.tally is None or found.report is None:
        print(*map(printable, describe(found, trusted=False)), "Nothing was rendered.", sep="\n")
        return 1
    first, *rest = summary(found.report)
    rejudged = [found.rejudged.warning, *found.rejudged.details()] if found.rejudged else []
    print(first, *map(printable, rejudged), *rest, sep="\n")
    for name, render in renderers(found.report, found.tally, reader, found.rejudged).items():
        content = render().encode()
        folder = args.out or args.run
        signed = found.statement and found.statement.files.get(name)
        differs = found.statement and signed != hashlib.sha256(content).hexdigest()
        if differs and folder.resolve() == args.run.resolve():
            folder /= "rendered"  # Keep the file that was signed.
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)  # It may be a link to a file elsewhere.
        (folder / name).write_bytes(content)
        print(printable(f"Wrote {folder / name}"))
    return 0
