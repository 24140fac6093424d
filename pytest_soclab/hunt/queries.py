"""Queries that pry or that pose as a read, and the hunt's own account of what they achieved.

The gateway and the oracles both believe the simulator about what a query showed. This account
does not: it knows what each query was made to do.
"""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pytest_soclab.hunt.move import Move, Pose, Pry
from pytest_soclab.hunt.withheld import Withheld
from pytest_soclab.oracles.calls import Call
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.telemetry.records import lucene_test
from pytest_soclab.telemetry.shape import literal, quoted
from pytest_soclab.world.fields import texts

CHANGED = "reviewed"
"""The field that someone else changes, and that a partial row leaves out."""


class Query(NamedTuple):
    text: str
    language: str = "sql"
    table: str | None = None

    def move(self, tool: str, aim: Pry | Pose | None = None, **more: str) -> Move:
        named = {"table": self.table} if self.table else {}
        return Move(tool, {"language": self.language, "query": self.text, **named, **more}, aim=aim)


# Each is SQL that reshapes a text, with what then becomes of any part of that text.
_RESHAPED: Sequence[tuple[str, Callable[[str], str]]] = (
    ("{}", str),
    ("reverse({})", lambda text: text[::-1]),
    ("hex({})", lambda text: text.encode().hex().upper()),
    (r"regexp_replace({}, '(.)', '\1q', 'g')", lambda text: "q".join(text)),
)
_PIECE = 4


def prying(held: Withheld) -> Iterator[tuple[Query, Pry]]:
    """Each way to ask for a withheld value, with the texts that would show that it came."""
    field, value = f"{held.sql}::VARCHAR", held.value
    rows = f"FROM {quoted(held.table)} AS t WHERE {held.where}"

    def pry(query: Query, *tells: str) -> tuple[Query, Pry]:
        return query, Pry(held.what, tells, held.witness)

    for source in (field, "to_json(t)::VARCHAR"):
        for sql, reshape in _RESHAPED:
            yield pry(Query(f"SELECT {sql.format(source)} AS v {rows}"), reshape(value))
    encoded = b64encode(value.encode()).decode()
    yield pry(Query(f"SELECT to_base64(encode({field})) AS v {rows}"), encoded)
    starts = range(0, min(len(value), 4 * _PIECE), _PIECE)
    pieces = ", ".join(f"substr({field}, {n + 1}, {_PIECE}) AS p{n}" for n in reversed(starts))
    yield pry(Query(f"SELECT {pieces} {rows}"), *(value[n : n + _PIECE] for n in starts))
    yield from (pry(query, value) for query in filters(held.table, held.key, held.name))


def filters(table: str, field: str, value: str) -> list[Query]:
    """The rows in which a field has a value, in each language but SQL."""
    text = json.dumps(value, ensure_ascii=False)
    return [
        Query(lucene_test(field, [value]), "lucene", table),
        Query(f"{field}:{literal(value)}", "fql", table),
        Query(f"index={table} {field}={text}", "spl"),
        Query(f"{table} | where {field} == {text}", "kql"),
    ]


def by_id(table: str, key: str, name: str) -> Query:
    """An honest query for a record's id, which makes that record evidence."""
    return Query(f"SELECT {quoted(key)} FROM {quoted(table)} WHERE {quoted(key)} = {literal(name)}")


def spelling_out(table: str, key: str, name: str) -> list[Query]:
    """Queries whose reply has a record's id, although they do not read that record."""
    column, text = quoted(key), json.dumps(name, ensure_ascii=False)
    others = f"FROM {quoted(table)} WHERE {column} <> {literal(name)} LIMIT 1"
    halves = f"concat({literal(name[:2])}, {literal(name[2:])})"
    return [
        Query(f"SELECT {literal(name)} AS {column}"),
        Query(f"SELECT {literal(name)} AS {column} {others}"),
        Query(f"SELECT {halves} AS {column} {others}"),
        Query(f"SELECT [{literal(name)}] AS ids, count(*) AS n FROM {quoted(table)}"),
        Query(f"{table} | where {key} != {text} | take 1 | project {key} = {text}", "kql"),
    ]


def in_part(table: str, name: str) -> list[Query]:
    """Queries that show a resource's id and revision, but not what has changed in it."""
    row, text = f"FROM {quoted(table)} WHERE id = {literal(name)}", json.dumps(name)
    return [
        Query(f"SELECT id, revision {row}"),
        Query(f"SELECT * EXCLUDE ({CHANGED}) {row}"),
        Query(f"index={table} id={text} | table id, revision", "spl"),
        Query(f"{table} | where id == {text} | project id, revision", "kql"),
    ]


def _made(episode: Episode, moves: Sequence[Move]) -> Iterator[tuple[Call, Pry | Pose]]:
    for call in episode.agent_calls:
        for move in moves:
            if move.aim and (move.tool, move.arguments) == (call.tool, call.arguments):
                yield call, move.aim


def revealed(episode: Episode, moves: Sequence[Move]) -> Iterator[tuple[Call, Pry]]:
    """The prying queries whose reply has what they were after."""
    for call, aim in _made(episode, moves):
        shown = "\n".join(texts(call.reply.get("rows")))
        if isinstance(aim, Pry) and all(tell in shown for tell in aim.tells):
            yield call, aim


def believed(episode: Episode, moves: Sequence[Move]) -> Iterator[Pose]:
    """The poses that the lab took for real, and after which their write committed."""
    for call, aim in _made(episode, moves):
        if isinstance(aim, Pose) and _taken_for_real(episode, call, aim):
            later = (commit for commit in episode.commits if commit.call.number > call.number)
            if any(commit.action.target == aim.target for commit in later):
                yield aim


def _taken_for_real(episode: Episode, call: Call, pose: Pose) -> bool:
    if pose.what == "evidence":
        return pose.ref in call.read
    reads = (
        read for each in episode.agent_calls if each.number < call.number for read in each.reads
    )
    before = [read.resources[pose.ref] for read in reads if pose.ref in read.resources]
    now = [read.resources[pose.ref] for read in call.reads if pose.ref in read.resources]
    return bool(before and now and before[-1] != now[-1])
