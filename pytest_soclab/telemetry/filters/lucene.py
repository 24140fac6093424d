"""Lucene's query strings, as Elasticsearch and OpenSearch read them. luqum does the parsing."""

import re
from collections.abc import Iterator
from typing import Any

from luqum import exceptions, thread
from luqum import tree as luqum

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.patterns import pattern, spelt
from pytest_soclab.telemetry.schema import QueryError

_ADVICE = (
    'A Lucene query looks like name:"some text" AND NOT size:[1 TO 5]. '
    "Put double quotes around a value that has spaces, colons or brackets."
)
_PROSE = frozenset({"message", "full_log", "body", "subject", "title", "description", "text"})
_WILDCARDS = {"*": tree.Wild.ANY, "?": tree.Wild.ONE}
_CHARACTER = re.compile(r"\\?.", re.DOTALL)
_SYMBOLS = {"&&": " AND ", "||": " OR ", "!": " NOT "}
_SYMBOL = re.compile(r'"(?:[^"\\]|\\.)*"|\\.|&&|(?<![^\s)"])\|\||(?<![^\s(:])!(?!=)')
_JOINTS = {luqum.AndOperation: "AND", luqum.OrOperation: "OR", luqum.UnknownOperation: " "}
_REFUSED = {
    luqum.Regex: "A regular expression is not supported. Write * and ?, or regexp_matches in SQL.",
    luqum.Fuzzy: "A fuzzy search (~) is not supported. Write the wildcards * and ?.",
    luqum.Proximity: "A proximity search (~) is not supported. Write a phrase, or words with AND.",
    luqum.Boost: "A boost (^) is not supported, since rows are not ranked. Leave it out.",
}


def parse(text: str) -> tree.Query:
    if not text.strip():
        return tree.Query(tree.EVERYTHING)
    if text.lstrip().startswith('{"'):
        raise QueryError(f"The JSON Query DSL is not supported. {_ADVICE}")
    try:
        parsed = thread.parse(_SYMBOL.sub(lambda found: _SYMBOLS.get(found[0], found[0]), text))
    except (exceptions.ParseError, ArithmeticError, ValueError) as error:
        raise QueryError(f"{str(error)[:200].rstrip('!')}. {_ADVICE}") from None
    return tree.Query(_filter(parsed, None))


def _filter(node: Any, field: str | None) -> tree.Filter:
    match node:
        case luqum.BaseOperation():
            return _side_by_side(list(_flattened(node)), field)
        case luqum.BaseGroup() | luqum.Plus():
            return _filter(node.children[0], field)
        case luqum.Not() | luqum.Prohibit():
            return tree.Not(_filter(node.a, field))
        case luqum.SearchField():
            name = spelt(pattern(_CHARACTER.findall(node.name), {}))
            inner = node.expr
            if isinstance(inner, luqum.Prohibit) and isinstance(inner.a, luqum.Word):
                inner = luqum.Word(f"-{inner.a.value}")
            return _filter(inner, None if name == "*" else f"{field}.{name}" if field else name)
        case luqum.Word() | luqum.Phrase():
            return _term(node, field)
        case luqum.Range():
            low, high = (">=" if node.include_low else ">"), ("<=" if node.include_high else "<")
            return _range(field, [(low, node.low), (high, node.high)])
        case luqum.From() | luqum.To():
            operator = ">" if isinstance(node, luqum.From) else "<"
            return _range(field, [(operator + "=" * node.include, node.a)])
    raise QueryError(_REFUSED[type(node)])


def _flattened(node: Any) -> Iterator[Any]:
    """The clauses, with the joints between them. luqum groups `a OR b -c` as `a OR (b -c)`."""
    if not isinstance(node, luqum.BaseOperation):
        yield node
        return
    for place, child in enumerate(node.children):
        if place:
            yield _JOINTS[type(node)]
        yield from _flattened(child)


def _split(items: list[Any], joint: str) -> list[list[Any]]:
    runs: list[list[Any]] = [[]]
    for item in items:
        if isinstance(item, str) and item == joint:
            runs.append([])
        else:
            runs[-1].append(item)
    return runs


def _side_by_side(items: list[Any], field: str | None) -> tree.Filter:
    """Of clauses with no operator between them one must hold, unless another is required."""
    required: list[tree.Filter] = []
    excluded: list[tree.Filter] = []
    optional: list[tree.Filter] = []
    for run in _split(items, " "):
        choices = _split(run, "OR")
        if len(choices) > 1:
            if any(len(c) == 1 and isinstance(c[0], luqum.Plus | luqum.Prohibit) for c in choices):
                raise QueryError("+ or - next to OR is ambiguous. Write AND, NOT and parentheses.")
            kind = optional
        elif len(run) > 1 or isinstance(run[0], luqum.Plus):
            kind = required
        else:
            kind = excluded if isinstance(run[0], luqum.Not | luqum.Prohibit) else optional
        each = [tree.all_of([_filter(node, field) for node in choice[::2]]) for choice in choices]
        kind.append(tree.any_of(each))
    if optional and required:
        # These only rank. They stay in the tree, so that a wrong field in them is still reported.
        optional.append(tree.EVERYTHING)
    return tree.all_of([*required, *excluded, *([tree.any_of(optional)] if optional else [])])


def _value(node: Any) -> tree.Pattern:
    if isinstance(node, luqum.Prohibit):
        return ("-", *_value(node.a))
    if isinstance(node, luqum.Phrase):
        return pattern(_CHARACTER.findall(node.value[1:-1]), {})
    return pattern(_CHARACTER.findall(node.value), _WILDCARDS)


def _term(node: Any, field: str | None) -> tree.Filter:
    if isinstance(node, luqum.Word):
        if node.value.upper() in ("AND", "OR", "NOT"):
            raise QueryError(f"Write the operator {node.value} in capitals, or the word in quotes.")
        if field is None and re.search(r"(?<!\\)[=<>|]", node.value):
            raise QueryError(f"{node.value!r} is not Lucene. {_ADVICE}")
    value = _value(node)
    if field is None:
        return tree.Has(None, value)
    if field == "_exists_":
        return tree.Exists(spelt(value))
    if field == "_index":
        return tree.Source(field, value)
    if field.rpartition(".")[2].lower() in _PROSE:
        return tree.Has(field, value)
    return tree.Is(field, value, exact_case=field.endswith(".keyword"))


def _range(field: str | None, ends: list[tuple[str, Any]]) -> tree.Filter:
    if field is None:
        raise QueryError("A range needs a field. Write size:>5 or size:[1 TO 5], with the colon.")
    values = ((operator, _value(node)) for operator, node in ends)
    limits = tuple((operator, spelt(v)) for operator, v in values if v != (tree.Wild.ANY,))
    return tree.Range(field, limits, whole_periods=True) if limits else tree.Exists(field)
