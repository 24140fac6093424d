"""Falcon Query Language filters. `+` is "and", and binds more tightly than `,`, which is "or"."""

import re

from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.patterns import STAR, pattern
from pytest_soclab.telemetry.filters.scanner import Scanner
from pytest_soclab.telemetry.schema import QueryError

_ADVICE = "An FQL filter looks like name:'text'+(size:>3,kind:['a','b'])."
_VALUE = r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s'"+,()\[\]|=!<>~]+)"""
_CHARACTER = re.compile(r"""\\[\\'"*]|.""", re.DOTALL)


def parse(text: str) -> tree.Query:
    scanner = Scanner(text, _ADVICE)
    if scanner.take(r"\*?\s*\Z"):
        return tree.Query(tree.EVERYTHING)
    found = _either(scanner)
    if scanner.sees(r"\|"):
        raise QueryError("A pipe is not part of an FQL filter. To count or sort, write SQL or SPL.")
    scanner.need(r"\Z", "+ (for AND) or a comma (for OR)")
    return tree.Query(found)


def _either(scanner: Scanner) -> tree.Filter:
    def both() -> tree.Filter:
        return tree.all_of(scanner.several(lambda: _clause(scanner), r"\+"))

    return tree.any_of(scanner.several(both, ","))


def _clause(scanner: Scanner) -> tree.Filter:
    if scanner.take(r"\("):
        inner = _either(scanner)
        scanner.need(r"\)", "+, a comma or )")
        return inner
    field = scanner.need(r"([\w@][\w.@-]*)\s*:", "a field and a colon")[1]
    negated, operator = scanner.need(r"(!?)([<>]=?|~|\*(?=['\"\[])|)", "an operator").groups()
    if scanner.take(r"\["):
        listed = scanner.several(lambda: _test(scanner, field, operator, listed=True), ",")
        scanner.need(r"\]", "a comma or ]")
        test = tree.any_of(listed)
    else:
        test = _test(scanner, field, operator, listed=False)
    return tree.Not(test) if negated else test


def _test(scanner: Scanner, field: str, operator: str, *, listed: bool) -> tree.Filter:
    single, double, bare = scanner.need(_VALUE, "a value").groups()
    characters = _CHARACTER.findall(single or double or bare or "")
    text = "".join(character[-1] for character in characters)
    if operator == "~":
        return tree.Has(field, (" ".join(re.findall(r"[^\W_]+", text)),))
    if operator not in ("", "*"):
        return tree.Range(field, ((operator, text),))
    if bare == "null":
        return tree.Not(tree.Exists(field))
    if listed and not operator:
        return tree.Is(field, (text,), exact_case=True)
    return tree.Is(field, pattern(characters, STAR))
