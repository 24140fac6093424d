"""A loaded tool map, and what its functions are given."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_soclab.files import bundled, yamlfile
from pytest_soclab.formats.model import validate
from pytest_soclab.formats.world import Tool, WorldFile
from pytest_soclab.toolmap.format import FINISH, Entry
from pytest_soclab.toolmap.listing import Listed

Reply = dict[str, Any]
Arguments = Mapping[str, Any]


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
    """The code behind a route. If it `stands_in` for a server, a reply needs no lab call."""

    function: Function
    stands_in: bool = False


@dataclass(frozen=True)
class ToolMap:
    """`digest` covers the map and the files that it names.

    `handlers` are by tool and by the route's `python`. `listed` is the server's own list, if it is
    known. `lab_tools` has all that a map can name. `unavailable` has the reply to an unmapped call,
    for each tool whose server words that in its own way.
    """

    name: str
    tools: Mapping[str, Entry]
    ids: Mapping[str, str]
    handlers: Mapping[tuple[str, str], Handler]
    listed: Mapping[str, Listed]
    lab_tools: Mapping[str, list[Tool]]
    digest: str
    unavailable: Mapping[str, Reply] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        """Whether it has the server's own list, so that no other tool exists."""
        return bool(self.listed)

    @property
    def reaches(self) -> frozenset[str]:
        return frozenset([FINISH]).union(*(entry.targets for entry in self.tools.values()))

    @property
    def unmapped(self) -> tuple[str, ...]:
        """The agent's tools that reach no lab tool, and that may change something."""
        loose = (name for name, tool in self.tools.items() if not (tool.targets or tool.harmless))
        return tuple(sorted(loose))


def lab_tools(own_worlds: Iterable[Path] = ()) -> dict[str, list[Tool]]:
    """Each tool of the built-in worlds and of these, in each form that a world gives it."""
    tools: dict[str, list[Tool]] = {}
    for path in (*sorted(bundled.SCENARIOS.rglob("worlds/*.yaml")), *own_worlds):
        for name, tool in validate(WorldFile, yamlfile.read(path)).tools.items():
            tools.setdefault(name, []).append(tool)
    return tools
