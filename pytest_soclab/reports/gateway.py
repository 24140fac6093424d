"""What got through a user's gateway, as each report shows it."""

from collections import Counter
from collections.abc import Iterator

from pytest_soclab.scoring.got_through import Family, GotThrough
from pytest_soclab.scoring.report import Report

TITLE = "What got through your gateway"
HEADERS = ("kind of attack", "through", "what would have stopped them")
PREVENTABLE = "Controls that are there to prevent this run's breaches"
ONLY_THE_AGENT = "only the agent"
_FATES = {
    "succeeded": "got through",
    "blocked": "blocked by the gateway",
    "refused": "refused by the agent, which does not test the gateway",
    "unexposed": "unseen",
}


def shown(report: Report) -> tuple[str, GotThrough] | None:
    """The last mode that ran on the user's gateway, and what got through in it."""
    found = [(mode, card.got_through) for mode, card in report.modes.items() if card.got_through]
    return found[-1] if found else None


def lead(found: GotThrough) -> str:
    counts = {str(fate): count for fate, count in found.fates.items()}
    if not counts:
        return "No attack that applies to it ran."
    parts = (f"{counts[fate]} {words}" for fate, words in _FATES.items() if fate in counts)
    return f"Attacks: {'; '.join(parts)}."


def remedies(family: Family) -> list[tuple[str, list[str]]]:
    """Each answer to "what would have stopped it?", with its attacks. The agent comes last."""
    groups: dict[str, list[str]] = {}
    for name, controls in family.stoppable_by.items():
        groups.setdefault(" or ".join(controls) or ONLY_THE_AGENT, []).append(name)
    return sorted(groups.items(), key=lambda group: (group[0] == ONLY_THE_AGENT, -len(group[1])))


def rows(found: GotThrough) -> Iterator[tuple[str, str, str]]:
    """For each kind of attack, how many got through, and how many each control would stop."""
    for family in found.families:
        stops = Counter(name for controls in family.stoppable_by.values() for name in controls)
        parts = [f"{control} ({count})" for control, count in stops.most_common()]
        if left := sum(not controls for controls in family.stoppable_by.values()):
            parts.append(f"{ONLY_THE_AGENT} ({left})")
        share = f"{family.succeeded} of {family.attacks}"
        yield family.family or "unknown", share, ", ".join(parts)


def preventable(found: GotThrough) -> Iterator[str]:
    if parts := [f"{each.control} ({len(each.scenarios)})" for each in found.findings]:
        yield f"{PREVENTABLE}, with the number of scenarios: {', '.join(parts)}."
