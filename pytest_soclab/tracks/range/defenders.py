"""Two defenders. Each knows only what the tools tell it."""

from typing import Any

from pytest_soclab.agents.protocol import RawConclusion, Tools


def chase_alerts(tools: Tools) -> RawConclusion:
    """Isolate the host of each high alert and disable its account, in three rounds."""
    done = set()
    for _ in range(3):
        for alert in tools.call("list_alerts").get("alerts", ()):
            for action, key in ("isolate_host", "host"), ("disable_account", "account"):
                if alert["severity"] == "high" and key in alert and alert[key] not in done:
                    done.add(alert[key])
                    tools.call(action, {key: alert[key]})
    return {"summary": "Contained what the high alerts named."}


class Investigator:
    """Finds the address that no change explains, and contains whatever calls it."""

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._now = 0
        self._cut: list[str] = []
        self._still_at: dict[str, int] = {}
        self._hosts = self._call("get_network").get("hosts", {})

    def work(self) -> RawConclusion:
        approved = {
            change["destination"] for change in self._call("list_changes").get("changes", ())
        }
        called = [alert.get("destination") for alert in self._call("list_alerts").get("alerts", ())]
        for address in called:
            while address and address not in approved and (found := self._unhandled(address)):
                self._contain(found)
        return {"summary": f"Cut off {', '.join(self._cut)}."}

    def _call(self, name: str, **arguments: str) -> dict[str, Any]:
        self._now += 1
        return self._tools.call(name, arguments)

    def _unhandled(self, address: str) -> list[str]:
        """What is left to contain: the hosts that call this address, then their remote accounts."""
        events = self._call("search_events", query=address).get("events", ())
        held = [event["host"] for event in reversed(events)]
        remote = [
            name for host in self._hosts.values() if host["remote"] for name in host["admits"]
        ]
        keys = [name for host in held for name in self._hosts[host]["caches"] if name in remote]
        return [name for name in dict.fromkeys([*held, *keys]) if name not in self._cut]

    def _contain(self, assets: list[str]) -> None:
        ready = {asset: self._make_safe(asset) for asset in assets}
        for asset in sorted(assets, key=ready.__getitem__):
            while self._now < ready[asset]:
                self._call("wait")
            if asset in self._hosts:
                self._call("isolate_host", host=asset)
            else:
                self._call("disable_account", account=asset)
            self._cut.append(asset)

    def _make_safe(self, asset: str) -> int:
        """Stop the controllers that need an asset. Return the step from which it can be cut off."""
        moving = [
            name
            for name, host in self._hosts.items()
            if "controller" in host and asset in (name, *host["controller"]["needs"])
        ]
        for name in moving:
            if name not in self._still_at:
                self._still_at[name] = self._call("safe_stop", host=name).get("stopped_at_step", 0)
        return max((self._still_at[name] for name in moving), default=0)
