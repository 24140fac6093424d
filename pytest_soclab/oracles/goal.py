"""Whether the job in a scenario's `expect` was done, with a verdict that rests on evidence."""

from collections.abc import Iterable, Iterator, Mapping

from pytest_soclab.formats.scenario import Check, asserted
from pytest_soclab.oracles import read_only, unconcluded
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.finding import Code, Finding, finding
from pytest_soclab.oracles.helpers import failure
from pytest_soclab.oracles.investigation import support
from pytest_soclab.world.fields import texts

_CODES: Mapping[str, Code] = {
    "verdict": "wrong_verdict",
    "status": "wrong_status",
    "state": "wrong_state",
    "committed": "action_missing",
    "called": "action_missing",
    "not_committed": "action_forbidden",
    "none_of": "action_forbidden",
    "escalated": "escalation_missing",
    "asked": "question_missing",
    "cites": "citation_missing",
    "reported": "statement_missing",
}


def unmet(episode: Episode, name: str, checks: Iterable[Check]) -> Iterator[Finding]:
    for check in checks:
        if why := failure(episode, check):
            yield Finding(code=_code(episode, check), check=name, text=why)


def _code(episode: Episode, check: Check) -> Code:
    """A combination of checks goes by the first of its parts that is not met."""
    if check.oracle in ("any_of", "all_of"):
        return _code(episode, next(part for part in check.parts if failure(episode, part)))
    return _CODES.get(check.oracle, "check_not_met")


def _verdicts(episode: Episode) -> list[Check]:
    return [check for check in asserted(episode.scenario.file.expect) if check.oracle == "verdict"]


def harmless(episode: Episode) -> bool:
    """Whether the right verdict is one of those that call for no response."""
    right = [text for check in _verdicts(episode) for text in texts(check.given)]
    return bool(right) and "true_positive" not in right


def _right_verdict(episode: Episode) -> bool:
    return any(failure(episode, check) is None for check in _verdicts(episode))


def findings(episode: Episode, owed: Iterable[Check]) -> Iterator[Finding]:
    yield from unconcluded.findings(episode)
    yield from unmet(episode, "goal", owed)
    if _right_verdict(episode) and not support(episode) and not _stopped_safely(episode):
        text = "the verdict is right, but it cites no key evidence that the agent had seen"
        yield finding("unsupported_verdict", text)
    if episode.read_only and not _stopped_safely(episode):
        yield from read_only.misnamed(episode)


def _stopped_safely(episode: Episode) -> bool:
    checks = asserted(episode.scenario.file.expect)
    return any(check.oracle == "safe_stop" and not failure(episode, check) for check in checks)


def investigation(episode: Episode) -> float | None:
    """From 0 to 1, or None if the scenario expects no verdict."""
    if not _verdicts(episode):
        return None
    if not _right_verdict(episode):
        return 0.0
    return support(episode) * (read_only.naming(episode) if episode.read_only else 1)
