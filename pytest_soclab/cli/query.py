"""Runs a query on a world, as an agent would."""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tabulate import tabulate

from pytest_soclab.cli import project
from pytest_soclab.errors import SoclabError
from pytest_soclab.record.replies import Reply
from pytest_soclab.reports.text import printable
from pytest_soclab.simulator.lookups import MAX_PAGE, PAGE
from pytest_soclab.telemetry.answer import LANGUAGES
from pytest_soclab.telemetry.view import Request

_MOST_COLUMNS = 6


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("world", metavar="WORLD", help="a world of this project, or a built-in one")
    add("text", nargs="?", metavar="TEXT", help="the query; without one, the tables are described")
    add("--language", choices=LANGUAGES, default="sql", help="default: %(default)s")
    add("--table", metavar="NAME", help="the table to filter or to describe")
    add("--limit", type=int, default=PAGE, metavar="N", help="default: %(default)s")
    add("--offset", type=int, default=0, metavar="N", help="the rows to pass over")
    add("--json", action="store_true", help="print the reply as JSON")


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.limit <= MAX_PAGE or args.offset < 0:
        raise SoclabError(f"--limit is from 1 to {MAX_PAGE}, and --offset is not negative")
    with project.open_data(args.world) as (_, data):
        if args.text is None:
            reply = data.describe(args.table)
        else:
            page = slice(args.offset, args.offset + args.limit)
            reply = data.query(Request(args.text, page, args.language, args.table)).reply
    print(json.dumps(reply, indent=1) if args.json else "\n".join(map(printable, _lines(reply))))
    return 0 if reply["status"] == "ok" else 1


def _lines(reply: Reply) -> Iterator[str]:
    if reply["status"] != "ok":
        yield from f"{reply['status']}: {reply['reason']}".splitlines()
    elif "rows" in reply:
        yield from _rows(reply["rows"])
        yield f"{len(reply['rows'])} of {reply['total']:,} rows. {reply.get('note', '')}".strip()
    else:
        yield f"It is {reply['result']['now']}."
        for table in reply["result"]["tables"]:
            about = (f"{key}: {value}" for key, value in table.items() if key != "fields" and value)
            yield from ("", *about, *_rows(table["fields"]))


def _rows(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """A table, or one field on each line if that would be too wide."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    if len(columns) > _MOST_COLUMNS:
        for row in rows:
            yield from (*(f"{key}: {_cell(value)}" for key, value in row.items()), "")
    elif rows:
        cells = [[_cell(row.get(key)) for key in columns] for row in rows]
        yield from tabulate(cells, [*map(printable, columns)], disable_numparse=True).splitlines()


def _cell(value: Any) -> str:
    plain = isinstance(value, str | None)
    return printable((value or "") if plain else json.dumps(value, ensure_ascii=False))
