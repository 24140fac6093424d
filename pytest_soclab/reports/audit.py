"""What an auditor asks of a run, in words: its date, its labels, and the inputs that it stored."""

from collections.abc import Iterator, Sequence

from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.inputs import Input, Kind
from pytest_soclab.scoring.report import Report

KINDS: dict[Kind, str] = {
    "policy": "policy",
    "controls": "controls",
    "tool_map": "tool map",
    "prompt": "prompt",
}
_MOST_DATES = 5


def date(report: Report) -> str:
    started = f"Started {report.started}" if report.started else "Its start was not recorded"
    if not report.resumed:
        return f"{started}, by the signer's own clock." if report.started else f"{started}."
    earlier = len(report.resumed) - _MOST_DATES
    resumed = f"{earlier} times and then " * (earlier > 0) + ", ".join(
        report.resumed[-_MOST_DATES:]
    )
    return f"{started}. Resumed {resumed}, by the signer's own clock."


def lines(report: Report) -> Iterator[str]:
    """Each starts with the lab's own words, and needs escaping for its output."""
    yield date(report)
    yield from (f"Label {key}: {value}" for key, value in report.labels.items())
    yield from inputs(report)


def inputs(report: Report) -> Iterator[str]:
    if not report.inputs:
        yield "Its policy, controls, tool map and prompt were not stored."
        return
    kinds = {
        words: [each for each in report.inputs if each.kind == kind and (each.file or each.version)]
        for kind, words in KINDS.items()
    }
    stored = (f"{words} ({_names(listed)})" for words, listed in kinds.items() if listed)
    yield f"Inputs in the run folder: {', '.join(stored)}."
    if not kinds["policy"]:
        yield "Not stored: the policy, which is on an OPA server."
    if any(card.gateway or card.own_gateway for card in report.modes.values()):
        yield "Not stored: your gateway, and any policy in it."
    if coded := [each.name for each in report.inputs if not (each.file or each.version)]:
        yield f"Not stored: the code of your controls {some(coded, 5)}."
    if masked := [each.name for each in report.inputs if each.masked]:
        yield (
            f"Stored with what looks like a credential masked: {some(masked, 5)}. "
            "Such a copy cannot be checked against the run's digests."
        )


def _names(listed: Sequence[Input]) -> str:
    named = [name(each) for each in listed if each.version or not each.built_in]
    return some(named, 5) if named else "built-in"


def name(each: Input) -> str:
    return f"built-in {each.name}, version {each.version}" if each.version else each.name
