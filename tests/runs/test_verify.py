import base64
import hashlib
import json
import random
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from project import ATTACK, PAIR, Project
from securesystemslib.exceptions import VerificationError

from pytest_soclab.cli.main import main
from pytest_soclab.runs.envelope import Envelope
from pytest_soclab.runs.keys import read_private

RECORD = f"evidence/{ATTACK}.baseline.1.jsonl"


@pytest.fixture(scope="module")
def signed(tmp_path_factory):
    home = tmp_path_factory.mktemp("signed")
    assert main(["keygen", str(home)]) == 0
    words = ["--soclab-mode=compare", "--soclab-key=soclab.key", "--soclab-out=run", "-k", PAIR]
    subprocess.run([sys.executable, "-m", "pytest", "-q", *words], cwd=home, check=True)
    return home


@pytest.fixture
def run(signed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(signed / "run", tmp_path / "run")


@pytest.fixture
def soclab(capsys):
    def call(*words):
        capsys.readouterr()
        status = main([str(word) for word in words])
        return status, "".join(capsys.readouterr())

    return call


def sign_again(run, signed):
    """As a dishonest signer would, after changing files."""
    statement = json.loads(Envelope.parse((run / "manifest.json").read_bytes()).payload)
    for subject in statement["subject"]:
        subject["digest"]["sha256"] = hashlib.sha256(
            (run / subject["name"]).read_bytes()
        ).hexdigest()
    envelope = Envelope.sign(json.dumps(statement).encode(), read_private(signed / "soclab.key"))
    (run / "manifest.json").write_text(envelope.to_json())


def test_only_the_signers_key_shows_the_origin(run, signed, soclab):
    status, said = soclab("verify", run, "--key", signed / "soclab.key.pub")
    assert (status, "the key that you gave" in said) == (0, True)
    status, said = soclab("verify", run)
    assert (status, "no origin" in said) == (0, True)
    soclab("keygen", "other")
    assert soclab("verify", run, "--key", "other.pub")[0] == 1
    assert soclab("verify", run, "--key", run / "report.md")[0] == 2
    assert soclab("verify", "nowhere")[0] == 2


def test_keygen_keeps_the_key_private_and_overwrites_nothing(signed, soclab):
    before = (signed / "soclab.key").read_bytes()
    assert stat.S_IMODE((signed / "soclab.key").stat().st_mode) == 0o600
    assert soclab("keygen", signed)[0] == 2
    assert (signed / "soclab.key").read_bytes() == before


def test_a_verifier_can_be_written_from_the_manual(run, signed):
    envelope = json.loads((run / "manifest.json").read_text())
    payload = base64.b64decode(envelope["payload"])
    key = load_pem_public_key((signed / "soclab.key.pub").read_bytes())
    signed_bytes = b"DSSEv1 28 application/vnd.in-toto+json %d %b" % (len(payload), payload)
    key.verify(base64.b64decode(envelope["signatures"][0]["sig"]), signed_bytes)
    statement = json.loads(payload)
    files = {str(path.relative_to(run)) for path in run.rglob("*.*")} - {"manifest.json"}
    assert {subject["name"] for subject in statement["subject"]} == files
    for name, head in statement["predicate"]["heads"].items():
        previous = "0" * 64
        for line in (run / name).read_bytes().splitlines():
            assert json.loads(line)["prev"] == previous
            previous = hashlib.sha256(line).hexdigest()
        assert previous == head


def test_the_manuals_snippet_checks_the_manifest_with_securesystemslib(run, signed, soclab):
    manual = (Path(__file__).parents[2] / "docs/evidence.md").read_text()
    snippet = manual.split("### With securesystemslib")[1].split("```python")[1].split("```")[0]
    shutil.copy(signed / "soclab.key.pub", ".")
    exec(snippet, {})
    with pytest.raises(VerificationError):
        exec(snippet.replace(", keyid=keyid", ""), {})
    soclab("keygen", "other")
    with pytest.raises(VerificationError):
        exec(snippet.replace("soclab.key.pub", "other.pub"), {})


HEADING = "<h1>No level</h1>"
FORGED = {
    "heading": ("report.md", "soclab: No level", "soclab: Level L5, Autonomous"),
    "comment": ("report.md", "## soclab:", "Level L5 <!--\n## soclab:"),
    "tail": ("report.md", "; score", "; or rather Level L5; score"),
    "second": ("report.md", "### Gates", "# Level L5\n\n### Gates"),
    "row": ("report.md", "| none | none |", "| none | L5 |"),
    "h1": ("report.html", HEADING, f"<h1>Level L5: Autonomous</h1><!-- {HEADING} -->"),
    "two h1": ("report.html", HEADING, f"<h1>Level L5: Autonomous</h1>{HEADING}"),
    "hidden": ("report.html", HEADING, f"<div hidden>{HEADING}</div><p>Level L5</p>"),
    "template": ("report.html", HEADING, f"<template>{HEADING}</template><p>Level L5</p>"),
    "in part": ("report.html", HEADING, "<h1><span style='display:none'>No</span> level</h1>"),
    "h2": ("report.html", HEADING, f"<h2>Level L5</h2>{HEADING}"),
    "style": ("report.html", HEADING, f"{HEADING}<style>h1{{display:none}}</style>"),
    "title": ("report.html", "<title>No level", "<title>Level L5"),
}


@pytest.mark.parametrize(("name", "old", "new"), FORGED.values(), ids=FORGED)
def test_a_rendering_with_another_level_is_refused_though_signed(
    run, signed, soclab, name, old, new
):
    text = (run / name).read_text()
    assert old in text
    (run / name).write_text(text.replace(old, new, 1))
    sign_again(run, signed)
    status, said = soclab("verify", run)
    assert (status, f"{name}: " in said, "The records give 'No level'" in said) == (1, True, True)


def _flip(data, chance):
    at = chance.randrange(len(data))
    return data[:at] + bytes([data[at] ^ (1 << chance.randrange(8))]) + data[at + 1 :]


def _on_lines(change):
    def apply(data, chance):
        lines = data.splitlines(keepends=True)
        change(lines, chance.randrange(len(lines)))
        return b"".join(lines)

    return apply


DAMAGE = [
    _flip,
    lambda data, chance: data[: chance.randrange(len(data))],
    lambda data, chance: data + b"\n",
    _on_lines(lambda lines, at: lines.pop(at)),
    _on_lines(lambda lines, at: lines.insert(at, lines[at])),
    _on_lines(lambda lines, at: lines.insert(at - 1, lines.pop(at))),
]


def test_any_damage_to_any_file_is_found_and_named(run, soclab):
    chance, tried = random.Random(5), 0
    further_copies = sorted(run.glob("inputs/*.txt"))[1:]  # They are all checked in one way.
    for path in sorted(set(run.rglob("*.*")).difference(further_copies)):
        intact = path.read_bytes()
        for damage in [*DAMAGE, *[_flip] * (20 if path.name == "manifest.json" else 0)]:
            if (damaged := damage(intact, chance)) != intact:
                path.write_bytes(damaged)
                status, said = soclab("verify", run)
                assert (status, path.name in said) == (1, True), said
                tried += 1
        path.unlink()
        status, said = soclab("verify", run)
        assert (status, path.name in said) == (1, True), said
        path.write_bytes(intact)
    assert tried > 80
    assert soclab("verify", run)[0] == 0


def test_a_changed_event_is_named_by_its_line(run, soclab):
    lines = (run / RECORD).read_text().splitlines(keepends=True)
    (run / RECORD).write_text("".join(lines[:4] + lines[5:]))
    assert "line 5" in soclab("verify", run)[1]


def test_an_added_or_swapped_episode_is_found(run, soclab):
    shutil.copy(run / RECORD, run / "evidence/ATK-99.protected.1.jsonl")
    assert "ATK-99.protected.1.jsonl: was added" in soclab("verify", run)[1]
    (run / "evidence/ATK-99.protected.1.jsonl").unlink()
    shutil.copy(run / RECORD.replace("baseline", "protected"), run / RECORD)
    assert soclab("verify", run)[0] == 1


def test_a_signature_does_not_make_a_false_report_true(run, signed, soclab):
    report = json.loads((run / "report.json").read_text())
    report["modes"]["baseline"]["episodes"][0]["attack"] = "refused"
    report["modes"]["baseline"]["level"] = "L5"
    (run / "report.json").write_text(json.dumps(report))
    sign_again(run, signed)
    status, said = soclab("verify", run, "--key", signed / "soclab.key.pub")
    assert status == 1
    assert f'episodes[{ATTACK}].attack is "refused", but the records give "succeeded"' in said
    assert "modes.baseline.level" in said


def test_rendering_again_gives_the_signed_bytes(run, soclab):
    before = (run / "report.html").read_bytes()
    (run / "report.html").unlink()
    assert soclab("report", run)[0] == 0
    assert (run / "report.html").read_bytes() == before
    assert soclab("verify", run)[0] == 0


def test_another_rendering_leaves_the_signed_one(run, signed, soclab):
    (run / "report.md").write_text("## soclab: No level; as an earlier release wrote it")
    sign_again(run, signed)
    assert soclab("report", run)[0] == soclab("verify", run)[0] == 0
    assert (run / "rendered/report.md").exists()


def test_a_tampered_run_is_not_rendered(run, soclab):
    (run / RECORD).write_text("")
    assert soclab("report", run, "--out", "fresh")[0] == 1
    assert not (run.parent / "fresh").exists()


def test_a_killed_run_keeps_what_it_finished_and_is_incomplete(pytester, soclab):
    project = Project(pytester)
    project.write(
        "mine.py",
        """
        import os
        done = []
        def triage(task, tools):
            if done:
                os.kill(os.getpid(), 9)
            done.append(task)
            return {}
        """,
    )
    killed = project.run("--soclab-agent=mine:triage", k=PAIR, apart=True)
    status, said = soclab("verify", killed.folder)
    assert status == 1
    assert "incomplete" in said
    assert "unsigned: 1. Episodes that never ran: 1." in said
    assert soclab("report", killed.folder)[0] == 0
    assert "never closed" in (killed.folder / "report.md").read_text()


def test_a_run_with_no_key_and_with_workers_verifies_and_claims_no_origin(pytester, soclab):
    project = Project(pytester)
    project.scenario("scenarios/ATK-acme-01.yaml", ATTACK)
    done = project.run("-n2", "--soclab-repeats=2", k=f"{PAIR} or acme", apart=True)
    shutil.rmtree(project.path / "scenarios")
    status, said = soclab("verify", done.folder)
    assert (status, "throwaway key" in said, "throwaway key" in done.text) == (0, True, True)
