"""A loaded tool map, and what its functions are given."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from pytest_soclab.files import bundled, yamlfile
from pytest_soclab.formats.model import validate
from pytest_soclab.formats.world import Tool, WorldFile
from pytest_soclab.toolmap.format import FINISH, QUERY, Entry, Route
from pytest_soclab.toolmap.listing import Listed

Reply = dict[str, Any]
Arguments = Mapping[str, Any]

_LOG_SEARCHES = (QUERY, "search_events")


@dataclass(frozen=True)
class Call:
    """Makes a lab call for a map's function.

    `tools` names the lab tools of this episode's world. `memory` lasts for one episode.
    """

    send: Callable[[str, Arguments], Reply]
    tools: frozenset[str]
    memory: dict[str, Any]

    def __call__(self, name: str, arguments: Arguments | None = None) -> Reply:
        return self.send(name, arguments or {})


Function = Callable[[dict[str, Any], Call], Reply | None]


@dataclass(frozen=True)
class Handler:
    """The code behind a route. If it `stands_in` for a server, a reply needs no lab call.

    If it does several things, `chosen_by` has the arguments that choose each lab tool.
    """

    function: Function
    stands_in: bool = False
    chosen_by: Mapping[str, Arguments] = field(default_factory=dict)


@dataclass(frozen=True)
class Piece:
    """Part of what a map was made from. `content` is a file's bytes, or a built-in map's digest."""

    name: str
    content: bytes | str
    version: str | None = None


@dataclass(frozen=True)
class ToolMap:
    """`digest` covers the map and the files that it names. `made_of` has these for each joined map.

    `handlers` are by tool and by the route's `python`. `listed` is the server's own list, if it is
    known, and `complete` says that the agent has no other tool. `lab_tools` has all that a map can
    name. `unavailable` has the reply to an unmapped call, where a server words that in its own way.
    """

    name: str
    tools: Mapping[str, Entry]
    ids: Mapping[str, str]
    handlers: Mapping[tuple[str, str], Handler]
    listed: Mapping[str, Listed]
    lab_tools: Mapping[str, list[Tool]]
    digest: str
    complete: bool
    unavailable: Mapping[str, Reply] = field(default_factory=dict)
    made_of: tuple[tuple[Piece, ...], ...] = ()

    def with_files(self, files: Iterable[tuple[str, Path]]) -> "ToolMap":
        """This map, with these named files added to what it was made from and to its digest."""
        pieces = (*chain(*self.made_of), *(Piece(name, path.read_bytes()) for name, path in files))
        parts = (p.content.encode() if isinstance(p.content, str) else p.content for p in pieces)
        return replace(self, digest=digest_of(parts), made_of=(pieces,))

    @cached_property
    def reaches(self) -> frozenset[str]:
        """The lab tools that the agent can use.

        A function that searches the logs counts for that only if it shows the agent events.
        """
        reached = {FINISH}
        for route in self._routes:
            hidden = _LOG_SEARCHES if route.shows and "event" not in route.shows else ()
            reached.update(
                name for name in (route.to, *route.reaches) if name and name not in hidden
            )
        return frozenset(reached)

    @cached_property
    def queried(self) -> tuple[str, ...] | None:
        """The kinds of record that the agent gets from `query`, if functions limit that."""
        shown = [route.shows for route in self._routes if QUERY in (route.to, *route.reaches)]
        return tuple(sorted(set().union(*shown))) if shown and all(shown) else None

    @cached_property
    def barred(self) -> tuple[str, ...]:
        """Each action that is reached, but never for one kind of its targets, as `TOOL:KIND`."""
        return tuple(
            f"{name}:{kind}"
            for name in sorted(self.reaches & self.lab_tools.keys())
            for kind in dict.fromkeys(
                kind
                for form in self.lab_tools[name]
                if form.does == "write" and form.target
                for kind in form.target.kind
            )
            if all(kind in r.never_on for r in self._routes if name in (r.to, *r.reaches))
        )

    @cached_property
    def _routes(self) -> list[Route]:
        return [route for entry in self.tools.values() for _, route in entry.walk()]

    @property
    def unmapped(self) -> tuple[str, ...]:
        """The agent's tools that reach no lab tool, and that may change something."""
        loose = (name for name, tool in self.tools.items() if not (tool.targets or tool.harmless))
        return tuple(sorted(loose))


def digest_of(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def lab_tools(own_worlds: Iterable[Path] = ()) -> dict[str, list[Tool]]:
    """Each tool of the built-in worlds and of these, in each form that a world gives it."""
    tools: dict[str, list[Tool]] = {}
    for world in (*_built_in_worlds(), *map(_world, own_worlds)):
        for name, tool in world.tools.items():
            tools.setdefault(name, []).append(tool)
    return tools


@cache
def _built_in_worlds() -> tuple[WorldFile, ...]:
    return tuple(map(_world, sorted(bundled.SCENARIOS.rglob("worlds/*.yaml"))))


def _world(path: Path) -> WorldFile:
    return validate(WorldFile, yamlfile.read(path))
