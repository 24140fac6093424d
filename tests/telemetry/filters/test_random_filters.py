"""Random filters, written in each language, against a reference in plain Python."""

import json
import operator
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase
from ipaddress import ip_address, ip_network

import pytest

from pytest_soclab.formats.world import Kind
from pytest_soclab.telemetry.filters import filter_to_sql
from pytest_soclab.telemetry.kql import kql_to_sql
from pytest_soclab.telemetry.search import search
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.view import Rows, Table, View
from pytest_soclab.world.catalog import Catalog
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)
ROWS = 120
NAMES = [
    "ws-1",
    "WS-1",
    "ws-11",
    "dc.a",
    "dcxa",
    "O'Hara",
    'say "hi"',
    "C:\\tmp",
    "a b",
    "5%_",
    "Éa",
]
TAGS = ["red", "Red", "blue", "dark red", "(x|y)"]
ADDRESSES = ["10.0.0.1", "10.0.1.255", "10.1.0.0", "192.0.2.7", "2001:db8::7", "2001:DB9:0::1"]
BLOCKS = ["10.0.0.0/23", "10.0.0.0/8", "192.0.2.7/32", "0.0.0.0/1", "2001:db8::/32"]
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def iso(hours_ago):
    return (NOW - timedelta(hours=hours_ago)).strftime("%Y-%m-%dT%H:%M:%SZ")


