"""Parses a subset of CQL, the query language of NG-SIEM. The rest is refused by name.

As in LogScale, OR binds more tightly than AND, and a field's value is matched in its own case.
"""

import re
from dataclasses import dataclass
from typing import Any

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.languages import check_depth
from pytest_soclab.telemetry.filters.patterns import STAR, pattern
from pytest_soclab.telemetry.filters.scanner import Scanner
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.toolmap.vendors.falcon import regexes
from pytest_soclab.toolmap.vendors.siem import Filter, Refused

FUNCTIONS = "in, cidr, wildcard, groupBy, count, top, sort, head, tail, select and table"
ROWS = 200
"""How many rows a stage keeps if it is not told."""

_ADVICE = "A query looks like ComputerName=pc-1 FileName=/cmd/i | groupBy([UserName]) | head(5)."
_FIELD = r"[#@]?\w[\w.@-]*"
_STRING = r'"((?:[^"\\]|\\.)*)"'
_REGEX = r"/((?:[^/\\]|\\.)+)/(\w*)"
_CHARACTER = re.compile(r'\\[\\"*]|.', re.DOTALL)
_OTHER_LANGUAGES = r"(?i)(select|where|stats|limit|top|table|sort|head|tail|eval|case)\s+[^\s(=!<>]"


@dataclass(frozen=True)
class Count:
    """Of each group, or with no `by` of all rows. With `field`, of the rows that have it."""

    name: str = "_count"
    by: tuple[str, ...] = ()
    field: str | None = None
    distinct: bool = False


@dataclass(frozen=True)
class Sort:
    keys: tuple[tuple[str, bool], ...]
    limit: int


@dataclass(frozen=True)
class Cut:
    """Keeps the oldest rows, or the `newest`."""

    limit: int
    newest: bool


@dataclass(frozen=True)
class Select:
    fields: tuple[str, ...]


Stage = Filter | Count | Sort | Cut | Select


@dataclass(frozen=True)
class _Call:
    """A function as it was written. Each use of an argument takes it out of `arguments`."""

    name: str
    arguments: dict[str, Any]

    def texts(self, name: str, default: str | None = None, *, first: bool = False) -> list[str]:
        """With `first`, it is also the argument that may go without its name."""
        value = self.arguments.pop("" if first and "" in self.arguments else name, default)
        values = value if isinstance(value, list) else [value]
        if not values or not all(isinstance(each, str) for each in values):
            raise QueryError(f"{self.name}() needs {name}, as a name or a value.")
        return values

    def text(self, name: str, default: str | None = None, *, first: bool = False) -> str:
        value, *more = self.texts(name, default, first=first)
        if more:
            raise QueryError(f"{self.name}() takes one {name} here.")
        return value

    def flag(self, name: str) -> bool:
        if (value := self.text(name, "false")) not in ("true", "false"):
            raise QueryError(f"{name} of {self.name}() is true or false.")
        return value == "true"

    def limit(self, default: int, *, first: bool = False) -> int:
        value = self.text("limit", str(default), first=first).replace("max", "20000")
        if not re.fullmatch("[1-9][0-9]{0,8}", value):
            raise QueryError(f"The limit of {self.name}() must be a number above 0.")
        return int(value)

    def finish(self) -> None:
        for name in self.arguments:
            raise QueryError(f"{self.name}() does not support {name or 'that argument'} here.")


def parse(text: str) -> list[Stage]:
    scanner = Scanner(text, _ADVICE)
    try:
        scanner.take(r"\|")
        parts = [] if scanner.sees(r"\Z") else scanner.several(lambda: _stages(scanner), r"\|")
        scanner.need(r"\Z", "| or the end")
        stages = [stage for part in parts for stage in part]
        check_depth(tree.Query(tree.all_of([s for s in stages if isinstance(s, Filter)])))
    except RecursionError:
        raise Refused("The query is nested too deeply.") from None
    except QueryError as error:
        raise Refused(str(error)) from None
    return stages


def _stages(scanner: Scanner) -> list[Stage]:
    if word := scanner.sees(_OTHER_LANGUAGES):
        raise QueryError(f"`{word[1]} ...` is not supported. The functions are {FUNCTIONS}.")
    if not scanner.sees(r"(?i)(groupBy|count|top|sort|head|tail|select|table)\s*\("):
        return [_all(scanner)]
    call = _call(scanner)
    stages = _function(call)
    call.finish()
    return stages


def _function(call: _Call) -> list[Stage]:
    match call.name.lower():
        case "count":
            return [_count(call)]
        case "groupby":
            by = tuple(call.texts("field", first=True))
            name = _name_of_count(call.arguments.pop("function", _Call("count", {})))
            return [Count(name, by), Sort(((name, True),), call.limit(20_000))]
        case "top":
            by, name = tuple(call.texts("field", first=True)), call.text("as", "_count")
            return [Count(name, by), Sort(((name, True),), call.limit(10))]
        case "sort":
            return [_sort(call, call.texts("field", "_count", first=True))]
        case "table":
            fields = tuple(call.texts("fields", first=True))
            if "sortby" in call.arguments:
                return [_sort(call, call.texts("sortby")), Select(fields)]
            return [Cut(call.limit(ROWS), newest=True), Select(fields)]
        case "select":
            return [Select(tuple(call.texts("fields", first=True)))]
    return [Cut(call.limit(ROWS, first=True), newest=call.name.lower() == "tail")]


