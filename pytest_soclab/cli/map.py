import argparse
import os
import shlex
import sys
from pathlib import Path

from pytest_soclab.errors import FileError
from pytest_soclab.toolmap import vendors
from pytest_soclab.toolmap.draft import draft
from pytest_soclab.toolmap.format import FINISH
from pytest_soclab.toolmap.listing import read_listing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("listing", type=Path, metavar="TOOLS_JSON", help="a saved MCP tools/list")
    parser.add_argument("-o", "--out", type=Path, metavar="FILE", help="write the draft here")


def run(args: argparse.Namespace) -> int:
    listed = read_listing(args.listing)
    if set(listed) == {FINISH}:
        raise FileError(args.listing, None, "has only 'finish', which needs no map")
    if name := vendors.recognised(listed):
        saved = shlex.quote(str(args.listing))
        print(
            f"These are the tools of the built-in map {name}, so you need no draft. Pass:\n"
            f"  --soclab-tools={name} --soclab-tools={saved} --soclab-tools=desk",
            file=sys.stderr,
        )
    if args.out is None:
        print(draft(listed, args.listing.as_posix()), end="")
        return 0
    relative = os.path.relpath(args.listing.resolve(), args.out.resolve().parent)
    text = draft(listed, Path(relative).as_posix())
    try:
        with args.out.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise FileError(args.out, None, "exists, and was left alone. Name another file.") from None
    print(f"Wrote a draft. Check each GUESS, then pass --soclab-tools={shlex.quote(str(args.out))}")
    return 0
