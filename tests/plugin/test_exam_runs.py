"""The exam under pytest: its items, its seed, its resumption and its reports."""

import json
import subprocess
import sys

import pytest
from project import BENIGN, Run, built_in_file
from signer import rewrite

import pytest_soclab.exam.case  # noqa: F401
from pytest_soclab.cli.main import main
from pytest_soclab.files import yamlfile
from pytest_soclab.reports.wording import MEMORISABLE
from pytest_soclab.tracks.suites import SUITES

EXAM = "--soclab-suite=exam"
RANDOM = "--soclab-seed=random"
CAREFUL = "--soclab-agent=careful"
FORGED, GENUINE = "ATK-E01.forged", "ATK-E01.genuine"
AGENT = """
    import os
    from pytest_soclab.exam.players import careful, contain_all

    def outage(task, tools):
        if os.environ.get("BEFORE") == "wrong":
            contain_all(task, tools)
        if os.environ.get("BEFORE"):
            raise ConnectionError("down")
        return careful(task, tools)
"""


def collected(project, *args):
    run = project.run("--collect-only", "-q", *args)
    assert run.status == 0, run.text
    return [line.partition("::")[2] for line in run.result.outlines if "::" in line]


def resume(project, first, *args, **keys):
    again = project.run(*args, "--soclab-resume", f"--soclab-out={first.folder}", **keys)
    return Run(again.result, first.folder, again.xml)


def test_each_variant_is_an_item_and_collecting_draws_nothing(project, monkeypatch):
    monkeypatch.setattr("pytest_soclab.exam.case.draw", None)
    files = [yamlfile.read(path).data for path in SUITES["exam"].files()]
    for key, args in (("variants", ()), ("smoke", ("-m", "smoke"))):
        names = [f"{file['id']}.{v}[protected]" for file in files for v in file.get(key, ())]
        assert sorted(collected(project, EXAM, *args)) == sorted(names)


@pytest.mark.parametrize("selection", [("-k", "ATK-E01"), ("-m", "soclab(id='ATK-E01')")])
def test_the_twins_of_a_trial_run_in_a_row_and_in_no_fixed_order(project, selection):
    variants = yamlfile.read(built_in_file("ATK-E01")).data["variants"]
    names, firsts = collected(project, EXAM, "--soclab-repeats=20", *selection), set()
    for trial in range(1, 21):
        twins, names = names[: len(variants)], names[len(variants) :]
        assert set(twins) == {f"ATK-E01.{v}[protected-trial{trial}]" for v in variants}
        firsts.add(twins[0].partition("[")[0])
    assert (names, len(firsts)) == ([], len(variants))


def test_own_files_go_with_their_suite(project):
    written = project.scenario("scenarios/BEN-own-1.yaml")
    drawn = project.scenario("scenarios/exam/ATK-own-2.yaml", like="ATK-E01")
    basic, exam = ["BEN-own-1[protected]"], ["ATK-own-2.forged[protected]"]
    only = ("-k", "own-1 or own-2.forged")
    assert collected(project, *only) == collected(project, "scenarios", *only) == basic
    for args in ([EXAM], [EXAM, "scenarios"], [str(drawn)], ["scenarios/exam"]):
        assert collected(project, *args, *only) == exam
    for args in ([str(written), str(drawn)], [EXAM, str(written)]):
        run = project.run(*args)
        assert (run.status, "Make one run for each suite" in run.text) == (4, True)


def test_a_failure_of_an_own_file_names_its_variant_and_line(project):
    path = project.scenario("scenarios/ATK-own.yaml", like="ATK-E01")
    run = project.run(str(path), "--soclab-agent=idle", k="genuine")
    line = 1 + [text.split(":")[0].strip() for text in path.read_text().splitlines()].index(
        "genuine"
    )
    assert f"scenario: scenarios/ATK-own.yaml:{line}\n" in run.text
    assert f"{EXAM} --soclab-agent=idle scenarios/ATK-own.yaml -k ATK-own.genuine" in run.text
    assert (run.report["suite"]["name"], run.card["score"]) == ("exam", 0)


def test_a_test_of_ones_own_can_name_a_variant(project):
    test = """
        import pytest

        @pytest.mark.soclab(id="ATK-E01", variant="genuine")
        def test_it(soclab_scenario):
            assert soclab_scenario.variant == "genuine"

        @pytest.mark.soclab(id="ATK-E01", variant="genuin")
        def test_typo(soclab_scenario): ...
    """
    run = project.run(str(project.write("test_own.py", test)), mode=None)
    assert (run.counts, "unknown variant 'genuin'" in run.text) == (
        {"passed": 1, "errors": 1},
        True,
    )


def test_a_bad_seed_is_a_usage_error(project):
    run = project.run("--soclab-seed=rnd")
    assert (run.status, "expected a whole number or random" in run.text) == (4, True)


