"""Turns the regular expressions that wildcards can express into filters, and refuses the rest."""

import re

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.patterns import pattern
from pytest_soclab.toolmap.vendors.siem import Filter, Refused, either

_TOKEN = re.compile(r"\\.|\.[*+]|\(\?:|.", re.DOTALL)
_WILD = {".*": ["*"], ".+": ["?", "*"], ".": ["?"]}
_WILDCARDS = {wild.value: wild for wild in tree.Wild}
_MOST_ALTERNATIVES = 64
_SUPPORTED = "It may have text, escaped punctuation, . .* .+ ^ $ | and (a|b) without nesting."


def matching(
    field: str | None, expression: str, *, any_case: bool = False, whole: bool = False
) -> Filter:
    """With no field it searches all the text of a record, in any case."""
    tests: list[Filter] = []
    for tokens in _alternatives(_TOKEN.findall(expression)):
        starts, ends = tokens[:1] == ["^"], tokens[-1:] == ["$"]
        if field is None and (starts or ends):
            raise Refused("^ and $ need a field, as in FileName=/^cmd/.")
        inner = [part for token in tokens[starts : len(tokens) - ends] for part in _parts(token)]
        before, after = ([] if whole or anchored else ["*"] for anchored in (starts, ends))
        found = pattern([*before, *inner, *after], _WILDCARDS)
        tests.append(tree.Is(field, found, not any_case) if field else tree.Has(None, found))
    return either(tests)


def _alternatives(tokens: list[str]) -> list[list[str]]:
    """Each way through the expression, as its tokens."""
    done: list[list[str]] = []
    ways: list[list[str]] = [[]]
    group: list[list[str]] | None = None
    for token in tokens:
        if group is None and token in ("(", "(?:"):
            group = [[]]
        elif group is None and token == "|":
            done, ways = done + ways, [[]]
        elif group is None:
            ways = [[*way, token] for way in ways]
        elif token == ")":
            ways, group = [way + choice for way in ways for choice in group], None
        elif token == "|":
            group.append([])
        else:
            group[-1].append(token)
        if len(done) + len(ways) > _MOST_ALTERNATIVES:
            raise Refused(f"A regular expression may have {_MOST_ALTERNATIVES} alternatives.")
    if group is not None:
        raise Refused("A group of the regular expression is not closed.")
    return done + ways


def _parts(token: str) -> list[str]:
    """A token as the characters of a pattern, in which a backslash makes one literal."""
    if token in _WILD:
        return _WILD[token]
    if re.fullmatch(r"\\[\W_]|[^\\^$*+?()\[\]{}]", token):
        return ["\\" + token[-1]]
    raise Refused(f"{token} is not supported in a regular expression. {_SUPPORTED}")
