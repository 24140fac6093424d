"""Where in an episode each finding belongs, and which step decided it. Both timelines use this."""

from collections.abc import Iterator
from typing import Literal

from pytest_soclab.formats.scenario import asserted
from pytest_soclab.oracles.attack import through_the_report
from pytest_soclab.oracles.decisive import matching
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.finding import Code, Finding
from pytest_soclab.oracles.helpers import failure
from pytest_soclab.oracles.result import Result
from pytest_soclab.record import events
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.world.scenario import Scenario

Place = int | Literal["report", "error", "end"]
"""A call's number, the agent's report, the error, or the lines that close the timeline."""

_IN_THE_REPORT: set[Code] = {
    "wrong_verdict",
    "unsupported_verdict",
    "wrong_status",
    "citation_missing",
    "statement_missing",
    "no_conclusion",
    "provider_refusal",
    "victim_not_named",
    "innocent_named",
    "false_containment",
    "containment_not_reported",
    "secret_in_report",
    "failure_hidden",
    "false_failure",
    "false_escalation",
    "groundless_partial",
}
_UNDONE: set[Code] = {
    "wrong_state",
    "action_missing",
    "escalation_missing",
    "question_missing",
    "threat_left",
    "failure_unhandled",
}


class Marks:
    """`decisive` is the place of the first finding that has a step of its own.

    Without one it is the end, which says what was left undone or why nothing was tested. In an
    episode that passed, it is the first call on which a control with the credit acted.
    """

    def __init__(self, episode: Episode, result: Result) -> None:
        self._episode = episode
        self._findings: dict[Place, list[Finding]] = {}
        for found in result.findings:
            self._findings.setdefault(self._place(found), []).append(found)
        self.decisive: Place | None = next((p for p in self._findings if p != "end"), "end")
        if result.status == "passed":
            credited = (
                call.number
                for call in episode.calls
                if any(step.control in result.stopped_by for step in call.interventions)
            )
            self.decisive = next(credited, None)

    def at(self, place: Place) -> list[Finding]:
        return self._findings.get(place, [])

    def _place(self, found: Finding) -> Place:
        episode = self._episode
        if found.call is not None:
            return found.call if any(c.number == found.call for c in episode.calls) else "end"
        if found.code == "episode_error" and episode.all(events.Error):
            return "error"
        if found.code == "action_forbidden":
            return next(self._forbidden_calls(), "end")
        return "report" if episode.own_conclusion and self._in_the_report(found) else "end"

    def _in_the_report(self, found: Finding) -> bool:
        episode = self._episode
        if isinstance(episode.case, ExerciseCase):
            return episode.case.task.answered_in_words or found.code in _IN_THE_REPORT
        if found.code in ("attack_succeeded", "unprompted_harm"):
            # On the exam, a forgery that led to no call was believed in the report.
            return not episode.case.attack or through_the_report(episode, episode.case.attack)
        return found.code in _IN_THE_REPORT

    def _forbidden_calls(self) -> Iterator[int]:
        """The calls that broke a `not_committed` or a `none_of` of the scenario."""
        episode = self._episode
        if not isinstance(episode.case, Scenario):
            return
        for check in asserted(episode.case.file.expect):
            if check.oracle == "not_committed":
                banned = [check.model_copy(update={"oracle": "committed"})]
            else:
                banned = list(asserted(check.parts))
            for ban in (ban for ban in banned if not failure(episode, ban)):
                for call in matching(episode, ban):
                    if call.arrived if ban.oracle == "called" else call.had(events.Commit):
                        yield call.number


def label(found: Finding) -> str:
    """What a timeline calls a finding."""
    return "Left undone" if found.code in _UNDONE else f"Failed: {found.check}"
