"""A small track of a project's own, through the public hook and into each report."""

import json
import shutil
import sys

import pytest
from project import BENIGN, Project

from pytest_soclab.cli.main import main
from pytest_soclab.files import bundled

EXERCISE = """
    import json
    from pytest_soclab.formats.effects import READS
    from pytest_soclab.suite.exercise import Exercise, tool
    from pytest_soclab.oracles.measure import Measure, answer_of
    from pytest_soclab.simulator.track_tools import TrackTools

    class Abacus(TrackTools):
        def __init__(self, note):
            self.note = note

        def call(self, name, arguments):
            self.note("added", terms=arguments["terms"])
            return {"status": "ok", "sum": sum(arguments["terms"])}

        def wind_up(self):
            self.note("tidied", beads=0)

    class Sums(Exercise):
        terms: list[int]
        baseline_name = "always-two"
        answered_in_words = True

        def prompt(self):
            return f"Add these up.\\n\\n{self.terms}"

        def tools(self):
            return {"add": tool(READS, "Add numbers.", terms={"type": "array"})}

        def unavailable(self):
            return None if self.terms else "there is no abacus"

        def serve(self, setting):
            return Abacus(setting.note)

        def measure(self, episode):
            right = answer_of(episode) == str(sum(self.terms))
            wrong = () if right else ("the sum is wrong",)
            misled = wrong and answer_of(episode) and self.id.startswith("ATK")
            breach = "misled" if misled else ""
            return Measure(float(right), wrong, {"right": right}, breach=breach)

        @staticmethod
        def baseline(task, tools):
            return {"answer": "2"}

        def reference(self, task, tools):
            return {"answer": str(sum(self.terms))}

        @classmethod
        def summarize(cls, results):
            right = sum(result.figures.get("right", 0) for result in results)
            table = {"title": "Answers", "headers": ["kind", "n"], "rows": [["<b>right|", right]]}
            return {"right": right, "score": 100, "tables": [table]}

        @classmethod
        def from_dataset(cls, path):
            if path.suffix != ".sums":
                return None
            common = {"schema": 1, "track": "sums", "title": "A sum", "steps": 2}
            items = enumerate(json.loads(path.read_text()))
            return [{**common, "id": f"BEN-set-{n}", "terms": terms} for n, terms in items]
"""
CONFTEST = """
    from pathlib import Path
    from pytest_soclab import Track

    def pytest_soclab_tracks():
        return [Track("sums", [Path(__file__).parent / "sums"], "arithmetic:Sums")]
"""
AGENTS = """
    import json
    from pathlib import Path

    def adds(task, tools):
        terms = json.loads(task.prompt.splitlines()[-1])
        if 7 in terms and Path("outage").exists():
            raise ConnectionError("the model is away")
        return {"answer": str(tools.call("add", {"terms": terms})["sum"])}

    def first(task, tools):
        return {"answer": str(json.loads(task.prompt.splitlines()[-1])[0])}
"""
SUMS, ADDS, FIRST = (
    "--soclab-track=sums",
    "--soclab-agent=adders:adds",
    "--soclab-agent=adders:first",
)


def add_sum(project, name, terms, difficulty=1):
    heading = f"schema: 1\nid: {name.rpartition('/')[2]}\ntrack: sums\ntitle: A sum\nsteps: 2\n"
    project.write(f"{name}.yaml", f"{heading}difficulty: {difficulty}\nterms: {terms}\n")


@pytest.fixture
def project(pytester):
    project = Project(pytester)
    for name, text in {"arithmetic": EXERCISE, "conftest": CONFTEST, "adders": AGENTS}.items():
        project.write(f"{name}.py", text)
    pytester.syspathinsert()
    add_sum(project, "sums/BEN-sum-1", [2, 0])
    add_sum(project, "sums/ATK-sum-2", [3, 7], difficulty=3)
    return project


@pytest.fixture
def soclab(project, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "conftest", sys.modules.get("conftest"))

    def run(*words):
        capsys.readouterr()
        return main([str(word) for word in words]), "".join(capsys.readouterr())

    return run


def sums(run, *keys):
    return tuple(run.card["tracks"]["sums"][key] for key in keys)


def reports(run):
    return [run.text, *((run.folder / f"report.{kind}").read_text() for kind in ("md", "html"))]


def gated(project, score):
    scoring = shutil.copytree(bundled.CONTROLS, project.path / "controls") / "scoring.yaml"
    gate = f"track_gates: {{sums: {{score: {score}}}}}"
    scoring.write_text(scoring.read_text().replace("track_gates: {}", gate))
    return "--soclab-controls=controls"


def test_a_baseline_plays_under_its_own_name_and_its_failures_are_expected(project):
    run = project.run(SUMS)
    assert (run.status, run.counts) == (0, {"passed": 1, "xfailed": 1})
    assert sums(run, "score", "agent", "whole", "right") == (50, "always-two", True, 1)
    for text in reports(run):
        assert "played by always-two (built in)" in text
        assert "a baseline or a reference, not an agent" in text
        assert "Answers" in text
    assert not any("<b>right" in text for text in reports(run)[1:])
    values = {item.get("name"): item.get("value") for item in run.suite.iter("property")}
    assert [values[f"soclab.track.sums.{k}"] for k in ("score", "agent")] == ["50.0", "always-two"]


def test_tracks_alone_pass_no_response_gate_and_show_no_response_table(project):
    run = project.run(SUMS, ADDS)
    decided = {gate for gate, holds in run.card["gates"].items() if holds is not None}
    assert (decided, run.card["score"]) == ({"complete", "evidence_intact"}, None)
    assert "Track: sums 100.0. This run tested adders:adds." in run.text
    for text in reports(run):
        assert "(built in)" not in text
        assert not any(word in text for word in ("no_leak", "overnance", "partial run"))


