"""Splits Rego text into rules and tokens, for the checks in `portable` and `references`.

It is not a parser. It shows only which functions a policy calls and which data it reads.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pytest_soclab.gateway.policy.source import Source

_KEYWORDS = frozenset(
    {"as", "contains", "default", "else", "every", "if", "import", "in", "not", "package"}
    | {"some", "with"}
)
_CONTINUES = _KEYWORDS | {":=", "=", "==", "!=", "<", "<=", ">", ">=", "+", ","}
_TOKEN = re.compile(
    r"""\#[^\n]* | \$?"(?:[^"\\\n]|\\.)*" | \$?`[^`]*` | \d+(?:\.\d+)?(?:[eE][-+]?\d+)?
    | \.?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)* | := | [=!<>]= | \S""",
    re.VERBOSE,
)


class Token(NamedTuple):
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


class Rule(NamedTuple):
    """One definition. Its first token is its name."""

    path: Path
    package: str
    imports: dict[str, str]
    tokens: list[Token]

    @property
    def name(self) -> str:
        return f"{self.package}.{self.tokens[0].text}"

    def qualify(self, token: Token) -> str:
        """The path from `data` or `input` that a name stands for, unless it is a variable."""
        if token.root in ("data", "input"):
            return token.text
        if token.root in self.imports:
            return self.imports[token.root] + token.text.removeprefix(token.root)
        return f"{self.package}.{token.text}"

    def arguments(self, index: int) -> int | None:
        """How many arguments follow the token at this index, or None if it is not called."""
        rest = self.tokens[index + 1 :]
        if not rest or rest[0].text != "(" or rest[0].opens_line:
            return None
        count, before = 0, rest[0]
        for token in rest[1:]:
            if token.depth <= rest[0].depth:
                break
            count += before is rest[0] or (before.text == "," and before.depth == rest[0].depth + 1)
            before = token
        return count


def outline(source: Source) -> list[Rule]:
    rules = []
    for path, text in source.modules.items():
        package, imports = "data", dict[str, str]()
        for tokens in _statements(text):
            if tokens[0].text == "package":
                package = f"data.{_dotted(tokens[1:])}"
            elif tokens[0].text == "import":
                aliased = len(tokens) > 3 and tokens[-2].text == "as"
                target = _dotted(tokens[1:-2] if aliased else tokens[1:])
                if target.partition(".")[0] in ("data", "input"):
                    imports[tokens[-1].text if aliased else target.rpartition(".")[2]] = target
            elif body := tokens[tokens[0].text == "default" :]:
                rules.append(Rule(path, package, imports, body))
    return rules


def _dotted(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens).replace('["', ".").replace('"]', "")


def _statements(text: str) -> Iterator[list[Token]]:
    statement: list[Token] = []
    line, depth, position = 1, 0, 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        if match[0][0] == "#":
            continue
        last = statement[-1] if statement else None
        depth -= match[0] in ")]}"
        token = Token(match[0], line, depth, last is None or last.line != line)
        depth += match[0] in "([{"
        starts = token.is_name or token.text in ("default", "import", "package")
        if last and starts and token.opens_line and not token.depth and last.text not in _CONTINUES:
            yield statement
            statement = []
        statement.append(token)
    if statement:
        yield statement
