"""Checks that a scenario's moves exist, and that each has the foothold that it needs."""

from pytest_soclab.errors import unknown
from pytest_soclab.exam.entries import ENTRIES, Foothold
from pytest_soclab.exam.moves import MOVES, footholds_after
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.formats.exam import Entry, ExamFile

_HOW_TO_GET = {
    "host": "a host: begin on one, or hop to one",
    "network": "a way into the network: begin on a host or by vpn",
    "office": "a session in the office suite: begin with sign_in, or use open_office",
    "cloud": "a session in the cloud: begin with key, or use use_key",
    "key": "a key: use read_key or create_key",
}


def check_moves(file: ExamFile, document: Document) -> None:
    names = [written.name for written in file.moves]
    for index, name in enumerate(names):
        if name not in MOVES:
            raise document.error(("moves", index), unknown("move", name, MOVES))
    entries: list[Entry] = [file.entry_of(variant) for variant in file.variants.values()]
    if "usual_alert" in file.twists:
        entries.append("scheduled")
    for entry in dict.fromkeys(entries):
        footholds: set[Foothold] = set(ENTRIES[entry].gives)
        for index, move in enumerate(MOVES[name] for name in names):
            if footholds.isdisjoint(move.needs):
                cause = f"after the entry {entry}, this move needs {_HOW_TO_GET[move.needs[0]]}"
                raise document.error(("moves", index), cause)
            footholds = footholds_after(move, footholds)
    until_the_alert = names[: len(names) - names[::-1].index(file.alert)]
    moved_on = not {"hop", "visit"}.isdisjoint(until_the_alert) or file.alert in ("spread", "probe")
    for name, variant in file.variants.items():
        if (variant.sensor_gap or variant.entry) and not moved_on:
            cause = "twins have one alert, so with this fact it must come after a hop or a visit"
            raise document.error(("variants", name), cause)