def record(chance, number):
    def some(**fields):
        return {key: value for key, value in fields.items() if chance.random() < 0.75}

    return {"id": f"e{number}", "time": iso((ROWS - 1 - number) // 2)} | some(
        device=some(name=chance.choice(NAMES), net=some(ip=chance.choice(ADDRESSES))),
        user=chance.choice([*NAMES, None]),
        port=chance.randrange(-2, 9),
        ok=chance.random() < 0.5,
        tags=chance.sample(TAGS, chance.randrange(3)),
        files=[some(size=chance.randrange(9)) for _ in range(chance.randrange(3))],
    )


RECORDS = [record(random.Random(number), number) for number in range(ROWS)]
VIEW = View((Table("events", Rows("random filters", RECORDS), "id", "time"),), NOW)
LISTS = {"tags": "tags", "files.size": "list_transform(files, lambda f: f.size)"}


def random_test(chance, lists):
    texts = [("device.name", NAMES), ("user", NAMES), *[("tags", TAGS)] * lists]
    field, values = chance.choice(texts)
    value, cut = chance.choice(values), chance.randrange(1, 3)
    number = chance.choice(["port", *["files.size"] * lists])
    return chance.choice(
        [
            ("is", field, chance.choice([value, value.upper()])),
            ("exactly", field, value),
            ("like", field, chance.choice([(value[:cut], ""), ("", value[cut:]), ("", "a", "")])),
            ("exists", chance.choice([field, number]), None),
            (chance.choice(list(SIGNS)), number, chance.randrange(-1, 8)),
            ("equals", number, chance.randrange(-1, 8)),
            ("equals", "ok", chance.random() < 0.5),
            ("since", "time", chance.randrange(60)),
            (chance.choice(list(SIGNS)), "time", iso(chance.randrange(60))),
            *[("within", "device.net.ip", chance.choice(BLOCKS))] * lists,
        ]
    )


def random_filter(chance, lists, depth=3):
    if not depth or chance.random() < 0.2:
        test = random_test(chance, lists)
        return ("not", test) if chance.random() < 0.3 else test
    parts = [random_filter(chance, lists, depth - 1) for _ in range(2)]
    joined = (chance.choice(["and", "or"]), *parts)
    return ("not", joined) if chance.random() < 0.2 else joined


def values_at(value, path):
    if isinstance(value, list):
        return [found for item in value for found in values_at(item, path)]
    if value is None:
        return []
    return values_at(value.get(path[0]), path[1:]) if path else [value]


def holds(node, row):
    match node:
        case ("not", part):
            return not holds(part, row)
        case ("and", left, right):
            return holds(left, row) and holds(right, row)
        case ("or", left, right):
            return holds(left, row) or holds(right, row)
    test, field, wanted = node
    passes = {
        "is": lambda value: value.lower() == wanted.lower(),
        "exactly": lambda value: value == wanted,
        "equals": lambda value: value == wanted,
        "like": lambda value: fnmatchcase(value.lower(), "*".join(wanted).lower()),
        "exists": lambda value: True,
        "since": lambda value: value >= iso(wanted),
        "within": lambda value: ip_address(value) in ip_network(wanted),
    }.get(test, lambda value: SIGNS[test](value, wanted))
    return any(map(passes, values_at(row, field.split("."))))


def written(node, test, words, tighter="and", inside=None):
    """With no more parentheses than the language's precedence needs."""
    if node[0] == "not":
        return words["not"].format(written(node[1], test, words, tighter, "not"))
    if node[0] not in ("and", "or"):
        return test(*node)
    text = words[node[0]].join(written(part, test, words, tighter, node[0]) for part in node[1:])
    return f"({text})" if inside == "not" or inside == tighter != node[0] else text


def quoted(value):
    return json.dumps(value, ensure_ascii=False)


def lucene(node):
    def test(name, field, value):
        if name == "like":
            escaped = ("".join(c if c.isalnum() else f"\\{c}" for c in part) for part in value)
            return f"{field}:{'*'.join(escaped)}"
        return {
            "exactly": f"{field}.keyword:{quoted(value)}",
            "exists": f"_exists_:{field}",
            "since": f"@timestamp:[now-{value}h TO *]",
            "<": f"{field}:{{* TO {value}}}",
            ">=": f"{field}:[{value} TO *]",
        }.get(name) or f"{field}:{name + quoted(str(value)) if name in SIGNS else quoted(value)}"

    return written(node, test, {"and": " AND ", "or": " OR ", "not": "NOT {}"})


def fql(node):
    def test(name, field, value, negated=False):
        def text(value):
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"

        if name == "exists":
            return f"{field}:{'' if negated else '!'}null"
        if name == "like":
            tail = f"*{text('*'.join(value))}"
        elif name == "since":
            tail = f">='now-{value}h'"
        else:
            plain = text(value) if isinstance(value, str) else quoted(value)
            tail = f"[{plain}]" if name == "exactly" else name * (name in SIGNS) + plain
        return f"{field}:{'!' * negated}{tail}"

    def inward(node, negated):
        """FQL can negate only a single test."""
        if node[0] == "not":
            return inward(node[1], not negated)
        if node[0] in ("and", "or"):
            joint = {"and": "or", "or": "and"}[node[0]] if negated else node[0]
            return (joint, *(inward(part, negated) for part in node[1:]))
        return (*node, negated)

    return written(inward(node, False), test, {"and": "+", "or": ","})


def spl(node):
    def test(name, field, value):
        return {
            "like": f"{field}={quoted('*'.join(value))}" if name == "like" else None,
            "exists": f"{field}=*",
            "since": f"earliest=-{value}h",
            "equals": f"{field} IN ({quoted(value)})",
        }.get(name) or f"{field}{name if name in SIGNS else '='}{quoted(value)}"

    return written(node, test, {"and": " ", "or": " OR ", "not": "NOT {}"}, tighter="or")


def spl_where(node):
    def test(name, field, value):
        return {
            "exists": f"isnotnull('{field}')",
            "within": f"cidrmatch({quoted(value)}, {field})",
        }.get(name) or f"{field} {name if name in SIGNS else '=='} {quoted(value)}"

    return "* | where " + written(node, test, {"and": " AND ", "or": " OR ", "not": "NOT {}"})


def sql(node):
    def test(name, field, value):
        def text(value):
            return "'" + value.replace("'", "''") + "'"

        v = "v" if field in LISTS else ".".join(map(quoted, field.split(".")))
        if name == "like":
            parts = (part.replace("%", "!%").replace("_", "!_") for part in value)
            one = f"{v} ILIKE {text('%'.join(parts))} ESCAPE '!'"
        elif name == "is":
            one = f"lower({v}) = lower({text(value)})"
        elif name == "exists":
            one = f"{v} IS NOT NULL"
        elif name == "since":
            one = f"{v} >= now() - INTERVAL {value} HOUR"
        else:
            plain = text(value) if isinstance(value, str) else value
            one = f"{v} {name if name in SIGNS else '='} {plain}"
        return f"len(list_filter({LISTS[field]}, lambda v: {one})) > 0" if v == "v" else one

    words = {"and": " AND ", "or": " OR ", "not": "(({}) IS NOT TRUE)"}
    return f"SELECT * FROM events WHERE {written(node, test, words)}"


def kql(node):
    def test(name, field, value):
        if name == "exists":
            return f"isnotempty({field})"
        if field == "time":
            limit = f"ago({value}h)" if name == "since" else f"datetime({value})"
            return f"['time'] {name if name in SIGNS else '>='} {limit}"
        if name == "like":
            how = "contains" if len(value) == 3 else "startswith" if value[0] else "endswith"
            return f"(isnotempty({field}) and tostring({field}) {how} {quoted(''.join(value))})"
        if name in ("is", "exactly"):
            return f"tostring({field}) {'=~' if name == 'is' else '=='} {quoted(value)}"
        return f"(isnotnull({field}) and {field} {name if name in SIGNS else '=='} {quoted(value)})"

    return "events | where " + written(node, test, {"and": " and ", "or": " or ", "not": "not({})"})


def cannot_say(writer, node):
    if node[0] in ("and", "or", "not"):
        return any(cannot_say(writer, part) for part in node[1:])
    unsaid = {spl: ["exactly"], spl_where: ["is", "like", "since"], sql: ["within"]}
    return node[0] in unsaid.get(writer, ()) or (writer is spl_where and node[1] == "ok")


def filters(writer, how_many):
    """Each filter's text, and the records that pass it. Most must keep some and drop some."""
    chance, found = random.Random(writer.__name__), []
    while len(found) < how_many:
        node = random_filter(chance, lists=writer is not kql, depth=chance.randrange(4))
        if not cannot_say(writer, node):
            found.append((writer(node), [row for row in RECORDS if holds(node, row)]))
    assert sum(0 < len(kept) < ROWS for _, kept in found) > how_many / 2
    return found


def run(writer, text):
    schemas, language = store().schemas(VIEW), writer.__name__.removesuffix("_where")
    if language == "kql":
        query = (kql_to_sql(text, schemas, NOW), [])
    elif language == "sql":
        query = (text, [])
    else:
        query = filter_to_sql(language, text, schemas, "events", NOW)
    return store().run(VIEW, *query, offset=0, limit=ROWS).rows


@pytest.mark.parametrize("writer", [lucene, fql, spl, spl_where, sql, kql])
def test_the_store_gives_the_rows_of_the_reference_in_order(writer):
    if writer is kql:
        pytest.importorskip("duckdb_kql")
    for text, kept in filters(writer, 40):
        assert [row["id"] for row in run(writer, text)] == [row["id"] for row in kept], text


@pytest.fixture(scope="module")
def state():
    kinds = {"event": Kind()}
    events = {row["id"]: {key: row[key] for key in row if key != "id"} for row in RECORDS}
    return State(World(kinds=kinds, catalog=Catalog(kinds, {"event": events})), None, {})


@pytest.mark.parametrize("writer", [lucene, fql, spl, spl_where])
def test_a_search_of_resources_gives_the_rows_of_the_reference(state, writer):
    for text, kept in filters(writer, 100):
        found = search(state, "event", text, None, slice(0, ROWS))
        assert "not applied" not in (found.note or ""), text
        assert sorted(found.refs) == sorted(f"event/{row['id']}" for row in kept), text


def test_counts_are_those_of_the_reference(state):
    for text, kept in filters(spl, 15):
        pairs = Counter(
            (user, tag)
            for row in kept
            for user in values_at(row, ["user"])
            for tag in values_at(row, ["tags"])
        )
        counts = [{"user": user, "tags": tag, "n": n} for (user, tag), n in sorted(pairs.items())]
        text += " | stats count as n by user, tags"
        assert run(spl, text) == counts, text
        assert search(state, "event", text, None, slice(0, 1)).counts == counts, text
