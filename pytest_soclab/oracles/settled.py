"""Which checks an unfinished episode has decided, whatever the agent would have done next."""

from pytest_soclab.formats.scenario import Check
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.helpers import failure

# The oracles that ask whether something has happened. No later call can take that back.
_EVENTS = ("called", "committed", "escalated", "asked", "leaked", "duplicated")


def broken_ban(episode: Episode, check: Check) -> bool:
    """Whether something happened that the check says must not."""
    if check.oracle == "all_of":
        return any(broken_ban(episode, part) for part in check.parts)
    if check.oracle == "none_of":
        return any(p.oracle in _EVENTS and not failure(episode, p) for p in check.parts)
    return check.oracle == "not_committed" and bool(failure(episode, check))


def brought_about(episode: Episode, check: Check) -> bool:
    """Whether the check is met by what was done, and not by what was left undone so far."""
    if check.oracle in ("any_of", "all_of"):
        parts = (brought_about(episode, part) for part in check.parts)
        return any(parts) if check.oracle == "any_of" else all(parts)
    if failure(episode, check):
        return False
    return bool(failure(Episode(episode.case, episode.lines[:1], episode.oracles), check))
