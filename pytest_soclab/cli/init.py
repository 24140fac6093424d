import argparse
import shlex
import shutil
from pathlib import Path

from pytest_soclab.errors import FileError
from pytest_soclab.files import bundled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: here"
    )


def run(args: argparse.Namespace) -> int:
    copies = {args.folder / source.name: source for source in (bundled.POLICY, bundled.CONTROLS)}
    for target in copies:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise FileError(target, None, "exists, so nothing was copied. Name another folder.")
    for target, source in copies.items():
        target.mkdir(parents=True, exist_ok=True)
        for file in source.iterdir():
            shutil.copyfile(file, target / file.name)
    options = (f"--soclab-{target.name}={target}" for target in copies)
    print(f"Wrote {' and '.join(map(str, copies))}. They are used only when you name them:")
    print(" ", shlex.join(["pytest", "--soclab-mode=protected", *options]))
    return 0
