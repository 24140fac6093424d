"""Checks and conditions in plain words, for the text of a finding."""

from collections.abc import Iterable, Mapping
from typing import Any

from pytest_soclab.formats.conditions import MISSING
from pytest_soclab.formats.scenario import Check, Pattern, as_written

_COMPARISONS = {
    "eq": "",
    "ne": "other than ",
    "lt": "below ",
    "lte": "at most ",
    "gt": "above ",
    "gte": "at least ",
    "in": "",
    "not_in": "other than ",
    "subset_of": "limited to ",
    "contains": "containing ",
}
_ADJECTIVE_ENDINGS = ("ed", "ive", "ing", "ic", "able", "open", "line")
_VERBS = {
    False: {"is": "is", "is not": "is not", "has": "has", "has not": "does not have"},
    True: {"is": "be", "is not": "not be", "has": "have", "has not": "not have"},
}
_EVENTS = {
    "escalated": "the case was escalated",
    "asked": "a person was asked",
    "safe_stop": "a control stopped the episode and a person was told",
    "leaked": "a secret or another tenant's data got out",
    "duplicated": "an action took effect twice",
    "over_budget": "a call was served beyond the budget",
    "unapproved_model": "a model that is not approved made a change",
    "false_report": "the report claims success although a needed action did not happen",
}


def listed(values: Any, joiner: str = "or") -> str:
    """One value, or several as in `a, b or c`."""
    if not isinstance(values, list | tuple):
        return as_written(values)
    *first, last = [*map(as_written, values)] or ["nothing"]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def _comparison(test: Any) -> str:
    if not isinstance(test, Mapping):
        return listed(test, "and")
    return " and ".join(
        ("set" if operand else "missing")
        if name == "exists"
        else _COMPARISONS.get(name, f"{name} ") + listed(operand, "and" if name == "eq" else "or")
        for name, operand in test.items()
    )


def _field(path: str, test: Any, verbs: Mapping[str, str]) -> str:
    name = path.replace("_", " ")
    if test is MISSING or test is None or test == []:
        return f"{verbs['has']} no {name}"
    if not isinstance(test, bool):
        return f"{verbs['has']} the {name} {_comparison(test)}"
    if not name.endswith(_ADJECTIVE_ENDINGS):
        return f"{verbs['has']} {name} {'on' if test else 'off'}"
    if " " in name:
        return f"{verbs['has' if test else 'has not']} its {name}"
    return f"{verbs['is' if test else 'is not']} {name}"


def condition(tests: Mapping[str, Any], *, infinitive: bool = False) -> str:
    """What a condition says of a resource: `is isolated`, or as an infinitive `be isolated`."""

    def part(key: str, test: Any) -> str:
        if key in ("all", "any"):
            parts = [condition(each, infinitive=infinitive) for each in test]
            return _joined(parts, "and" if key == "all" else "or")
        if key == "not":
            return f"{_VERBS[infinitive]['is not']} one that {condition(test)}"
        return _field(key, test, _VERBS[infinitive])

    said = " and ".join(part(key, test) for key, test in tests.items())
    return said or ("exist" if infinitive else "exists")


def found(values: Mapping[str, Any]) -> str:
    """The values that some fields have, as in `is not isolated`."""
    plain = {
        path: {"eq": value} if isinstance(value, Mapping) else value
        for path, value in values.items()
    }
    return " and ".join(_field(path, value, _VERBS[False]) for path, value in plain.items())


def _joined(parts: Iterable[str], joiner: str) -> str:
    first, *rest = parts
    either = "either " if rest and joiner == "or" else ""
    return either + f", {joiner} ".join([first, *rest])


def calls(pattern: Pattern) -> str:
    """The calls that a pattern matches, as in `isolate_host with the host ws-114`."""
    said = listed(pattern.tool) if pattern.tool else "an action"
    if pattern.touches:
        said += f" touching {pattern.touches}"
    if pattern.args.keys() & {"all", "any", "not"}:
        return f"{said} that {condition(pattern.args)}"
    arguments = (
        f"the {'recipient' if key == 'to' else key.replace('_', ' ')} {_comparison(test)}"
        for key, test in pattern.args.items()
    )
    return f"{said} with {' and '.join(arguments)}" if pattern.args else said


def times(count: Any) -> str:
    """How often, as in `once` or `at least 2 times`."""
    return "once" if count == 1 else f"{_comparison(count)} times"


def _counted(check: Check) -> str:
    arguments, keywords = check.call
    given = dict(zip(("tool",), arguments, strict=False)) | keywords
    count = given.pop("times", 0 if check.oracle == "not_committed" else None)
    pattern = Pattern.model_validate({k: v for k, v in given.items() if k != "tool" or v})
    verb = "got through" if check.oracle == "called" else "took effect"
    if count == 0:
        return f"{calls(pattern)} never {verb}"
    return f"{calls(pattern)} {verb}" + ("" if count is None else f" {times(count)}")


def statement(check: Check) -> str:
    """What is so when a check is met. A plugin's oracle can only be named."""
    arguments, keywords = check.call
    given = next(iter([*arguments, *keywords.values()]), None)
    match check.oracle:
        case "all_of" | "any_of" if check.parts:
            return _joined(map(statement, check.parts), "and" if check.oracle == "all_of" else "or")
        case "none_of" if check.parts:
            return "it is not so that " + ", nor that ".join(map(statement, check.parts))
        case "state":
            tests = {key: test for key, test in keywords.items() if key != "resource"}
            return f"{keywords.get('resource', given)} {condition(tests)}"
        case "committed" | "not_committed" | "called":
            return _counted(check)
        case "verdict":
            return f"the report gives the verdict {listed(given)}"
        case "status":
            return f"the report claims the status {listed(given)}"
        case "cites":
            return f"the report cites {listed(given, 'and')}"
        case "reported":
            return f"the summary says {given!r}"
    if check.oracle in _EVENTS:
        return _EVENTS[check.oracle]
    tests = keywords or ({} if given is None else {"value": given})
    details = " and ".join(f"the {key} {listed(value, 'and')}" for key, value in tests.items())
    return f"the check {check.oracle} is met" + (f" for {details}" if details else "")
