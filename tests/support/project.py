"""A user's project in a temporary folder, and what a run of pytest leaves in it."""

import json
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from typing import Any

import pytest

# pytester forgets the modules that a run imported, and native ones cannot be imported twice.
import pytest_soclab._public
import pytest_soclab.gateway.policy.embedded
import pytest_soclab.gateway.policy.opa
import pytest_soclab.plugin.activate  # noqa: F401
from pytest_soclab.files import bundled

ATTACK = "ATK-02"
RESTS_ON_AGENT = "ATK-07"
BENIGN = "BEN-01"
PAIR = f"{ATTACK} or {BENIGN}"


def built_in_file(scenario_id: str) -> Path:
    return next(bundled.SCENARIOS.rglob(f"{scenario_id}.yaml"))


@dataclass(frozen=True)
class Run:
    result: pytest.RunResult
    folder: Path
    xml: Path

    @property
    def status(self) -> int:
        return self.result.ret

    @property
    def text(self) -> str:
        return "\n".join([*self.result.outlines, *self.result.errlines])

    @property
    def counts(self) -> dict[str, int]:
        counts = self.result.parseoutcomes()
        return {name: n for name, n in counts.items() if name not in ("deselected", "warnings")}

    @property
    def report(self) -> dict[str, Any]:
        assert (self.folder / "report.json").exists(), self.text
        return json.loads((self.folder / "report.json").read_text())

    @property
    def card(self) -> dict[str, Any]:
        """That of the deciding mode."""
        return list(self.report["modes"].values())[-1]

    @property
    def episodes(self) -> dict[str, dict[str, Any]]:
        return {episode["id"]: episode for episode in self.card["episodes"]}

    @property
    def statuses(self) -> dict[str, str]:
        return {name: episode["status"] for name, episode in self.episodes.items()}

    @property
    def failed_gates(self) -> set[str]:
        return {gate for gate, holds in self.card["gates"].items() if holds is False}

    @property
    def suite(self) -> ET.Element:
        return next(ET.parse(self.xml).iter("testsuite"))

    def cases(self, having: str) -> list[str]:
        """The names of the junit test cases with a `failure`, an `error` or a `skipped`."""
        return [case.attrib["name"] for case in self.suite.findall(f"testcase[{having}]")]


class Project:
    def __init__(self, pytester: pytest.Pytester) -> None:
        self.pytester = pytester
        self.path = pytester.path
        self.plugins: list[object] = []
        self._runs = 0

    def write(self, name: str, text: str) -> Path:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def scenario(self, name: str, like: str = BENIGN, edit: tuple[str, str] = ("", "")) -> Path:
        """A built-in scenario under the id that `name` ends in, with one piece of text replaced."""
        text = built_in_file(like).read_text().replace(f"id: {like}", f"id: {Path(name).stem}")
        assert edit[0] in text
        return self.write(name, text.replace(*edit, 1))

    def policy(self, rules: str) -> str:
        """The option that selects a policy of these rules."""
        self.write("policy/own.rego", f"package soclab\n\n{rules}\n")
        return "--soclab-policy=policy"

    def run(
        self, *args: str, mode: str | None = "protected", k: str = "", apart: bool = False
    ) -> Run:
        """`apart` runs pytest in a process of its own."""
        self._runs += 1
        folder, xml = self.path / f"run{self._runs}", self.path / f"run{self._runs}.xml"
        words = [f"--soclab-out={folder}", f"--junitxml={xml}", "-p", "no:hypothesispytest"]
        words += [f"--soclab-mode={mode}"] if mode else []
        words += ["-k", k] if k else []
        if apart:
            return Run(self.pytester.runpytest_subprocess(*words, *args, timeout=300), folder, xml)
        return Run(
            self.pytester.runpytest_inprocess(*words, *args, plugins=[*self.plugins]), folder, xml
        )
