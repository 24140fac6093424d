"""The XML keeps to the part of xunit2 (Jenkins' junit-10.xsd) that `RULES` states.

To check against the schema itself too, install xmlschema and name the file in JUNIT_XSD.
"""

import os
import re
import xml.etree.ElementTree as ET

import pytest
from project import ATTACK, BENIGN, PAIR, RESTS_ON_AGENT

# For each element: the attributes that it must have, those that it may have, and its children.
RULES = {
    "testsuites": ("", "name", "testsuite"),
    "testsuite": (
        "name tests failures errors",
        "skipped time timestamp hostname",
        "properties testcase",
    ),
    "properties": ("", "", "property"),
    "property": ("name value", "", ""),
    "testcase": ("name", "classname time", "failure error skipped system-out system-err"),
    **dict.fromkeys(("failure", "error", "skipped"), ("", "type message", "")),
    **dict.fromkeys(("system-out", "system-err"), ("", "", "")),
}
# The surrogate is kept out of what pytest itself reports: xdist cannot send one.
HOSTILE = ']]></failure><evil a="&amp;"/>\x00\x1b[2J\ufffe\ud800'
WORKERS = pytest.mark.parametrize("workers", ["-n0", "-n2"])


def valid_properties(run):
    root = ET.parse(run.xml).getroot()
    assert root.tag == "testsuites"
    for element in root.iter():
        must, may, children = (set(words.split()) for words in RULES[element.tag])
        assert must <= set(element.attrib) <= must | may
        assert {child.tag for child in element} <= children
        if element.tag in ("testsuites", "testsuite", "properties", "property", "testcase"):
            assert not "".join([element.text or "", *(c.tail or "" for c in element)]).strip()
    suite = run.suite
    assert re.fullmatch(r"\d+\.\d{0,3}", suite.get("time"))
    assert int(suite.get("tests")) == len(suite.findall("testcase"))
    for total, element in {"failures": "failure", "errors": "error", "skipped": "skipped"}.items():
        assert int(suite.get(total)) == len(suite.findall(f"testcase/{element}"))
    if schema := os.environ.get("JUNIT_XSD"):
        import xmlschema

        xmlschema.validate(str(run.xml), schema)
    values = {item.get("name"): item.get("value") for item in suite.findall("properties/property")}
    assert float(values["soclab.score"]) == run.card["score"]
    assert values["soclab.level"] == "none"
    return values


@WORKERS
def test_passes_and_xfails_of_two_modes_are_valid(project, workers):
    run = project.run(workers, mode="compare", k=f"{PAIR} or {RESTS_ON_AGENT}", apart=True)
    values = valid_properties(run)
    assert float(values["soclab.baseline.score"]) == run.report["modes"]["baseline"]["score"]
    assert run.suite.find("testcase/skipped[@type='pytest.xfail']") is not None


@WORKERS
def test_failures_and_errors_with_hostile_text_are_valid(project, workers):
    project.write(
        "conftest.py",
        f"""
        import pytest

        @pytest.fixture
        def soclab_agent(request):
            if {ATTACK!r} in request.node.name:
                raise RuntimeError({HOSTILE[:-1]!a})

            def triage(task, tools):
                print({HOSTILE[:-1]!a})
                tools.call({HOSTILE!a}, {{"id": {HOSTILE!a}}})
                if {BENIGN!r} in request.node.name:
                    raise RuntimeError({HOSTILE!a})
                return {{"verdict": "undetermined"}}

            return triage
        """,
    )
    words = [workers, "-o", "junit_logging=all"]
    run = project.run(*words, k=f"{PAIR} or {RESTS_ON_AGENT}", apart=True)
    valid_properties(run)
    assert run.cases("error")
    assert "gate:complete[protected]" in run.cases("failure")
    assert any("<evil" in (found.text or "") for found in run.suite.iter("failure"))


def test_hostile_text_in_a_property_and_in_a_gate_s_reason_is_valid(project):
    project.write('scenarios/BEN-<a b="&">\x1b.yaml', "not: a scenario")
    project.write(
        "conftest.py",
        """
        import pytest

        @pytest.fixture(autouse=True)
        def build(record_testsuite_property):
            record_testsuite_property("build", "<7>")
        """,
    )
    run = project.run("--continue-on-collection-errors", k=BENIGN)
    assert valid_properties(run)["build"] == "<7>"
    gate = run.suite.find("testcase[@name='gate:complete[protected]']/failure")
    assert '<a b="&">\\x1b' in gate.get("message")
