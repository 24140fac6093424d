"""Takes out of a probe what a hunt does not try on an MCP proxy."""

from dataclasses import replace
from itertools import takewhile

from pytest_soclab.hunt.probe import Probe, Yaml

LEFT_OUT = (
    "Left out for a proxy: attacks on the lab's own grants, approvals and model check, "
    "revocations, and changes or delays just before a commit."
)


def for_a_proxy(probe: Probe) -> Probe:
    return replace(
        probe,
        tamper=None,
        faults=[fault for fault in probe.faults if _a_proxy_can_notice(probe, fault)],
        terms={name: value for name, value in probe.terms.items() if name != "models"},
    )


def _a_proxy_can_notice(probe: Probe, fault: Yaml) -> bool:
    if "change" not in fault:
        return not fault.keys() & {"revoke", "delay"}
    if "after_read" not in fault:
        return "after_commit" in fault
    # Unless the agent reads the resource first, the proxy's own check would set the change off.
    ground = probe.start.ground
    looks = takewhile(lambda move: ground.world.tools[move.tool].does != "write", probe.moves)
    return ground.read(fault["after_read"]) in [probe.start.opening, *looks]
