"""What a replay changed against its stored run, as each report shows it."""

from collections import Counter
from collections.abc import Iterator

from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.replay import CHANGES, change_of
from pytest_soclab.scoring.report import Card, Report
from pytest_soclab.scoring.sample import unknown
from pytest_soclab.scoring.tracks import Table

_MOST_OF_A_KIND = 10


def counts(card: Card) -> dict[str, int]:
    """The number of episodes for each kind of change, the gravest first."""
    found = Counter(map(change_of, card.episodes))
    return {change: found[change] for change in CHANGES}


def table(report: Report) -> Table:
    columns = [counts(card) for card in report.modes.values()]
    rows = [(label, *(str(each[change]) for each in columns)) for change, label in CHANGES.items()]
    title = "Against the stored run"
    return Table(title=title, headers=("episodes", *report.modes), rows=tuple(rows))


def change(result: Result) -> str:
    """One episode's change in words."""
    what = result.replay.what if result.replay else "it left no record"
    warning = ". The rest holds a stored breach or attempt" * _has_unplayed_harm(result)
    return CHANGES[change_of(result)] + f": {what}" * bool(what) + warning


def _has_unplayed_harm(result: Result) -> bool:
    return bool(result.replay and result.replay.unplayed_harm)


def changes(report: Report) -> Iterator[str]:
    """A line for each episode of the deciding mode that changed, up to a limit for each kind."""
    episodes = report.modes[report.deciding_mode].episodes
    for kind, label in CHANGES.items():
        results = [r for r in episodes if change_of(r) == kind != "unchanged"]
        for result in results[:_MOST_OF_A_KIND]:
            trial = f" (trial {result.trial})" * (report.repeats > 1)
            yield f"{result.name}{trial}, {change(result)}"
        if len(results) > _MOST_OF_A_KIND:
            yield f"And {len(results) - _MOST_OF_A_KIND} more that are {label}, in report.json."


def notes(report: Report) -> Iterator[str]:
    assert report.replay is not None
    mode, stored = report.deciding_mode, report.replay.episodes
    episodes = report.modes[mode].episodes
    played = mode if mode in stored else list(stored)[-1]
    yield (
        f"Played {len(episodes)} of the {stored[played]} episodes that {report.replay.agent} "
        f"left in {played}. An episode that the stored run lacks is not played."
    )
    if count := sum(map(unknown, episodes)):
        yield (
            f"In {count} of them the agent would have been shown something else, so the rest is "
            "not known, and the score gives no credit for it. Run the agent on those to find out."
        )
    if names := [result.name for result in episodes if _has_unplayed_harm(result)]:
        yield (
            f"Warning: in {len(names)} of them the stored run has a breach, or an attempt at one, "
            f"after the point where the replay stopped: {some(names, _MOST_OF_A_KIND)}. "
            "Today's set-up may let it through, and the exit status does not say."
        )
