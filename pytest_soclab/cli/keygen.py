import argparse
from pathlib import Path

from pytest_soclab.reports.text import printable
from pytest_soclab.runs.keys import key_id, write_pair


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        default=Path(),
        metavar="PATH",
        help="the private key's file, or a folder for soclab.key; the public key gets .pub added",
    )


def run(args: argparse.Namespace) -> int:
    private = args.path / "soclab.key" if args.path.is_dir() else args.path
    public = private.with_name(f"{private.name}.pub")
    key = write_pair(private, public)
    print(printable(f"Private key: {private}  Keep it secret, and sign with --soclab-key."))
    print(printable(f"Public key:  {public}  Give it to whoever runs soclab verify --key."))
    print(f"Key id:      {key_id(key)}")
    return 0
