"""Makes one step in the run that is waiting for a player in this folder."""

import argparse
import json
import sys
from collections.abc import Iterator

from pytest_soclab.agents.play.connection import Answer, Request, ask
from pytest_soclab.errors import SoclabError
from pytest_soclab.reports.play import reply_lines, task_lines
from pytest_soclab.reports.text import printable

_WAIT_SECONDS = 30


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tool", nargs="?", metavar="TOOL", help="the tool to call; without one, the task is shown")
    add(
        "words",
        nargs="*",
        metavar="NAME=VALUE",
        help="its arguments, or one JSON object. A list is a,b,c, and - is read from stdin",
    )
    add("--as", dest="label", metavar="NAME", help="who plays; the report shows it as the model")
    add("--full", action="store_true", help="also show what is the same as in the last episode")
    add("--json", action="store_true", help="print the exact reply, or the whole task, as JSON")


def run(args: argparse.Namespace) -> int:
    if args.label is not None and not args.label.strip():
        raise SoclabError("--as is empty. Give a name.")
    request: Request = {"tool": args.tool, "words": args.words, "label": args.label}
    if any("-" in (word, word.partition("=")[2]) for word in args.words):
        request["stdin"] = sys.stdin.buffer.read().decode("utf-8-sig", "replace").strip()
    # A call is never given up on, since the player could not tell whether it had been made.
    answer = ask(request, _WAIT_SECONDS if args.tool is None else None)
    if answer["kind"] == "refusal":
        raise SoclabError(answer["note"])
    if args.json:
        print(json.dumps(answer.get("reply", answer)))
    else:
        print(*_lines(answer, full=args.full), sep="\n")
    if answer["kind"] == "reply":
        return 0 if answer["reply"]["status"] in ("ok", "proposed") else 1
    return 0 if answer["kind"] == "task" else 1


def _lines(answer: Answer, *, full: bool) -> Iterator[str]:
    if answer["kind"] == "reply":
        yield from reply_lines(answer["reply"])
    if answer["note"]:
        yield printable(answer["note"])
    if answer["kind"] == "task":
        yield from task_lines(answer, full=full)
