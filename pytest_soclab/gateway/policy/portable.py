"""Checks that a policy stays inside the part of Rego on which the embedded engine matches OPA.

Outside it the embedded engine does not complain: the rule is undefined, and a denial vanishes.
"""

import json
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from pytest_soclab.errors import FileError
from pytest_soclab.gateway.policy.outline import Rule, Token, outline
from pytest_soclab.gateway.policy.source import Source

BUILTINS = frozenset(
    {"count", "object.get", "object.keys", "set", "sort", "sprintf", "startswith"}
    | {"is_array", "is_boolean", "is_null", "is_number", "is_object", "is_string"}
)
GET_OPA = (
    "Put `opa` on PATH and the policy runs there: `conda install -c conda-forge opa`, "
    "`brew install opa`, or see https://www.openpolicyagent.org/docs."
)

_ARGUMENTS = {"object.get": 3, "set": 0, "sprintf": 2, "startswith": 2}  # The rest take one.
_OPERATORS = {"*": "mul", "/": "div", "%": "rem", "&": "and", "-": "minus", "|": "or"}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_ALWAYS_BOUND = frozenset({"_", "data", "false", "input", "null", "true"})

_Faults = Iterator[tuple[Token, str]]


def require_portable(source: Source) -> None:
    rules = outline(source)
    defined = {rule.name: rule.arguments(0) for rule in rules}
    for rule in rules:
        faults = (*_calls(rule, defined), *_syntax(rule), *_indexed(rule), *_unbound(rule, defined))
        for token, cause in faults:
            raise FileError(rule.path, token.line, cause)
    _require_no_recursion(rules)


def _unsafe(builtin: str) -> str:
    return f"the builtin {builtin} is not safe on the embedded engine. {GET_OPA}"


def _misspelt(token: Token, rule: Rule, defined: Mapping[str, object]) -> str | None:
    names = [name.removeprefix(f"{rule.package}.") for name in defined]
    close = get_close_matches(token.text, names, n=1, cutoff=0.8)
    return f"{token.text!r} is not defined. Did you mean {close[0]!r}?" if close else None


def _calls(rule: Rule, defined: Mapping[str, int | None]) -> _Faults:
    for index, token in enumerate(rule.tokens):
        # `contains` is a keyword in the head of a rule, and a function anywhere else.
        if not (token.is_name or (token.text == "contains" and index != 1)):
            continue
        given = rule.arguments(index)
        if given is None:
            continue
        if rule.qualify(token) in defined:
            wanted = defined[rule.qualify(token)] or 0
        elif token.text in BUILTINS:
            wanted = _ARGUMENTS.get(token.text, 1)
        else:
            hint = _misspelt(token, rule, defined)
            yield token, f"{hint} If not, {_unsafe(token.text)}" if hint else _unsafe(token.text)
            continue
        if given != wanted:
            yield token, f"{token.text} takes {wanted} argument(s), not {given}"


def _syntax(rule: Rule) -> _Faults:
    comprehension: dict[int, bool] = {}
    in_head = True
    for before, token in zip(rule.tokens, rule.tokens[1:], strict=False):
        in_head = in_head and token.text != "if"
        follows_value = before.is_name or bool(re.search(r'^[.\d]|[)\]}"`]$', before.text))
        if token.text in "([{":
            is_body = before.text in ("if", "else") or (follows_value and not token.opens_line)
            if token.text == "{" and is_body and in_head and not token.depth:
                yield token, "not valid Rego: write `if` before the body of a rule"
            comprehension[token.depth + 1] = token.text == "[" or (
                token.text == "{" and not is_body
            )
        elif token.text == "|" and comprehension.get(token.depth):
            comprehension[token.depth] = False
        elif token.text in _OPERATORS and follows_value:
            yield token, _unsafe(f"{_OPERATORS[token.text]} ({token.text})")
        elif token.text[0] == "$":
            yield token, _unsafe("internal.template_string")
        elif token.text[0] == '"' and (plain := _respelt(token.text)):
            # The embedded engine compares text as it is spelt, escapes included.
            yield token, f"write {token.text} as {plain} for the embedded engine. {GET_OPA}"


def _indexed(rule: Rule) -> _Faults:
    """Find forms like `[a == b][0]`, which the embedded engine leaves undefined if a != b."""
    compares: list[bool] = []
    for token, after in pairwise(rule.tokens):
        if token.text in "([{":
            compares.append(False)
        elif token.text in _COMPARISONS:
            compares = [True] * len(compares)
        elif token.text in ")]}" and compares:
            indexed = token.text != ")" and after.text[0] in "[." and not after.opens_line
            if compares.pop() and indexed:
                yield after, f"give a literal with a comparison a name, and index that. {GET_OPA}"


def _respelt(literal: str) -> str | None:
    try:
        plain = json.dumps(json.loads(literal), ensure_ascii=False)
    except ValueError:
        return None  # A syntax error, which the engine reports.
    return None if plain == literal else plain


def _variables(rule: Rule) -> set[str]:
    """Every name to which the rule could give a value."""
    tokens = rule.tokens
    bound = set(_ALWAYS_BOUND)
    start, declaring, in_body = 0, False, False
    in_parameters = rule.arguments(0) is not None
    unified = set()
    for index, token in enumerate(tokens):
        if token.opens_line or token.text in (";", "|", "if"):
            start, declaring = index, False
        if token.depth == 0:
            in_parameters = in_parameters and token.text != ")"
            in_body = token.text == "if" or (in_body and token.text != "else")
        if token.text in ("some", "every", "in"):
            declaring = token.text != "in"
        elif token.text == ":=" and (token.depth or in_body):
            bound.update(left.text for left in tokens[start:index])
        elif token.text == "=" and (token.depth or in_body):
            unified.add(token.line)
        elif declaring or (in_parameters and index):
            bound.add(token.text)
        elif token.text == "]" and index > 2 and tokens[index - 2].text == "[":
            indexed = tokens[index - 3]
            if indexed.is_name or indexed.text[0] in ".])":
                bound.add(tokens[index - 1].text)
    return bound | {token.text for token in tokens if token.line in unified}


def _unbound(rule: Rule, defined: Mapping[str, object]) -> _Faults:
    """Names that nothing in their rule could give a value, such as a misspelt helper."""
    package = f"{rule.package}."
    siblings = {n.removeprefix(package).split(".")[0] for n in defined if n.startswith(package)}
    bound = {*_variables(rule), *rule.imports, *siblings}
    for index, token in enumerate(rule.tokens):
        if token.is_name and token.root not in bound and rule.arguments(index) is None:
            plain = f"{token.root!r} is not defined. Check its spelling."
            yield token, _misspelt(token, rule, defined) or plain


def _require_no_recursion(rules: list[Rule]) -> None:
    uses: TopologicalSorter[str] = TopologicalSorter()
    for rule in rules:
        variables = _variables(rule) - {"data"}
        names = [t for t in rule.tokens[1:] if t.is_name and t.root not in variables]
        uses.add(rule.name, *(rule.qualify(t) for t in names if t.depth or not t.opens_line))
    try:
        uses.prepare()
    except CycleError as error:
        rule = next(rule for rule in rules if rule.name in error.args[1])
        cause = f"{rule.tokens[0].text} depends on itself, which Rego does not allow"
        raise FileError(rule.path, rule.tokens[0].line, cause) from None
