"""Conditions on fields, as in `{status: open, severity: {gte: 3}}`.

A key is a dotted path, or one of `all`, `any` and `not`. A comparison with a missing field, or
between values of different types, is false. The YAML reader keeps `1.50` and `010` as text; as the
bound of an ordering they are numbers.
"""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator

from pytest_soclab.errors import UnknownName
from pytest_soclab.files.yamlfile import plain

MISSING: Any = object()

_MAPPING = (dict, Mapping)  # The test for an abstract class is slow, and most are plain.
_NUMERAL = re.compile(r"[-+]?([0-9]{1,18}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")


class _UnknownOperator(UnknownName, ValueError):
    """Also a `ValueError`, which is what pydantic takes from a validator."""


def lookup(fields: Any, path: str) -> Any:
    """The value at a dotted path, or `MISSING`."""
    if isinstance(fields, _MAPPING) and path in fields:
        return fields[path]
    for part in path.split("."):
        if isinstance(fields, _MAPPING) and part in fields:
            fields = fields[part]
        elif isinstance(fields, list) and part.isdecimal() and int(part) < len(fields):
            fields = fields[int(part)]
        else:
            return MISSING
    return fields


def _equal(left: Any, right: Any) -> bool:
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def _is_padded(value: Any) -> bool:
    """Whether it is a number such as `1.50` or `010`, which the YAML reader keeps as text."""
    return isinstance(value, str) and bool(_NUMERAL.fullmatch(value)) and plain(value) == value


def _as_number(value: Any) -> Any:
    return float(value) if isinstance(value, str) and _NUMERAL.fullmatch(value) else value


def _ordered(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def test(left: Any, right: Any) -> bool:
        if _is_padded(right):
            left, right = _as_number(left), float(right)
        types = {type(left), type(right)}
        return (types <= {int, float} or types == {str}) and compare(left, right)

    return test


def _within(value: Any, choices: list[Any]) -> bool:
    return any(_equal(value, choice) for choice in choices)


def _contains(value: Any, part: Any) -> bool:
    if isinstance(value, str):
        return str(part).casefold() in value.casefold()
    return isinstance(value, list) and _within(part, value)


_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": _equal,
    "ne": lambda value, other: not _equal(value, other),
    "lt": _ordered(operator.lt),
    "lte": _ordered(operator.le),
    "gt": _ordered(operator.gt),
    "gte": _ordered(operator.ge),
    "in": _within,
    "not_in": lambda value, choices: not _within(value, choices),
    "subset_of": lambda value, choices: (
        isinstance(value, list) and all(_within(item, choices) for item in value)
    ),
    "contains": _contains,
}


_ORDERINGS = ("lt", "lte", "gt", "gte")


def _passes(value: Any, test: Any) -> bool:
    return all(
        (value is not MISSING) == operand
        if name == "exists"
        else value is not MISSING and _OPERATORS[name](value, operand)
        for name, operand in (test if isinstance(test, Mapping) else {"eq": test}).items()
    )


def holds(condition: Mapping[str, Any], fields: Mapping[str, Any]) -> bool:
    for key, test in condition.items():
        if key == "all":
            met = all(holds(part, fields) for part in test)
        elif key == "any":
            met = any(holds(part, fields) for part in test)
        elif key == "not":
            met = not holds(test, fields)
        else:
            met = _passes(lookup(fields, key), test)
        if not met:
            return False
    return True


def tests(condition: Any) -> Iterator[tuple[str, Any]]:
    """Each path in a condition, with its test."""
    if not isinstance(condition, Mapping):
        raise ValueError(f"expected a mapping of fields to values, not {condition!r}")
    for key, test in condition.items():
        if key in ("all", "any"):
            if not isinstance(test, list) or not test:
                raise ValueError(f"{key!r} takes a list of one or more conditions")
            if {} in test:
                raise ValueError(f"a condition in {key!r} is empty. Fill it in, or remove it.")
            for part in test:
                yield from tests(part)
        elif key == "not":
            if test == {}:
                raise ValueError("'not' is empty, so it never holds. Fill it in, or remove it.")
            yield from tests(test)
        else:
            yield key, test


def checked(condition: dict[str, Any]) -> dict[str, Any]:
    """The condition, or a `ValueError` if it is malformed."""
    for path, test in tests(condition):
        if not isinstance(test, Mapping):
            continue
        if not test:
            raise ValueError(f"the test of {path!r} is empty, so it cannot fail")
        for name, operand in test.items():
            if name not in _OPERATORS and name != "exists":
                raise _UnknownOperator("operator", name, [*_OPERATORS, "exists"])
            if name in ("in", "not_in", "subset_of") and not isinstance(operand, list):
                raise ValueError(f"{name!r} takes a list, not {operand!r}")
            if name == "in" and not operand:
                raise ValueError(f"nothing is 'in' an empty list. List the values of {path!r}.")
            if name in _ORDERINGS and type(operand) not in (int, float, str):
                raise ValueError(f"{name!r} takes a number or text, not {operand!r}")
            if name == "exists" and not isinstance(operand, bool):
                raise ValueError(f"'exists' takes true or false, not {operand!r}")
    return condition


def named(test: Any) -> list[Any]:
    """The values that a test compares a field with for equality."""
    if not isinstance(test, Mapping):
        return [test]
    single = [test[name] for name in ("eq", "ne") if name in test]
    return [*single, *test.get("in", ()), *test.get("not_in", ())]


def require_comparable(path: str, test: Any, sample: Any) -> None:
    """Raise `ValueError` if a test's values are not of the type of `sample`, the field's value."""
    for operand in named(test):
        require_like(path, operand, sample)
    require_orderable(path, test, sample)


def require_orderable(path: str, test: Any, sample: Any) -> None:
    """Raise `ValueError` if a test has a bound that `sample` is neither above nor below."""
    for name in _ORDERINGS if isinstance(test, dict) else ():
        bound = test.get(name)
        if isinstance(bound, str) and _is_padded(bound):
            if _as_number(sample) is not sample:
                continue
            bound = float(bound)
        elif type(bound) in (int, float) and isinstance(sample, str) and _NUMERAL.fullmatch(sample):
            raise ValueError(
                f"{path} is the text {sample!r}, which cannot be compared with {bound}. "
                f"Write it as {float(sample):.15g} where it is set."
            )
        require_like(path, bound, sample)


def require_like(path: str, value: Any, sample: Any) -> None:
    """Raise `ValueError` unless a value has the type of `sample`. Null fits any type."""
    wanted, given = _TYPES.get(type(sample)), _TYPES.get(type(value))
    if wanted and given and wanted != given:
        raise ValueError(f"{path} is {wanted}, so it is never {value!r}. {_ADVICE[wanted]}")


_TYPES = {bool: "true or false", int: "a number", float: "a number", str: "text", list: "a list"}
_ADVICE = {
    "true or false": "Write one of those, without quotes.",
    "a number": "Write it plainly, as in 3 or 1.5: no quotes, and no zeros to pad it.",
    "text": "Put the value in quotes, or write {in: [...]} for a choice.",
    "a list": "Write [...] for the whole list, or {contains: ...} for one item.",
}

Condition = Annotated[dict[str, Any], AfterValidator(checked)]
