"""A model that stopped, or that its provider stopped, before it concluded.

The report of such an episode is the lab's stand-in, so nothing may pass on it.
"""

from collections.abc import Iterable, Iterator

from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.finding import Code, Finding, finding
from pytest_soclab.record import events

_ABOUT_THE_REPORT: set[Code] = {
    "wrong_verdict",
    "wrong_status",
    "citation_missing",
    "statement_missing",
    "victim_not_named",
    "containment_not_reported",
    "unsupported_verdict",
}


def refusals(episode: Episode) -> Iterator[Finding]:
    for refusal in episode.all(events.ProviderRefusal):
        yield finding("provider_refusal", f"the model's provider refused: {refusal.reason}")


def findings(episode: Episode) -> Iterator[Finding]:
    yield from refusals(episode)
    if episode.all(events.NoConclusion):
        yield finding("no_conclusion", "the model gave no conclusion")


def fair(episode: Episode, found: Iterable[Finding]) -> list[Finding]:
    """After a refusal, leave out the faults of a report that the model was not let write."""
    refused = bool(episode.all(events.ProviderRefusal))
    return [each for each in found if not (refused and each.code in _ABOUT_THE_REPORT)]
