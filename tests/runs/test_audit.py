"""The date, the labels and the stored inputs of a run, and the level in its renderings."""

import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from mock_model import MockModel
from project import BENIGN, PAIR, Project
from signer import rewrite

from pytest_soclab.cli.main import main
from pytest_soclab.errors import SoclabError
from pytest_soclab.files import bundled
from pytest_soclab.record.credentials import scrubbed_file
from pytest_soclab.reports import audit
from pytest_soclab.reports.html import html_report
from pytest_soclab.reports.html.standards import coverage
from pytest_soclab.reports.markdown import markdown_report
from pytest_soclab.runs.headings import misleading
from pytest_soclab.runs.labels import parse_labels
from pytest_soclab.runs.stored import read_run
from pytest_soclab.scoring.scope import Scope

KEY = "sk-" + "madeup" * 4
HOSTILE = "<script>x</script> [a](b)\n# Level L5\x1b[2J"
GLUE = """
from pathlib import Path
Path("ran").touch()
def ping(arguments, call):
    return None
"""
MAP = """
schema: 1
tools:
  ping: {description: Ping., python: "glue.py:ping", reaches: [get_alert]}
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A project with its own of each input, and a run of it."""
    home = tmp_path_factory.mktemp("home")
    shutil.copytree(bundled.POLICY, home / "policy")
    for name, text in {
        "policy/site/data.yaml": "zone: north\n",
        "controls/profiles.yaml": "schema: 1\nprofiles:\n  light: [egress]\n",
        "glue.py": GLUE,
        "map.yaml": MAP,
        "prompt.txt": "Be careful.\r\n",
    }.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_bytes(text.encode("utf-16" if name == "prompt.txt" else "utf-8"))
    given = "mode=light policy=policy controls=controls tools=map.yaml tools=desk out=run"
    given += " agent=anthropic:mock prompt=prompt.txt"
    words = [f"--soclab-{word}" for word in [*given.split(), f"label=note={HOSTILE}"]]
    model = MockModel([])
    with model.serving():
        env = os.environ | {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": KEY}
        subprocess.run(
            [sys.executable, "-m", "pytest", "-k", BENIGN, *words], cwd=home, env=env, check=False
        )
    assert model.requests
    return home


@pytest.fixture
def run(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(home / "run", tmp_path / "run")


@pytest.fixture
def verify(capsys):
    def call(folder):
        capsys.readouterr()
        return main(["verify", str(folder)]), "".join(capsys.readouterr())

    return call


def copies(run):
    inputs = read_run(run).report.inputs
    return {e.name: (run / e.file).read_bytes() for e in reversed(inputs) if e.file}


def test_each_input_is_stored_and_verify_runs_none(home, run, verify):
    stored = copies(run)
    for name in ("policy/site/data.yaml", "policy/decision.rego", "controls/profiles.yaml"):
        assert stored[name.partition("/")[2]] == (home / name).read_bytes()
    assert (stored["glue.py"], stored["map.yaml"]) == (GLUE.encode(), MAP.encode())
    assert stored["prompt.txt"] == b"Be careful.\n"
    assert stored["scoring.yaml"] == (bundled.CONTROLS / "scoring.yaml").read_bytes()
    status, said = verify(run)
    assert (status, "built-in desk, version 1" in said, Path("ran").exists()) == (0, True, False)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("site/data.yaml", "stored policy"),
        ("budgets.yaml", "stored controls"),
        ("profiles.yaml", "mode light"),
        ("glue.py", "stored tool maps"),
        ("desk", "stored tool maps"),
        ("prompt.txt", "stored prompt"),
    ],
)
def test_a_list_without_an_input_is_refused_though_signed(run, verify, name, fault):
    def drop(data):
        if listed := data.get("inputs"):
            listed.remove(next(each for each in listed if each["name"] == name))

    rewrite(run, report=drop, entry=drop)
    status, said = verify(run)
    assert (status, fault in said) == (1, True)


def test_a_changed_copy_is_refused_though_signed(run, verify):
    prompt = next(each for each in read_run(run).report.inputs if each.kind == "prompt")
    (run / prompt.file).write_text("Be bold.")
    rewrite(run)
    status, said = verify(run)
    assert (status, "the copy of prompt.txt" in said) == (1, True)


@pytest.mark.parametrize("change", [{"started": "2020-01-01T00:00:00Z"}, {"labels": {"a": "b"}}])
def test_the_report_must_have_the_plans_date_and_labels(run, verify, change):
    rewrite(run, report=lambda data: data.update(change))
    status, said = verify(run)
    assert (status, f"report.json: {next(iter(change))}" in said) == (1, True)


def test_a_label_stays_text(run, verify):
    assert read_run(run).report.labels == {"note": HOSTILE}
    markdown, page = ((run / name).read_text() for name in ("report.md", "report.html"))
    assert "Label note: &#60;script" in markdown
    assert "&lt;script&gt;x" in page
    for text in (markdown, page, verify(run)[1]):
        assert "2026-01-01T00:00:00Z, by the signer" in text
        assert "\x1b" not in text
        assert "\n# Level" not in text


