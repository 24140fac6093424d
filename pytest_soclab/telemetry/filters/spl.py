"""Splunk's searches, and the few commands after them that filter, count, sort and cut.

In a search OR binds more tightly than AND. In `where` it is the other way round.
"""

import re
from datetime import datetime

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.patterns import STAR, pattern, spelt
from pytest_soclab.telemetry.filters.scanner import Scanner
from pytest_soclab.telemetry.filters.times import spl_time
from pytest_soclab.telemetry.schema import QueryError

_ADVICE = 'An SPL search looks like name="some text" size>3 NOT kind IN (a, b) | stats count by x.'
_WHERE_ADVICE = (
    'In where, compare a field with a number or with "text" in double quotes, or use IN, like, '
    "isnull, isnotnull or cidrmatch. For anything else, write SQL."
)
_STRING = r'"((?:[^"\\]|\\.)*)"'
_FIELD = r"""(?:"[^"]+"|'[^']+'|[\w@][\w.@{}:-]*)"""
_CHARACTER = re.compile(r'\\[\\"*|]|.', re.DOTALL)
_COMMAND = re.compile(r'(?:"(?:[^"\\]|\\.)*"|\\.|[^|])*', re.DOTALL)
_LIKE = {"%": tree.Wild.ANY, "_": tree.Wild.ONE}
_END = r"\Z"
_TIME_MODIFIERS = {"earliest": ">=", "latest": "<"}


def parse(text: str, now: datetime | None) -> tree.Query:
    first, *rest = _commands(text)
    if rest and not first:
        first, *rest = rest
        if not re.match(r"search\b", first):
            raise QueryError(f"A query cannot start with | {first[:40]}. {_ADVICE}")
    found = _search(Scanner(re.sub(r"^search(\s+|$)", "", first), _ADVICE), now)
    commands: list[tuple[str, tree.Step]] = []
    for command in rest:
        try:
            commands.append((command, _step(command, now)))
        except QueryError as error:
            commands.append((command, tree.Refused(str(error))))
    return tree.Query(found, tuple(commands))


def _commands(text: str) -> list[str]:
    commands, at = [], 0
    while at <= len(text) and (found := _COMMAND.match(text, at)):
        commands.append(found[0].strip())
        at = found.end() + 1
    return commands


def _name(written: str) -> str:
    """Splunk marks a list with `{}`, which is no part of the name here."""
    return written.strip("\"'").replace("{}", "")


def _field(scanner: Scanner) -> str:
    return _name(scanner.need(_FIELD, "a field")[0])


def _fields(scanner: Scanner) -> tuple[str, ...]:
    return tuple(dict.fromkeys(scanner.several(lambda: _field(scanner), r",|(?=.)")))


def _step(command: str, now: datetime | None) -> tree.Step:
    name = re.split(r"\W", command, maxsplit=1)[0]
    rest = command[len(name) :]
    step: tree.Step
    match name.lower():
        case "search":
            return _search(Scanner(rest, _ADVICE), now)
        case "where":
            scanner = Scanner(rest, _WHERE_ADVICE)
            step = _condition(scanner)
        case "stats":
            scanner = Scanner(rest, "Of stats there is only count [as NAME] [by FIELD]. Write SQL.")
            scanner.need(r"(?i)count(\(\))?(?![\w(])", "count")
            called = _field(scanner) if scanner.take(r"(?i)as\b") else "count"
            step = tree.Count(called, _fields(scanner) if scanner.take(r"(?i)by\b") else ())
        case "sort":
            scanner = Scanner(rest, "Write sort -FIELD, FIELD. To cut the rows, add | head 10.")
            scanner.take(r"0\s")
            step = tree.Sort(tuple(scanner.several(lambda: _sort_key(scanner), r",|(?=.)")))
        case "head":
            scanner = Scanner(rest, "Write head 10.")
            rows = scanner.take(r"(?:limit=)?([0-9]{1,9})")
            step = tree.Head(int(rows[1]) if rows else 10)
        case "table" | "fields":
            scanner = Scanner(rest, f"Write {name} FIELD, FIELD, with each field in full.")
            scanner.take(r"\+")
            step = tree.EVERYTHING if scanner.take(r"\*") else tree.Columns(_fields(scanner))
        case _:
            raise QueryError(
                f"The command {name or command[:40]!r} is not supported. After a search there are "
                "search, where, stats count, sort, head, table and fields. For others, write SQL."
            )
    scanner.need(_END, f"the end of {name}")
    return step


def _sort_key(scanner: Scanner) -> tuple[str, bool]:
    sign = scanner.need(r"(?!\d+\s)[+-]?", "a field")[0]
    field = _field(scanner)
    turned = scanner.take(r"desc\Z") is not None
    return field, (sign == "-") != turned


def _search(scanner: Scanner, now: datetime | None) -> tree.Filter:
    if scanner.sees(_END):
        return tree.EVERYTHING
    found = _terms(scanner, now)
    scanner.need(_END, "a term")
    return found


def _terms(scanner: Scanner, now: datetime | None) -> tree.Filter:
    def either() -> tree.Filter:
        return tree.any_of(scanner.several(lambda: _term(scanner, now), r"OR(?=[\s(])"))

    return tree.all_of(scanner.several(either, r"AND(?=[\s(])|(?=[^)])"))