def _count(call: _Call) -> Count:
    field, distinct = call.text("field", "", first=True) or None, call.flag("distinct")
    if distinct and not field:
        raise QueryError("count(distinct=true) needs a field.")
    return Count(call.text("as", "_count"), (), field, distinct)


def _name_of_count(function: object) -> str:
    match function:
        case (_Call("count") as call) | [_Call("count") as call]:
            name = call.text("as", "_count")
            call.finish()
            return name
    raise QueryError("The only function of groupBy() that is supported is count(as=NAME).")


def _sort(call: _Call, fields: list[str]) -> Sort:
    orders = [order.lower() for order in call.texts("order", "desc")]
    orders *= len(fields) if len(orders) == 1 else 1
    if len(orders) != len(fields) or set(orders) - {"asc", "ascending", "desc", "descending"}:
        raise QueryError(f"The order of {call.name}() is asc or desc, once or for each field.")
    descending = (order.startswith("desc") for order in orders)
    return Sort(tuple(zip(fields, descending, strict=True)), call.limit(ROWS))


def _call(scanner: Scanner) -> _Call:
    def argument() -> tuple[str, Any]:
        named = scanner.take(r"(\w+)\s*=")
        return named[1].lower() if named else "", _argument(scanner)

    name = scanner.need(r"([\w:]+)\s*\(", "a function")[1]
    given = [] if scanner.sees(r"\)") else scanner.several(argument, ",")
    scanner.need(r"\)", "a comma or )")
    if len(dict(given)) < len(given):
        raise QueryError(f"{name}() has an argument twice. Put several fields in [ ].")
    return _Call(name, dict(given))


def _argument(scanner: Scanner) -> Any:
    if scanner.take(r"\["):
        items = scanner.several(lambda: _argument(scanner), ",")
        scanner.need(r"\]", "a comma or ]")
        return items
    if scanner.sees(r"[\w:]+\s*\("):
        return _call(scanner)
    found = scanner.need(rf'{_STRING}|([^\s",()\[\]|=]+)', "a value")
    return found[1] or found[2] or ""


def _all(scanner: Scanner) -> Filter:
    def any_() -> Filter:
        return tree.any_of(scanner.several(lambda: _term(scanner), r"(?i)or(?=[\s(])"))

    return tree.all_of(scanner.several(any_, r"(?i)and(?=[\s(])|(?=[^|)])"))


def _term(scanner: Scanner) -> Filter:
    if scanner.take(r"(?i)not(?=[\s(])|!"):
        return tree.Not(_term(scanner))
    if scanner.take(r"\("):
        inner = _all(scanner)
        scanner.need(r"\)", ")")
        return inner
    if found := scanner.sees(rf"//|/\*|(?:{_FIELD})\s*(:=|=~|==|<=>)"):
        raise QueryError(f"{found[1] or 'A comment'} is not supported.")
    if found := scanner.sees(r"([\w:]+)\("):
        if found[1].lower() not in ("in", "cidr", "wildcard"):
            raise QueryError(f"{found[1]}() is not supported here. The functions are {FUNCTIONS}.")
        call = _call(scanner)
        test = _filter_function(call)
        call.finish()
        return test
    if compared := scanner.take(rf"({_FIELD})\s*(!=|[<>]=?|=)"):
        return _comparison(scanner, *compared.groups())
    if regex := scanner.take(_REGEX):
        return _regex(None, regex)
    return tree.Has(None, _pattern(f"*{_value(scanner)}*"))


def _filter_function(call: _Call) -> Filter:
    name = call.name.lower()
    field = call.text("field", first=name != "wildcard")
    if name == "cidr":
        return tree.any_of([tree.Is(field, (block,)) for block in call.texts("subnet")])
    values = call.texts("values") if name == "in" else [call.text("pattern", first=True)]
    exact = not call.flag("ignorecase")
    return tree.any_of([tree.Is(field, _pattern(value), exact) for value in values])


def _comparison(scanner: Scanner, field: str, operator: str) -> Filter:
    if operator not in ("=", "!="):
        return tree.Range(field, ((operator, _value(scanner)),))
    regex = scanner.take(_REGEX)
    test = _regex(field, regex) if regex else tree.Is(field, _pattern(_value(scanner)), True)
    return tree.Not(test) if operator == "!=" else test


def _regex(field: str | None, written: re.Match[str]) -> Filter:
    if written[2] not in ("", "i"):
        raise QueryError(f"The flag {written[2]} is not supported. The only flag is i.")
    return regexes.matching(field, written[1], any_case=bool(written[2]))


def _value(scanner: Scanner) -> str:
    found = scanner.need(rf"""{_STRING}|([^\s"'()|=<>{{}}]+)""", 'a word, or "text"')
    return found[1] or found[2] or ""


def _pattern(text: str) -> tree.Pattern:
    return pattern(_CHARACTER.findall(text), STAR)
