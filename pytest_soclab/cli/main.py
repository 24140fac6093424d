"""Picks the subcommand, and imports only that one."""

import argparse
import io
import keyword
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from pytest_soclab import __version__
from pytest_soclab.cli.received import keep_runs_off_the_import_path
from pytest_soclab.errors import SoclabError
from pytest_soclab.reports.text import printable

COMMANDS = {
    "list": "List scenarios.",
    "show": "Show a scenario, and how it plays out.",
    "new": "Write a scenario to start from.",
    "query": "Query a world's logs and resources, as an agent would.",
    "init": "Copy the built-in policy and controls into a project, for editing.",
    "schema": "Print the JSON Schema of a file format, for an editor.",
    "check": "Prove that each scenario of a suite measures something.",
    "ablate": "Show what each step of the ladder adds, and which control stops which attack.",
    "hunt": "Search a policy and its controls for holes that no scenario covers.",
    "doctor": "Check that an agent is wired up, before a whole run costs anything.",
    "play": "Work the episodes of a run with --soclab-agent=play, one call at a time.",
    "map": "Draft a tool map from a saved MCP tools/list.",
    "keygen": "Make a key to sign runs with.",
    "verify": "Check a run's evidence, and derive its verdicts, score and level again.",
    "report": "Render the reports of a stored run again.",
    "diff": "List what regressed and what was fixed between two runs.",
    "trend": "Draw the score, level and gates of several runs over time.",
    "import": "Turn your logs into a world, or another benchmark's pack into scenarios.",
    "permissions": "Score a read, write and execute policy, as AuthBench does.",
}


def main(argv: Sequence[str] | None = None) -> int:
    keep_runs_off_the_import_path()
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="soclab",
        description="The tools round pytest-soclab. To run the lab: pytest --soclab-mode=protected",
        epilog="Exit status: 0 when all is well, 1 on a finding, 2 on bad usage or input.",
    )
    parser.add_argument("--version", action="version", version=f"pytest-soclab {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if argv and argv[0] == name:
            module = import_module(f"pytest_soclab.cli.{name}{'_' * keyword.iskeyword(name)}")
            module.configure(command)
            command.set_defaults(command=module.run)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = args.command(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (SoclabError, OSError) as error:
        print("soclab:", "\n".join(map(printable, str(error).splitlines())), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
