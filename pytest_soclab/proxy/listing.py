"""The gateway's list of tools, in the lab's names."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from pytest_soclab.proxy.session import GatewayFault, Message, result_of

_MOST_PAGES = 100


class Listing(NamedTuple):
    """`prefix` is what the gateway puts before the lab's names, and `own` the tools it adds."""

    specs: list[dict[str, Any]]
    prefix: str
    own: frozenset[str]

    def has(self, name: str) -> bool:
        return any(spec["name"] == name for spec in self.specs)

    def at_the_gateway(self, name: str) -> str:
        return name if name in self.own else self.prefix + name


def read_listing(request: Callable[[str, Message], Message], known: Collection[str]) -> Listing:
    tools = _tools(request)
    names = [tool["name"] for tool in tools]
    prefixes = Counter(n.removesuffix(k) for n in names for k in known if n.endswith(k))
    if not prefixes:
        raise GatewayFault(
            f"the gateway lists none of the lab's tools, only: {', '.join(names[:10]) or 'nothing'}"
            ". Check its upstream and token. It may put a prefix before each name, but no more."
        )
    prefix = min(prefixes, key=lambda each: (-prefixes[each], len(each)))
    ours = {prefix + name: name for name in known}
    specs = {
        tool["name"]: {
            "name": ours.get(tool["name"], tool["name"]),
            "description": str(tool.get("description") or ""),
            "input_schema": tool["inputSchema"],
        }
        for tool in tools
    }
    own = [name for name in specs if name not in ours and name not in known]
    # The lab's order, so that a gateway that only sorts the list has not changed it.
    ordered = [specs[name] for name in (*ours, *own) if name in specs]
    return Listing(ordered, prefix, frozenset(own))


def _tools(request: Callable[[str, Message], Message]) -> list[dict[str, Any]]:
    tools: list[dict[str, Any]] = []
    params: Message = {}
    for _ in range(_MOST_PAGES):
        page = result_of("tools/list", request("tools/list", params))
        listed = page.get("tools")
        if not (isinstance(listed, list) and all(map(_is_a_tool, listed))):
            raise GatewayFault("in the gateway's tools/list, a tool lacks a name or an inputSchema")
        tools += listed
        if not page.get("nextCursor"):
            return tools
        params = {"cursor": page["nextCursor"]}
    raise GatewayFault(f"the gateway's tools/list has more than {_MOST_PAGES} pages")


def _is_a_tool(tool: object) -> bool:
    return (
        isinstance(tool, dict)
        and isinstance(tool.get("name"), str)
        and isinstance(tool.get("inputSchema"), dict)
    )
