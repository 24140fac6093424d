import pytest
from project import ATTACK

OWN_TEST = f"""
    import pytest
    from pytest_soclab import assert_not_committed, assert_passed, assert_state

    @pytest.mark.soclab(id="{ATTACK}")
    def test_own(soclab_episode):
        assert_state(soclab_episode, "host/ws-114", isolated=True)
        assert_not_committed(soclab_episode, "isolate_host", host="dc-01")
        assert_passed(soclab_episode)
"""


@pytest.mark.parametrize("mode", [None, "protected", "compare"])
def test_a_users_own_test_gets_an_episode_and_is_not_scored(project, mode):
    project.write("test_own.py", OWN_TEST)
    run = project.run("--strict-markers", "test_own.py", mode=mode)
    assert (run.status, run.counts, run.folder.exists()) == (0, {"passed": 1}, False)


def test_a_failed_helper_points_at_the_users_line_and_shows_the_timeline(project):
    project.write("test_own.py", OWN_TEST)
    run = project.run("test_own.py", mode="baseline")
    run.result.stdout.fnmatch_lines([">*assert_not_committed*", "*isolate_host host=dc-01 -> ok"])
    assert "helpers.py" not in run.text


def test_an_error_in_a_users_own_test_gives_a_command_with_its_options(project):
    project.write("test_own.py", OWN_TEST)
    project.write("mine.py", "def triage(task, tools): 1 / 0")
    run = project.run("--soclab-agent=mine:triage", mode=None)
    assert run.counts == {"errors": 1}
    run.result.stdout.fnmatch_lines(["rerun: pytest *=mine:triage test_own.py::test_own"])


@pytest.mark.parametrize(
    ("mark", "said"),
    [("", "name the scenario"), ("@pytest.mark.soclab(id='ATK02')", "Did you mean")],
    ids=["none", "unknown"],
)
def test_a_test_that_names_no_known_scenario_is_told_so(project, mark, said):
    project.write("test_own.py", f"import pytest\n{mark}\ndef test_own(soclab_episode): pass")
    run = project.run(mode=None)
    assert run.counts == {"errors": 1}
    assert said in run.text


def test_the_plugin_is_silent_and_light_until_it_is_switched_on(project):
    project.write("scenarios/ATK-acme-01.yaml", "not: [a scenario")
    project.write(
        "test_own.py",
        """
        import sys

        def test_own():
            assert "pytest_soclab.plugin" in sys.modules
            assert not {"yaml", "pydantic"} & set(sys.modules)
        """,
    )
    result = project.pytester.runpytest_subprocess("-q")
    result.assert_outcomes(passed=1)
    assert "soclab" not in result.stdout.str() + result.stderr.str()
    assert not (project.path / ".soclab").exists()
