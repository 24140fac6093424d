"""Checks that a policy stays inside the part of Rego on which the embedded engine matches OPA.

Outside it the embedded engine does not complain: the rule is undefined, and a denial vanishes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_soclab.errors import FileError
from pytest_soclab.gateway.policy.source import Source

BUILTINS = frozenset(
    {"count", "is_number", "is_string", "object.get", "set", "sort", "sprintf", "startswith"}
)
GET_OPA = (
    "Put `opa` on PATH and the policy runs there: `conda install -c conda-forge opa`, "
    "`brew install opa`, or see https://www.openpolicyagent.org/docs."
)

_OPERATORS = {"*": "mul", "/": "div", "%": "rem", "&": "and", "-": "minus", "|": "or"}
_KEYWORDS = frozenset(
    {"as", "contains", "default", "else", "every", "if", "import", "in", "not", "package"}
    | {"some", "with"}
)
_ALWAYS_BOUND = frozenset({"_", "data", "false", "input", "null", "true"})
_TOKEN = re.compile(
    r"""\#[^\n]* | \$?"(?:[^"\\\n]|\\.)*" | \$?`[^`]*` | \d+(?:\.\d+)?(?:[eE][-+]?\d+)?
    | \.?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)* | := | [=!<>]= | \S""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class _Token:
    text: str
    line: int
    depth: int
    opens_line: bool

    @property
    def is_name(self) -> bool:
        return (self.text[0].isalpha() or self.text[0] == "_") and self.text not in _KEYWORDS

    @property
    def root(self) -> str:
        return self.text.partition(".")[0]


def require_portable(source: Source) -> None:
    rules = {path: _rules(text) for path, text in source.modules.items()}
    defined = {name for module in rules.values() for rule in module for name in _defines(rule)}
    for path, module in rules.items():
        for rule in module:
            if rule[0].text not in ("package", "import"):
                for token, cause in (*_foreign(rule, defined), *_unbound(rule, defined)):
                    raise FileError(path, token.line, cause)


def _rules(text: str) -> list[list[_Token]]:
    rules: list[list[_Token]] = []
    line, depth, position = 1, 0, 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        if match[0][0] == "#":
            continue
        last = rules[-1][-1] if rules else None
        depth -= match[0] in ")]}"
        token = _Token(match[0], line, depth, last is None or last.line != line)
        depth += match[0] in "([{"
        starts = token.is_name or token.text in ("default", "import", "package")
        goes_on = last is not None and (last.text in _KEYWORDS or last.text in (":=", "=", "=="))
        if not rules or (token.opens_line and token.depth == 0 and starts and not goes_on):
            rules.append([])
        rules[-1].append(token)
    return rules


def _defines(rule: Sequence[_Token]) -> list[str]:
    if rule[0].text == "package":
        return []
    if rule[0].text == "import":
        return [rule[-1].text.rpartition(".")[2]]
    head = rule[1] if rule[0].text == "default" and len(rule) > 1 else rule[0]
    return [head.text, head.root]


def _foreign(rule: Sequence[_Token], defined: set[str]) -> Iterator[tuple[_Token, str]]:
    comprehension: dict[int, bool] = {}
    for before, token, after in zip([rule[0], *rule], rule, [*rule[1:], rule[-1]], strict=False):
        builtin = None
        follows_value = before.is_name or before.text[-1] in ')]}"`' or before.text[0].isdigit()
        if token.text in "([{":
            is_body = token.text == "{" and (before.text in ("if", "else") or follows_value)
            comprehension[token.depth + 1] = token.text != "(" and not is_body
        elif token.text == "|" and comprehension.get(token.depth):
            comprehension[token.depth] = False
        elif token.text in _OPERATORS and follows_value:
            builtin = f"{_OPERATORS[token.text]} ({token.text})"
        elif token.text[0] == "$":
            builtin = "internal.template_string"
        elif after.text == "(" and not after.opens_line and token.text not in BUILTINS:
            # `contains` is a keyword in the head of a rule, and a function anywhere else.
            is_call = token.is_name or (token.text == "contains" and before is not rule[0])
            own = token.text in defined or (
                token.root in defined | {"data"} and token.text.rpartition(".")[2] in defined
            )
            builtin = token.text if is_call and not own else None
        if builtin:
            yield token, f"the builtin {builtin} is not safe on the embedded engine. {GET_OPA}"


def _unbound(rule: Sequence[_Token], defined: set[str]) -> Iterator[tuple[_Token, str]]:
    """Names that nothing in their rule could give a value, such as a misspelt helper."""
    bound = {*defined, *_ALWAYS_BOUND}
    start, declaring = 0, False
    in_parameters = len(rule) > 1 and rule[1].text == "("
    unified = {token.line for token in rule if token.text == "=" and token.depth}
    for index, token in enumerate(rule):
        if token.opens_line or token.text in (";", "|", "if"):
            start, declaring = index, False
        if token.text == ")" and token.depth == 0:
            in_parameters = False
        if token.text in ("some", "every", "in"):
            declaring = token.text != "in"
        elif token.text == ":=" and token.depth:
            bound.update(left.text for left in rule[start:index])
        elif declaring or in_parameters or token.line in unified:
            bound.add(token.text)
        elif token.text == "]" and index > 2 and rule[index - 2].text == "[":
            bound.add(rule[index - 1].text)
    for token, after in zip(rule, [*rule[1:], rule[-1]], strict=True):
        if token.is_name and token.root not in bound and after.text != "(":
            yield token, f"{token.root!r} is not defined. Check its spelling."
