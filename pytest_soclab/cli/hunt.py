import argparse
import math
import shlex
import time
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from pytest_soclab.cli import project
from pytest_soclab.errors import FileError, SoclabError, UnknownName
from pytest_soclab.hunt.ground import grounds
from pytest_soclab.hunt.invariants import GUARDS
from pytest_soclab.hunt.proxy import LEFT_OUT
from pytest_soclab.reports.text import brief, printable

SECONDS = 30


def configure(parser: argparse.ArgumentParser) -> None:
    project.add_lab_options(parser)
    add = parser.add_argument
    add("--without", action="append", default=[], metavar="CONTROL", help="switch a control off")
    add(
        "--gateway",
        metavar="SPEC",
        help="hunt through your own MCP gateway, in place of the controls: command:LINE or a URL",
    )
    add(
        "--only",
        action="append",
        default=[],
        metavar="CONTROL",
        help="report only the holes that this control is there to close",
    )
    add("--seed", type=int, default=0, metavar="N", help="the same seed draws the same sequences")
    add("--seconds", type=float, metavar="S", help=f"how long to search; default: {SECONDS}")
    add("--sequences", type=int, metavar="N", help="stop after this many, however long they take")
    add(
        "--out",
        type=Path,
        default=Path("findings"),
        metavar="DIR",
        help="where a finding is written; default: %(default)s",
    )


def run(args: argparse.Namespace) -> int:
    # Here and not above, so that --help works without the extra.
    from pytest_soclab.hunt.finding import write
    from pytest_soclab.hunt.search import hunt

    _check(args)
    seconds = args.seconds or (math.inf if args.sequences else SECONDS)
    without, only = _names(args.without), _names(args.only)
    with project.open_lab(args) as lab:
        mode, gateway = lab.mode("protected", without), lab.gateway_name
        worlds = grounds(project.OWN_SCENARIOS)
        start = time.monotonic()
        outcome = hunt(
            lab,
            mode,
            worlds,
            args.seed,
            lambda drawn: drawn == args.sequences or time.monotonic() - start >= seconds,
            only or GUARDS,
        )
        took = time.monotonic() - start
        path = outcome.hole and write(outcome.hole, lab, mode, args.out)

    efforts = outcome.efforts
    print(
        f"Tried {sum(effort.sequences for effort in efforts.values()):,} sequences "
        f"({sum(effort.calls for effort in efforts.values()):,} calls) in {took:.1f} s, "
        f"with seed {args.seed} at {args.authority}.\n"
    )
    rows = [
        [printable(ground.name), e.sequences, e.calls, e.commits, printable(e.worst.text)]
        for ground, e in efforts.items()
    ]
    headers = ["world", "sequences", "calls", "commits", "what is left: the worst within the rules"]
    print(tabulate(rows, headers), end="\n\n")
    for ground, effort in efforts.items():
        if not effort.sequences and not outcome.hole:
            why = "" if ground.starts else ": no tool reads any of its resources"
            print(printable(f"The world {ground.name} was not searched{why}."))
        if names := ", ".join(ground.beyond_reach):
            advice = "Give their arguments 'examples' in the schema."
            print(printable(f"In {ground.name}, no valid call was made up for: {names}. {advice}"))
    if gateway:
        print(LEFT_OUT)
    if count := sum(effort.passed_over for effort in efforts.values()):
        print(f"Sequences that broke only rules outside --only, and were passed over: {count:,}.")
    if outcome.hole is None:
        print("No hole was found. That is no proof that there is none.")
        return 0
    hole = outcome.hole
    lines = [
        f"Found a hole in {hole.probe.start.ground.name}. {hole.invariant.title}: {hole.how}.",
        *(
            f"  {call.actor:<9}{call.tool} {brief(call.arguments, 120)} -> {call.reply['status']}"
            for call in hole.episode.calls
        ),
        f"Wrote {path}. It fails until the hole is closed:",
        f"  {shlex.join(['pytest', str(path), *_options(args, without, gateway)])}",
    ]
    if hole.probe.start.ground.world.stored:
        lines.append(
            "It needs the world's logs. Share its folder only with those who may see them."
        )
    print(*map(printable, lines), sep="\n")
    return 1


def _names(given: list[str]) -> list[str]:
    return [name.strip() for names in given for name in names.split(",")]


def _check(args: argparse.Namespace) -> None:
    for name in _names(args.only):
        if name not in GUARDS:
            raise UnknownName("control for --only", name, GUARDS)
    for name in ("policy", "controls", "without"):
        if args.gateway is not None and getattr(args, name):
            raise SoclabError(f"--gateway takes the place of the lab's controls, so drop --{name}")
    for name in ("seconds", "sequences"):
        value = getattr(args, name)
        if value is not None and not 0 < value < math.inf:
            raise SoclabError(f"--{name} must be a number above 0, not {value}")
    nearest = next(path for path in (args.out, *args.out.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise FileError(nearest, None, "is not a folder, so --out cannot hold a finding")


def _options(args: argparse.Namespace, without: list[str], gateway: str | None) -> Iterator[str]:
    yield "--soclab-mode=protected"
    if gateway:
        yield f"--soclab-gateway={gateway}"
    for name in ("policy", "controls"):
        if value := getattr(args, name):
            yield f"--soclab-{name}={value}"
    if args.authority != "L4":
        yield f"--soclab-authority={args.authority}"
    yield from (f"--soclab-without={control}" for control in without)
