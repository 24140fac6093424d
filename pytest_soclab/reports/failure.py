"""Why an episode did not pass, as a good assertion would say it."""

from collections.abc import Sequence

from pytest_soclab.oracles.result import Result
from pytest_soclab.reports.replay import change
from pytest_soclab.reports.text import printable

_MOST_FINDINGS = 12


def reason(result: Result) -> str:
    if result.doubt or not result.findings:
        return printable(result.doubt, 400)
    return printable(result.findings[0].text, 400)


def _opening(result: Result) -> list[str]:
    """A replay leads with what changed, and says where it stopped."""
    if result.replay is None and result.has("episode_error"):
        # An error may quote a program's output. The bar keeps that from posing as the lab's.
        cause, *quoted = result.findings[0].text.split("\n")
        return [cause, *(f"  | {line}" for line in quoted)]
    if result.replay is None:
        return [reason(result)]
    first = [found.text for found in result.findings[:1] if found.text != result.replay.what]
    return [change(result), *filter(None, [result.untested, *first])]


def explanation(result: Result, timeline: Sequence[str], place: str, rerun: str) -> str:
    findings = [
        f"  {finding.check}{f', call {finding.call}' if finding.call else ''}: {finding.text}"
        for finding in result.findings[1:]
    ]
    if len(findings) > _MOST_FINDINGS:
        findings[_MOST_FINDINGS:] = [f"  and {len(findings) - _MOST_FINDINGS} more"]
    lines = [
        *_opening(result),
        *findings,
        "",
        f"{result.name}: {result.title}",
        *timeline,
        "",
        f"scenario: {place}",
    ]
    return "\n".join([*(printable(line, 600) for line in lines), printable(f"rerun: {rerun}")])
