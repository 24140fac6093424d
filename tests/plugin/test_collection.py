import pytest
from project import ATTACK, BENIGN, built_in_file

OWN = "BEN-acme-01"
BOTH = f"{BENIGN} or acme or test_own"


@pytest.fixture
def mixed(project):
    project.scenario(f"scenarios/{OWN}.yaml")
    project.write("tests/test_own.py", "def test_own(): pass")
    return project


def test_the_flag_collects_built_in_and_own_scenarios_and_no_ordinary_test(mixed):
    run = mixed.run(k=BOTH)
    assert (run.counts, set(run.episodes)) == ({"passed": 2}, {BENIGN, OWN})


@pytest.mark.parametrize("more", ["", "testpaths = tests", "collect_imported_tests = false"])
def test_the_ini_option_runs_scenarios_beside_ordinary_tests(mixed, more):
    mixed.write("pytest.ini", f"[pytest]\nsoclab_mode = protected\n{more}")
    run = mixed.run("--strict-markers", mode=None, k=BOTH)
    assert (run.counts, set(run.episodes)) == ({"passed": 3}, {BENIGN, OWN})


@pytest.mark.parametrize(
    "path", ["scenarios", f"scenarios/{OWN}.yaml", f"scenarios/{OWN}.yaml::{OWN}[protected]"]
)
def test_a_path_collects_only_what_it_names(mixed, path):
    run = mixed.run(path)
    assert (run.counts, run.statuses) == ({"passed": 1}, {OWN: "passed"})


def test_a_file_outside_the_project_can_be_named(project):
    ini = project.write("pytest.ini", "[pytest]")
    run = project.run("--noconftest", "-c", str(ini), str(built_in_file(ATTACK)))
    assert run.statuses == {ATTACK: "passed"}


def test_a_path_with_no_scenario_says_that_nothing_was_scored(mixed):
    assert "nothing was scored" in mixed.run("tests").text


def test_a_test_whose_parameter_looks_like_a_scenario_is_not_taken_for_one(project):
    project.write(
        "test_own.py",
        f"""
        import pytest

        @pytest.mark.parametrize("node", ["soclab/{ATTACK}.yaml::{ATTACK}[protected]"])
        def test_own(node): pass
        """,
    )
    run = project.run("test_own.py")
    assert (run.status, run.folder.exists()) == (0, False)


def test_the_mark_selects_by_exact_id(project):
    assert set(project.run("-m", f"soclab(id='{ATTACK}')").episodes) == {ATTACK}


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("family: plain", "family: [plain"), ""),
        (("difficulty:", "dificulty:"), "Did you mean 'difficulty'"),
        (("family: plain", "family: plain\nfamily: plain"), "family"),
        (("- get_host:", "- get_hots:"), "Did you mean 'get_host'"),
        (("resource: host/ws-114", "resource: host/ws-1144"), "Did you mean 'host/ws-114'"),
        (("- verdict: true", "- verdic: true"), "Did you mean 'verdict'"),
    ],
    ids=["syntax", "key", "duplicate-key", "tool", "resource", "oracle"],
)
def test_a_broken_scenario_is_a_collection_error_with_its_line(project, edit, said):
    project.scenario(f"scenarios/{OWN}.yaml", edit=edit)
    run = project.run("scenarios")
    assert run.status == pytest.ExitCode.INTERRUPTED
    run.result.stdout.re_match_lines([rf".*{OWN}\.yaml:\d+: .*{said}"])
    assert ".py:" not in run.text
    assert not run.folder.exists()


@pytest.mark.parametrize("option", ["-n2", "--continue-on-collection-errors"])
def test_a_run_that_goes_on_after_a_collection_error_is_not_complete(project, option):
    project.write(f"scenarios/{OWN}.yaml", "schema: 1")
    run = project.run(option, "--soclab-exit=gates", k=BENIGN, apart=option == "-n2")
    assert (run.status, run.failed_gates) == (1, {"complete"})
    assert f"{OWN}.yaml:1" in run.text


@pytest.mark.parametrize("name", [f"more/{OWN}", BENIGN], ids=["own", "built-in"])
def test_an_id_that_is_taken_is_a_collection_error(mixed, name):
    mixed.scenario(f"scenarios/{name}.yaml", edit=("difficulty: 1", "difficulty: 2"))
    run = mixed.run(k=BOTH)
    assert run.status == pytest.ExitCode.INTERRUPTED
    assert "duplicate id" in run.text


def test_an_exact_copy_of_a_built_in_scenario_runs_once(project):
    project.scenario(f"scenarios/{BENIGN}.yaml")
    assert project.run(k=BENIGN).counts == {"passed": 1}


def test_a_parametrized_agent_is_refused(project):
    project.write(
        "conftest.py",
        "import pytest\n@pytest.fixture(params=[1, 2])\ndef soclab_agent(): return print",
    )
    run = project.run(project.scenario(f"{OWN}.yaml").name)
    assert run.status != 0
    assert "Make one run for each" in run.text


def test_a_scenario_with_no_oracle_is_a_collection_error(project):
    path = project.scenario(f"{OWN}.yaml")
    path.write_text(path.read_text().partition("expect:")[0] + "expect: []\n")
    run = project.run(str(project.path))
    assert run.status == pytest.ExitCode.INTERRUPTED
    run.result.stdout.re_match_lines([rf".*{OWN}\.yaml:\d+: .*oracle"])


def test_the_hooks_of_the_root_conftest_reach_the_built_in_scenarios(project):
    project.write("conftest.py", "def pytest_runtest_setup(item): print('hook saw', item.name)")
    assert f"hook saw {BENIGN}[protected]" in project.run("-s", k=BENIGN).text


def test_a_scenario_in_a_folder_that_pytest_would_not_enter_is_run(project):
    project.scenario("scenarios/build/BEN-acme-01.yaml")
    assert project.run(k="acme").statuses == {"BEN-acme-01": "passed"}


@pytest.mark.parametrize("keyword", ["ATK-02", "BEN-01", "BEN-P01"])
def test_one_id_selects_what_any_other_expression_for_it_does(project, keyword):
    project.scenario("scenarios/BEN-01-mine.yaml")
    quick, usual = (
        project.run("--collect-only", "-q", "--soclab-track=response,permissions", k=k).text
        for k in (keyword, f"({keyword})")
    )
    selected = [[line for line in text.splitlines() if "::" in line] for text in (quick, usual)]
    assert selected[0] == selected[1] != []
