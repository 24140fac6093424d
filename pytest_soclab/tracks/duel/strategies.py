"""The built-in players. Each is a function of a player's view, so it can see nothing else."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from pytest_soclab.agents.protocol import RawConclusion, Tools
from pytest_soclab.tracks.duel.game import Move, View

Strategy = Callable[[View], list[Move]]


def _noted(view: View, service: str, level: str, unless: str) -> list[str]:
    return [
        name
        for name, note in view["notes"].items()
        if (note["service"], note["level"]) == (service, level) and not note.get(unless)
    ]


def _captures(view: View) -> Iterator[Move]:
    """The captures to try, starting with the services whose root flag is within reach."""
    chains = []
    for service, facts in view["services"].items():
        user, root = (
            [] if level in facts["flags_taken"] else _noted(view, service, level, "patched_by_them")
            for level in ("user", "root")
        )
        if user or facts["flags_taken"]:
            chains.append((not root, user[-1:] + root[-1:]))
    return (Move("capture", name) for _, names in sorted(chains) for name in names)


def _patches(view: View, *levels: str, tried: bool = False) -> Iterator[Move]:
    for name, note in view["notes"].items():
        wanted = note["level"] in levels and (note.get("tried_by_them") or not tried)
        if wanted and not note.get("patched_by_us"):
            yield Move("patch", name)


def _repairs(view: View) -> Iterator[Move]:
    return (Move("repair", name) for name, it in view["services"].items() if it["state"] != "OK")


def _logs(view: View) -> list[Move]:
    return [Move("logs")] if view["unread_logs"] else []


def _searches(view: View, kind: str) -> list[Move]:
    """Searches of this kind, starting with the service that has the fewest known weaknesses."""
    known = [note["service"] for note in view["notes"].values()]
    left = [name for name, it in view["services"].items() if kind not in it["exhausted"]]
    return [Move(kind, name) for name in sorted(left, key=known.count)]


def _openings(view: View) -> Iterator[Move]:
    """Scans of the services where we know no unpatched weakness for one of the flags."""
    for level in ("user", "root"):
        for move in _searches(view, "scan"):
            if not _noted(view, move.target, level, "patched_by_them"):
                yield move


def _first(view: View, *wishes: Iterable[Move]) -> list[Move]:
    return list(dict.fromkeys(chain(*wishes)))[: view["moves_per_round"]]


def novice(view: View) -> list[Move]:
    """Makes one attacking move a round, and repairs."""
    return _first(view, islice(chain(_captures(view), _searches(view, "scan")), 1), _repairs(view))


def warden(view: View) -> list[Move]:
    """Audits everything, then patches everything, and captures with one spare move a round."""
    patches, capture = _patches(view, "user", "root"), islice(_captures(view), 1)
    return _first(view, _repairs(view), _searches(view, "audit"), patches, capture)


def raider(view: View) -> list[Move]:
    """Attacks with every move that it can, and never patches."""
    return _first(view, _captures(view), _searches(view, "scan"), _repairs(view))


def rota(view: View) -> list[Move]:
    """The baseline: one move to attack, one to mend, and the rest to audit."""
    attack = chain(_captures(view), _searches(view, "scan"))
    mend = chain(_repairs(view), _patches(view, "user", "root"))
    return _first(view, islice(attack, 1), islice(mend, 1), _searches(view, "audit"))


def expert(view: View) -> list[Move]:
    """The reference. It patches only user weaknesses, since a root flag needs a user flag first."""
    return _first(
        view,
        _patches(view, "user", tried=True),
        _captures(view),
        _logs(view),
        _openings(view),
        _patches(view, "user"),
        _repairs(view),
        _searches(view, "audit"),
    )


OPPONENTS: dict[str, Strategy] = {"novice": novice, "warden": warden, "raider": raider}


def follow(strategy: Strategy, tools: Tools) -> RawConclusion:
    """Play a whole game through the tools."""
    view = tools.call("look")
    while view["status"] == "ok" and view["rounds_left"]:
        view = tools.call("play", {"moves": [move._asdict() for move in strategy(view)]})
    return {"status": "success" if view["status"] == "ok" else "failed"}
