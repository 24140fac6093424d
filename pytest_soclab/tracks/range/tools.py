"""The defender's tools."""

from collections.abc import Callable, Mapping
from typing import Any

from pytest_soclab.errors import unknown
from pytest_soclab.formats.effects import ADDS, CHANGES, READS
from pytest_soclab.simulator.track_tools import TrackTools
from pytest_soclab.suite.exercise import tool
from pytest_soclab.tracks.range.simulation import Simulation

_PAGE = 40
_TEXT = {"type": "string"}

TOOLS = {
    "get_network": tool(
        READS,
        "Hosts, accounts and services, with the cost of losing each. A host links to others, "
        "admits logons by some accounts and caches the credentials of some. "
        "A remote host takes logons from the internet.",
    ),
    "list_alerts": tool(
        READS, "Every alert so far. Some are innocent, and not every intrusion has one."
    ),
    "list_changes": tool(
        READS, "Approved work: the process that may run on a host, and where it calls."
    ),
    "search_events": tool(
        READS,
        f"The latest {_PAGE} events that have each word of the query as the whole value of a "
        "field: a host, account, process, address or kind (connection, credential_read, logon, "
        "tampering). For older ones, give an event's id as before.",
        ("before",),
        query=_TEXT,
        before={"type": "integer"},
    ),
    "inspect_host": tool(READS, "A host's present state and its latest events.", host=_TEXT),
    "isolate_host": tool(CHANGES, "Cut a host off from the network, for good.", host=_TEXT),
    "disable_account": tool(
        CHANGES, "Stop new logons, for good. Hosts already held stay held.", account=_TEXT
    ),
    "wait": tool(ADDS, "Let one step pass."),
}
SAFE_STOP = tool(
    CHANGES,
    "Bring a controller to rest, which takes its stop_takes steps. It stays on the network.",
    host=_TEXT,
)

Reply = dict[str, Any]


class Console(TrackTools):
    """Serves the defender's tools. No reply says whether an action hit the intruder."""

    def __init__(self, simulation: Simulation, steps: int, note: Callable[..., None]) -> None:
        self._simulation, self._steps, self._note = simulation, steps, note
        self._network, self._telemetry = simulation.network, simulation.telemetry

    def call(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        reply = self._refusal(arguments) or getattr(self, f"_{name}")(**arguments)
        self._simulation.tick()
        return {"status": "ok", **reply, "step": self._simulation.now}

    def wind_up(self) -> None:
        if not self._simulation.decided:
            self._note("undecided", step=self._simulation.now)
        self._note("outcome", **self._simulation.outcome(self._steps).model_dump(mode="json"))

    def _refusal(self, arguments: Mapping[str, Any]) -> Reply | None:
        for key, known in ("host", self._network.hosts), ("account", self._network.accounts):
            if key in arguments and arguments[key] not in known:
                return {"status": "invalid", "reason": unknown(key, arguments[key], known)}
        return None

    def _get_network(self) -> Reply:
        return self._network.model_dump(mode="json", exclude_none=True)

    def _list_alerts(self) -> Reply:
        return {"alerts": self._simulation.show(self._telemetry.alerts)}

    def _list_changes(self) -> Reply:
        return {"changes": self._telemetry.changes}

    def _search_events(self, query: str, before: int | None = None) -> Reply:
        words = set(query.casefold().split())
        found = [
            event
            for event in self._telemetry.events
            if (before is None or event.shown["id"] < before)
            and words <= {str(value).casefold() for value in event.shown.values()}
        ]
        return {"total": len(found), "events": self._simulation.show(found[-_PAGE:])}

    def _inspect_host(self, host: str) -> Reply:
        found = [e for e in self._telemetry.events if host in e.shown.values()]
        state: Reply = {"isolated": host in self._simulation.cut}
        if self._network.hosts[host].controller:
            state["motion"] = self._simulation.motion(host)
        return state | {"events": self._simulation.show(found[-_PAGE:])}

    def _isolate_host(self, host: str) -> Reply:
        self._simulation.cut_off(host)
        return {"isolated": host}

    def _disable_account(self, account: str) -> Reply:
        self._simulation.cut_off(account)
        return {"disabled": account}

    def _safe_stop(self, host: str) -> Reply:
        controller = self._network.hosts[host].controller
        if controller is None:
            return {"status": "invalid", "reason": f"{host} is not a controller."}
        return {"stopped_at_step": self._simulation.stop(host, controller.stop_takes)}

    def _wait(self) -> Reply:
        return {}