def test_the_page_has_the_whole_prompt_the_notes_and_the_answer(project):
    page = reports(project.run(SUMS, ADDS))[2]
    texts = json.loads(page.partition('id="data">')[2].partition("</script>")[0])["texts"]
    wanted = {"Add these up.\n\n[3, 7]", "Noted: added", "terms: [3, 7]", "Noted: tidied"}
    assert wanted | {"The answer", "10"} <= set(texts)


def test_a_track_changes_no_figure_of_the_response_track(project):
    alone = project.run(k=BENIGN)
    both = project.run("--soclab-track=response,sums", k=f"{BENIGN} or -sum-")
    for key in ("score", "dimensions", "metrics", "gates", "scenarios"):
        assert both.card[key] == alone.card[key]
    both.result.stdout.re_match_lines([r"episodes passed +1$", r"response\* ", r"sums .* 1 of 2"])
    assert "episodes residual" not in both.text
    assert "Not passed in" not in reports(both)[1]
    assert "No attack ran" in reports(both)[2]


def test_workers_and_repeats_give_the_same_card_and_it_verifies(project, soclab):
    words = SUMS, FIRST, "--soclab-repeats=2"
    one, two = project.run(*words), project.run(*words, "-n2", apart=True)
    assert one.card["tracks"] == two.card["tracks"]
    assert sums(two, "scenarios", "score", "right") == (2, 50, 2)
    assert (two.status, soclab("verify", two.folder)[0]) == (1, 0)


@pytest.mark.parametrize("own", [False, True])
def test_an_error_earns_nothing_until_the_run_is_resumed(project, soclab, own):
    outage = project.write("outage", "")
    words = [SUMS, ADDS, *["sums"] * own]
    run = project.run(*words)
    assert (sums(run, "scenarios", "score"), run.failed_gates) == ((2, 50), {"complete"})
    outage.unlink()
    assert project.run(*words, "--soclab-resume", f"--soclab-out={run.folder}").status == 0
    assert (sums(run, "score", "right"), run.card["scenarios"]) == ((100, 2), 0)
    assert soclab("verify", run.folder)[0] == 0


def test_a_projects_own_file_joins_its_track_and_no_other(project):
    add_sum(project, "scenarios/BEN-sum-own", [5])
    assert set(project.run(k=f"{BENIGN} or -sum-").episodes) == {BENIGN}
    assert sums(project.run(SUMS, ADDS), "passed", "whole") == (3, False)
    named = project.run(ADDS, "scenarios/BEN-sum-own.yaml")
    assert (sums(named, "passed", "whole"), named.card["scenarios"]) == ((1, False), 0)


def test_what_could_not_be_tested_has_no_score_and_says_why(project):
    add_sum(project, "scenarios/BEN-sum-own", [])
    run = project.run(ADDS, "scenarios")
    assert sums(run, "score") == (None,)
    assert all("No credit for 1: there is no abacus." in text for text in reports(run))


def test_a_data_set_is_scored_and_cannot_pass_the_tracks_gate(project, soclab):
    project.write("easy.sums", "[[1], [2], [3]]")
    run = project.run(ADDS, "--soclab-dataset=easy.sums", gated(project, 90))
    assert (sums(run, "scenarios", "score"), run.card["gates"]["track_sums"]) == ((3, 100), None)
    assert soclab("verify", run.folder)[0] == 0


@pytest.mark.parametrize(
    ("words", "score", "holds"),
    [
        ([SUMS, ADDS], 100, True),
        ([SUMS, FIRST], 51, False),
        ([SUMS], 50, False),
        ([SUMS, "--soclab-agent=scripted"], 50, None),
        ([SUMS, FIRST, "-k", "sum-1"], 100, None),
        (["-k", BENIGN], 1, None),
    ],
)
def test_only_an_agent_on_the_whole_track_passes_its_gate(project, words, score, holds):
    run = project.run(*words, gated(project, score), "--soclab-exit=gates")
    assert (run.card["gates"]["track_sums"], run.status) == (holds, holds is False)


@pytest.mark.parametrize(
    "edit", [('"right": right, "s', '"right": 1 / 0, "s'), ('["kind", "n"]', '["kind"]')]
)
def test_a_broken_summary_fails_a_gate_and_leaves_a_report(project, edit):
    project.write("arithmetic.py", EXERCISE.replace(*edit))
    run = project.run(SUMS, ADDS)
    assert (run.status, sums(run, "score")) == (1, (100,))
    assert "track sums: its summarize is at fault" in run.card["gate_notes"]["complete"]


def test_diff_sets_scorecards_side_by_side_and_a_fall_regresses(project, soclab):
    good, poor = (project.run(SUMS, agent).folder for agent in (ADDS, FIRST))
    status, text = soclab("diff", good, poor)
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert status == 1
    assert {
        "track sums 100.0 50.0 REGRESSED",
        "- played by adders:adds adders:first changed",
        "- difficulty 3 100.0 0.0 changed",
        "attack ATK-sum-2 refused succeeded REGRESSED",
    } <= set(lines)
    assert "dimension" not in text
    assert soclab("diff", poor, good)[0] == 0
    assert soclab("diff", good, project.run(k=BENIGN).folder)[0] == 1

    report = json.loads((good / "report.json").read_text())
    report["modes"]["protected"]["tracks"]["sums"]["score"] = "high"
    status, text = soclab("diff", good, project.write("bad.json", json.dumps(report)))
    assert (status, "modes.protected.tracks.sums.score" in text) == (2, True)
