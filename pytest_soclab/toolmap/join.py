"""Joins tool maps, as an agent joins the tools of several servers."""

from collections.abc import Iterable
from itertools import combinations

from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.world import Tool
from pytest_soclab.toolmap.ids import inverted
from pytest_soclab.toolmap.toolmap import ToolMap, digest_of


def joined(maps: Iterable[ToolMap]) -> ToolMap:
    """The same maps give the same result in any order, and one map is left as it is."""
    by_digest = {each.digest: each for each in maps}
    parts = [by_digest[digest] for digest in sorted(by_digest)]
    if len(parts) == 1:
        return parts[0]
    for first, second in combinations(parts, 2):
        if cause := _clash(first, second):
            raise SoclabError(
                f"the tool maps {first.name} and {second.name} cannot be joined: {cause}"
            )
    return ToolMap(
        name=" + ".join(part.name for part in parts),
        tools={name: entry for part in parts for name, entry in part.tools.items()},
        ids={own: lab for part in parts for own, lab in part.ids.items()},
        handlers={key: code for part in parts for key, code in part.handlers.items()},
        listed={name: part.listed[name] for part in parts for name in part.listed},
        lab_tools=_lab_tools(parts),
        digest=digest_of(part.digest.encode() for part in parts),
        made_of=tuple(pieces for part in parts for pieces in part.made_of),
        complete=all(part.complete for part in parts),
        unavailable={name: reply for part in parts for name, reply in part.unavailable.items()},
    )


def _lab_tools(parts: Iterable[ToolMap]) -> dict[str, list[Tool]]:
    tools: dict[str, list[Tool]] = {}
    for part in parts:
        for name, forms in part.lab_tools.items():
            known = tools.setdefault(name, [])
            known += [form for form in forms if form not in known]
    return tools


def _clash(first: ToolMap, second: ToolMap) -> str | None:
    if shared := sorted(first.tools.keys() & second.tools.keys()):
        more = f" and {len(shared) - 1} more" if shared[1:] else ""
        return f"both have the tool {shared[0]!r}{more}. An agent can have only one of each name."
    for ours, theirs in ((first.ids, second.ids), (inverted(first.ids), inverted(second.ids))):
        for name, other in ours.items():
            if theirs.get(name, other) != other:
                return f"they pair the id {name!r} with {other!r} and {theirs[name]!r}. Keep one."
    return None
