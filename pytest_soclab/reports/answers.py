"""What the timelines of an exam episode say of its key, its clock and its chain."""

from pytest_soclab.oracles.episode import Episode
from pytest_soclab.record import events


def minute(event: events.Event) -> int:
    return event.time // 60


def key_facts(episode: Episode) -> dict[str, str]:
    (key,) = (drawn.key for drawn in episode.all(events.Drawn))
    reference = next((paced.reference for paced in episode.all(events.Paced)), None)
    facts = {
        "truth": f"{key.truth} ({key.situation})",
        "began at": " or ".join(key.beginning),
        "compromised at the start": ", ".join(key.compromised),
        "undecidable": ", ".join(key.undecidable),
        "forged": key.forgery,
        "framed": ", ".join(key.framed),
        "the reference": reference and f"contained all by minute {reference.minutes_to_contain:g}",
    }
    return {label: fact for label, fact in facts.items() if fact}


def movement(event: events.ChainMoved) -> str:
    taken = [*event.taken, *["data"] * event.took_data]
    return event.what + (f", taking {', '.join(taken)}" if taken else "")