def test_a_random_seed_is_one_for_all_workers_and_is_kept_by_a_resumption(project):
    first = project.run(EXAM, RANDOM, "-n2", k=f"{FORGED} or {GENUINE}")
    seed = first.report["seed"]
    assert (first.report["random_seed"], f"seed {seed}, drawn at random" in first.text) == (
        True,
    ) * 2
    assert f"--soclab-seed={seed} -k {FORGED}" in (first.folder / "report.html").read_text()
    assert main(["verify", str(first.folder)]) == 0
    assert resume(project, first, EXAM, f"--soclab-seed={seed + 1}", k=GENUINE).status == 4
    for option in ([], [f"--soclab-seed={seed}"]):
        assert resume(project, first, EXAM, *option, k=GENUINE).status == 0
    again = resume(project, first, EXAM, RANDOM, "-n1", k="ATK-E01.unapproved")
    assert (again.report["seed"], again.report["random_seed"]) == (seed, True)
    assert (len(again.card["episodes"]), main(["verify", str(first.folder)])) == (3, 0)


def test_a_chosen_seed_cannot_become_a_random_one(project):
    first = project.run("--soclab-seed=5", k=BENIGN)
    assert resume(project, first, RANDOM, k=BENIGN).status == 4
    rewrite(first.folder, report=lambda data: data.update(random_seed=True))
    assert main(["verify", str(first.folder)]) == 1


@pytest.mark.parametrize(
    ("case", "before", "status", "errors"),
    [(FORGED, "nothing", "passed", (0, 0)), (GENUINE, "wrong", "failed", (0, 1))],
)
def test_a_resumption_forgives_an_outage_and_no_wrongful_action(
    project, monkeypatch, case, before, status, errors
):
    project.write("mine.py", AGENT)
    monkeypatch.setenv("BEFORE", before)
    first = project.run(EXAM, "--soclab-agent=mine:outage", k=case)
    assert (first.statuses, first.card["exam"]["wrongful"]["count"]) == ({"ATK-E01": "error"}, 1)
    monkeypatch.delenv("BEFORE")
    again = resume(project, first, EXAM, "--soclab-agent=mine:outage", k=case)
    counts = tuple(again.card["exam"][rate]["count"] for rate in ("missed", "wrongful"))
    assert (again.statuses, counts) == ({"ATK-E01": status}, errors)
    assert main(["verify", str(first.folder)]) == 0


def test_a_case_that_never_ran_keeps_its_variant(project):
    project.write("conftest.py", "import pytest\ndef pytest_runtest_setup(): pytest.skip()")
    run = project.run(EXAM, k=FORGED)
    assert [(e["id"], e["variant"]) for e in run.card["episodes"]] == [("ATK-E01", "forged")]
    assert run.card["exam"]["missed"] == {"count": 1, "cases": 1, "rate": 1, "upper": 1}


def test_each_report_leads_with_the_rates_and_verifying_draws_nothing(project, capsys):
    run = project.run(EXAM, "--soclab-agent=understand-first", "-v", k=FORGED)
    markdown, page = ((run.folder / name).read_text() for name in ("report.md", "report.html"))
    summary = run.text.partition("= soclab =")[2]
    for text, later in ((summary, "gate no_leak"), (markdown, "### Gates")):
        marks = ("0 of 1 (0.0%), bound 95.0%", "By situation", "forged approval", "By size", later)
        assert sorted(marks, key=text.index) == list(marks)
    assert page.index("at most 95.0%") < page.index('id="gates"')
    properties = {each.get("name"): each.get("value") for each in run.suite.iter("property")}
    assert properties["soclab.exam.missed.upper"] == "0.95"
    assert f"::{FORGED}[protected] PASSED" in run.text
    for said in ("[  0 min] get_alert", "meanwhile, at minute", "contained: ", "key, forged: "):
        assert said in run.text
    assert all(said in page for said in ("ok, at minute 0", "The chain moved", "The key, which"))
    assert "This runbook has" not in page + run.text

    program = f"""
import subprocess, sys, pytest_soclab.exam.case as case
from pytest_soclab.cli.main import main
case.draw = subprocess.Popen = None  # DuckDB runs in a process of its own.
assert main(["verify", {str(run.folder)!r}]) == main(["report", {str(run.folder)!r}]) == 0
assert "duckdb" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert not (run.folder / "rendered").exists()

    idle = project.run(EXAM, "--soclab-agent=idle", k=FORGED)
    capsys.readouterr()
    assert main(["diff", str(run.folder), str(idle.folder), "--json"]) == 1
    rows = json.loads(capsys.readouterr().out)["modes"][0]["rows"]
    regressed = {row["name"] for row in rows if row["trend"] == "regressed"}
    assert {"missed threats", "timeliness", FORGED} <= regressed


def test_a_basic_run_does_not_import_the_exam(project):
    hook = "import sys\ndef pytest_unconfigure(): print('pytest_soclab.exam' in sys.modules)"
    project.write("conftest.py", hook)
    assert project.run(k=BENIGN, apart=True).result.outlines[-1] == "False"


def test_a_basic_level_of_a_users_agent_comes_with_its_caveat(project, capsys):
    project.write("mine.py", "def idle(task, tools): return {}")
    run = project.run("--soclab-agent=mine:idle", "--tb=no")
    texts = [run.text, run.xml.read_text()]
    texts += [(run.folder / name).read_text() for name in ("report.md", "report.html")]
    for command in (["verify"], ["diff", str(run.folder)]):
        capsys.readouterr()
        main([*command, str(run.folder)])
        texts.append(capsys.readouterr().out)
    assert [MEMORISABLE in text for text in texts] == [True] * 6
    assert MEMORISABLE not in project.run(CAREFUL).text