def _term(scanner: Scanner, now: datetime | None) -> tree.Filter:
    if scanner.take(r"NOT(?=[\s(])"):
        return tree.Not(_term(scanner, now))
    if scanner.take(r"\("):
        inner = _terms(scanner, now)
        scanner.need(r"\)", ")")
        return inner
    if negated := scanner.sees(rf"({_FIELD})\s+(?i:NOT\s+IN)\s*\("):
        raise QueryError(f"NOT IN is not SPL. Write NOT {negated[1]} IN (a, b).")
    if listed := scanner.take(rf"({_FIELD})\s+(?i:IN)\s*\("):
        values = scanner.several(lambda: _value(scanner, ","), r",|(?=[^)])")
        scanner.need(r"\)", ")")
        return tree.any_of([_equal(_name(listed[1]), value) for value in values])
    if compared := scanner.take(rf"({_FIELD})\s*(!=|[<>]=?|==?)"):
        return _comparison(scanner, _name(compared[1]), compared[2], now)
    if scanner.sees(r"[\[`]"):
        raise QueryError("A subsearch or a macro is not supported. Write its values, or SQL.")
    if call := scanner.sees(r"(\w+)\("):
        raise QueryError(f"{call[1]}() is not supported in a search. Write the term, or use where.")
    if word := scanner.sees(r"(?i)(and|or|not)(?![^\s()])"):
        raise QueryError(f"Write {word[1].upper()} in capitals before a term, or quote the word.")
    if word := scanner.sees(r"(?i)(like)\s+[\"'(]"):
        raise QueryError(f"{word[1]} is not supported here. Write name=a*, or use where.")
    return tree.Has(None, _value(scanner, "=<>"))


def _value(scanner: Scanner, stops: str = "") -> tree.Pattern:
    found = scanner.need(rf"""{_STRING}|(?!')([^\s"(){stops}]+)""", 'a word, or "text"')
    return pattern(_CHARACTER.findall(found[1] or found[2] or ""), STAR)


def _equal(field: str, value: tree.Pattern) -> tree.Filter:
    return tree.Source(field, value) if field in ("index", "sourcetype") else tree.Is(field, value)


def _comparison(scanner: Scanner, field: str, operator: str, now: datetime | None) -> tree.Filter:
    if field in _TIME_MODIFIERS and operator == "=":
        written = "now" if scanner.take(r"now\(\)") else spelt(_value(scanner))
        return tree.Range(tree.TIME, ((_TIME_MODIFIERS[field], spl_time(written, now)),))
    value = _value(scanner)
    if operator == "!=":
        return _differs(field, _equal(field, value))
    if operator in ("=", "=="):
        return _equal(field, value)
    return tree.Range(field, ((operator, spelt(value)),))


def _differs(field: str, equal: tree.Filter) -> tree.Filter:
    """Unlike NOT, `!=` leaves out the records that lack the field."""
    return tree.And((tree.Exists(field), tree.Not(equal)))


def _condition(scanner: Scanner) -> tree.Filter:
    def both() -> tree.Filter:
        return tree.all_of(scanner.several(lambda: _test(scanner), r"(?i)AND\b"))

    return tree.any_of(scanner.several(both, r"(?i)OR\b"))


def _test(scanner: Scanner) -> tree.Filter:
    if scanner.take(r"(?i)NOT(?=[\s(])"):
        return tree.Not(_test(scanner))
    if call := scanner.take(r"(\w*)\("):
        inner = _call(scanner, call[1].lower()) if call[1] else _condition(scanner)
        scanner.need(r"\)", ")")
        return inner
    field = _name(scanner.need(rf'(?!"){_FIELD}', "a field")[0])
    operator = scanner.need(r"(?i)!=|[<>]=?|==?|LIKE\b|IN\s*\(", "a comparison")[0].upper()
    if operator.startswith("IN"):
        values = scanner.several(lambda: _constant(scanner), ",")
        scanner.need(r"\)", ")")
        return tree.any_of([tree.Is(field, (value,), exact_case=True) for value in values])
    value = _constant(scanner)
    if operator == "LIKE":
        return tree.Is(field, pattern(value, _LIKE), exact_case=True)
    if operator[0] in "<>":
        return tree.Range(field, ((operator, value),))
    equal = tree.Is(field, (value,), exact_case=True)
    return _differs(field, equal) if operator == "!=" else equal


def _constant(scanner: Scanner) -> str:
    found = scanner.need(rf"{_STRING}|(-?\d+(?:\.\d+)?)", 'a number or "text"')
    return spelt(pattern(_CHARACTER.findall(found[1] or found[2] or ""), {}))


def _call(scanner: Scanner, function: str) -> tree.Filter:
    match function:
        case "isnotnull":
            return tree.Exists(_field(scanner))
        case "isnull":
            return tree.Not(tree.Exists(_field(scanner)))
        case "like":
            field = _field(scanner)
            scanner.need(",", "a comma")
            return tree.Is(field, pattern(_constant(scanner), _LIKE), exact_case=True)
        case "cidrmatch":
            block = _constant(scanner)
            scanner.need(",", "a comma")
            return tree.Is(_field(scanner), (block,))
    raise QueryError(f"The function {function}() is not supported. {_WHERE_ADVICE}")
