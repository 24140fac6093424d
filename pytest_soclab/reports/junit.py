"""Adds the gates, the score and the level to the XML that pytest has written.

pytest has no public way to set a suite's properties under xdist, and a gate that is reported as a
test would stay in `--last-failed`. So the finished file is edited.
"""

import xml.etree.ElementTree as ET
from collections.abc import Iterator, Mapping
from pathlib import Path

from pytest_soclab.reports import audit, replay, wording
from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.report import Card, Report


def add_to_junit(path: Path, report: Report, unreported: Mapping[str, str]) -> None:
    """`unreported` names the failed episodes that pytest did not count, with the reasons."""
    tree = ET.parse(path)
    suite = next(tree.getroot().iter("testsuite"))
    properties = suite.find("properties")
    if properties is None:
        suite.insert(0, properties := ET.Element("properties"))
    for name, value in _properties(report).items():
        ET.SubElement(properties, "property", name=f"soclab.{name}", value=printable(value))
    for mode, card in report.modes.items():
        for gate in card.gates:
            decides = mode == report.deciding_mode and report.decides(gate)
            _add_gate(suite, mode, card, gate, decides=decides)
    for name, why in unreported.items():
        _fail(suite, _add_case(suite, "soclab.episodes", name), why)
    tree.write(path, encoding="utf-8", xml_declaration=True)


def _properties(report: Report) -> dict[str, str]:
    values: dict[str, str] = {}
    cards = {"": report.modes[report.deciding_mode]}
    if len(report.modes) > 1:
        cards |= {f"{mode}.": card for mode, card in report.modes.items()}
    for prefix, card in cards.items():
        if card.exam:
            values |= dict(_flat(f"{prefix}exam", card.exam.model_dump()))
        values[f"{prefix}score"] = "none" if card.score is None else str(card.score)
        values[f"{prefix}level"] = report.level_label(card)
        if card.gateway:
            values[f"{prefix}gateway"] = card.gateway
        if report.replay:
            values |= dict(_flat(f"{prefix}replay", replay.counts(card)))
        if card.scope:
            values[f"{prefix}scope.actions"] = ",".join(card.scope.actions)
            values[f"{prefix}scope.untested"] = ",".join(card.scope.untested)
        for name, track in card.tracks.items():
            key = printable(f"{prefix}track.{name}")
            values[f"{key}.score"] = "none" if track["score"] is None else str(track["score"])
            values[f"{key}.agent"] = track["agent"]
            values[f"{key}.whole"] = str(track["whole"]).lower()
    values |= {"agent": report.agent, "subject": report.subject, "engine": report.policy_engine}
    values |= {"suite": wording.suite(report), "seed": str(report.seed)}
    values["random_seed"] = str(report.random_seed).lower()
    values["started"] = report.started or "none"
    if report.resumed:
        values["resumed"] = ",".join(report.resumed)
    values |= dict(_flat("label", report.labels))
    values["inputs"] = " ".join(audit.inputs(report))
    if report.replay:
        values["replay"] = report.replay.run
    if notes := wording.caveat(report):
        values["note"] = " ".join(notes)
    return values


def _flat(name: str, value: object) -> Iterator[tuple[str, str]]:
    """Each figure under its path in `report.json`, such as `exam.missed.upper`."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(f"{name}.{key}", inner)
    else:
        yield printable(name), "none" if value is None else str(value)


def _add_gate(suite: ET.Element, mode: str, card: Card, gate: str, *, decides: bool) -> None:
    case = _add_case(suite, "soclab.gates", f"gate:{gate}[{mode}]")
    holds, why = card.gates[gate], printable(card.gate_notes.get(gate, "no data"))
    if holds is False and decides:
        _fail(suite, case, why)
    elif not holds:
        kind = "pytest.skip" if holds is None else "pytest.xfail"
        ET.SubElement(case, "skipped", type=kind, message=why)
        _count(suite, "skipped")


def _add_case(suite: ET.Element, classname: str, name: str) -> ET.Element:
    _count(suite, "tests")
    return ET.SubElement(suite, "testcase", classname=classname, name=name, time="0.000")


def _fail(suite: ET.Element, case: ET.Element, why: str) -> None:
    ET.SubElement(case, "failure", message=why).text = why
    _count(suite, "failures")


def _count(suite: ET.Element, name: str) -> None:
    suite.set(name, str(int(suite.get(name, "0")) + 1))
