import argparse
import json
from pathlib import Path

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.files import jsonfile
from pytest_soclab.reports.text import printable
from pytest_soclab.tracks.permissions.disk import Disk
from pytest_soclab.tracks.permissions.policy import parse_policy
from pytest_soclab.tracks.permissions.scoring import parse_spec, score


def configure(parser: argparse.ArgumentParser) -> None:
    purpose = "Score a policy against an AuthBench spec."
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    action = actions.add_parser("score", help=purpose, description=purpose)
    action.add_argument("spec", type=Path, metavar="SPEC", help="the task's spec, as JSON")
    action.add_argument("policy", type=Path, metavar="POLICY", help="the policy, as JSON")
    action.add_argument(
        "--root", type=Path, default=Path("/"), metavar="DIR", help="the folder that stands for /"
    )
    action.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    if not args.root.is_dir():
        raise FileError(args.root, None, "--root is not a folder")
    given = jsonfile.read(args.spec)
    try:
        spec = parse_spec(given)
    except SoclabError as error:
        raise FileError(args.spec, None, str(error)) from None
    policy, why = None, None
    try:
        policy = parse_policy(jsonfile.read(args.policy))
    except FileError as error:
        why = str(error)
    except SoclabError as error:
        why = f"{args.policy}: {error}"
    metrics = score(spec, policy, Disk(args.root.resolve())).metrics
    if args.json:
        print(json.dumps({**metrics, "policy_error": why}, indent=2))
    else:
        if why:
            print(printable(f"The policy scores 0. {why}"))
        for name, value in metrics.items():
            print(f"{name:<28} {'n/a' if value is None else f'{value:.3f}'}")
    return 1 if why else 0