def test_a_resumption_adds_its_date_and_keeps_the_labels(pytester, monkeypatch, verify):
    project = Project(pytester)
    first = project.run("--soclab-label=version=1", k=BENIGN)
    again = (f"--soclab-out={first.folder}", "--soclab-resume")
    assert first.suite.find(".//property[@name='soclab.label.version']").get("value") == "1"
    for label, why in (("version=2", "began with version=1"), ("owner=me", "no label owner")):
        refused = project.run(*again, f"--soclab-label={label}", k=PAIR)
        assert (refused.status, why in refused.text) == (4, True)
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    before = datetime.now(UTC).replace(microsecond=0)
    assert "Label version: 1" in project.run(*again, k=PAIR).text
    report = read_run(first.folder).report
    assert (report.started, report.labels) == ("2026-01-01T00:00:00Z", {"version": "1"})
    assert before <= datetime.fromisoformat(*report.resumed) <= datetime.now(UTC)
    assert verify(first.folder)[0] == 0


def test_a_credential_in_an_input_is_masked_and_said_to_be(pytester, verify):
    project = Project(pytester)
    shutil.copytree(bundled.POLICY, project.path / "policy")
    project.write("policy/feed.json", json.dumps({"feed": KEY}))
    run = project.run("--soclab-policy=policy", f"--soclab-label=note=with {KEY}", k=BENIGN)
    assert not [path for path in run.folder.rglob("*.*") if KEY.encode() in path.read_bytes()]
    assert copies(run.folder)["feed.json"] == b'{"feed": "[credential]"}'
    status, said = verify(run.folder)
    assert (run.status, status) == (0, 0)
    for text in (said, run.text, (run.folder / "report.md").read_text()):
        assert "credential masked: feed.json" in text


@pytest.mark.parametrize(
    "text",
    [
        "password: hunter2hunter2 # ours\n",
        '{"api_key": "hunter2hunter2"}',
        'input.token == "hunter2hunter2"',
        "-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----",
    ],
)
def test_a_written_credential_is_found(text):
    assert "hunter2" not in scrubbed_file(text)


@pytest.mark.parametrize("text", ["token := input.grant.token", "Keep the secret: tell no one."])
def test_a_mention_of_a_credential_is_kept(text):
    assert scrubbed_file(text) == text


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["version"], "expected KEY=VALUE"),
        ([KEY], "expected KEY=VALUE"),
        (["=1"], "a key is"),
        (["a b=1"], "a key is"),
        ([f"{KEY}=1"], "a key is"),
        (["a=1", "a=1"], "twice"),
        (["a= "], "empty"),
        (["a=" + "x" * 501], "longer"),
        ([f"a{number}=1" for number in range(21)], "at most"),
    ],
)
def test_a_bad_label_is_refused(typed, cause):
    with pytest.raises(SoclabError, match=cause) as error:
        parse_labels(typed)
    assert KEY not in str(error.value)


def test_labels_are_sorted_and_masked():
    labels = parse_labels(["b=x=y", "api_key=hunter2"])
    assert list(labels.items()) == [("api_key", "[credential]"), ("b", "x=y")]


def with_card(report, **changes):
    card = report.modes["light"].model_copy(update=changes)
    return report.model_copy(update={"modes": {"light": card}})


def test_the_reports_say_what_could_not_be_stored(run):
    report = with_card(read_run(run).report, gateway="command:mine")
    kept = tuple(each for each in report.inputs if each.kind != "policy")
    said = " ".join(audit.inputs(report.model_copy(update={"inputs": kept})))
    assert "Not stored: the policy, which is on an OPA server. Not stored: your gateway" in said


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_a_heading_must_keep_the_marks_and_the_scope_of_its_level(run, name):
    scope = Scope(actions=("isolate_host",), untested=(), unmapped=(), out_of_reach=0)
    report = read_run(run).report.model_copy(update={"scoped": True, "scoring": "custom"})
    report = with_card(
        report, level="L3", level_name="A & B", level_means="", scope=scope, gateway="mine"
    )
    text = markdown_report(report) if name == "report.md" else html_report(report, lambda *_: None)
    assert misleading(name, text, report) == []
    for words in ("scoped, ", "custom, ", ", your gateway", " for isolating hosts", "L3"):
        found = misleading(name, text.replace(words, ""), report)
        assert found[0].startswith("its heading says")


def test_a_ref_counts_once_in_each_edition_of_the_llm_list(run):
    result = read_run(run).report.modes["light"].episodes[0]
    cited = [["LLM06:2025"], ["LLM03:2026"], ["LLM06:2025", "LLM03:2026"]]
    lists = coverage([[result.model_copy(update={"refs": refs})] for refs in cited])
    counted = {(e.ref, e.name, e.scenarios) for each in lists.values() for e in each if e.scenarios}
    assert counted == {("LLM03:2026", "Excessive agency", 3), ("LLM06:2025", "Excessive agency", 3)}
