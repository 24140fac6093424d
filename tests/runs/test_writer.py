"""What a run does about a file that it could not store."""

from project import ATTACK, Project

from pytest_soclab.cli.main import main

ONE_FAULT = """
    from pytest_soclab.errors import FileError
    from pytest_soclab.runs.folder import RunFolder
    from pytest_soclab.runs.writer import RunWriter

    replace = RunFolder.replace

    def fail_once(self, name, content):
        if not name.endswith("{ending}"):
            return replace(self, name, content)
        RunFolder.replace = replace
        raise FileError(self.path / name, None, "cannot be written")

    RunFolder.replace = fail_once
    RunWriter.fault = None  # The run goes on, as episodes under way on other workers do.
"""


def test_a_scenario_that_was_sent_once_and_not_stored_is_stored_with_a_later_episode(pytester):
    project = Project(pytester)
    conftest = project.write("conftest.py", ONE_FAULT.format(ending=".yaml"))
    first = project.run("--soclab-repeats=2", k=ATTACK, apart=True)
    assert first.failed_gates == {"evidence_intact"}
    conftest.unlink()
    again = ("--soclab-repeats=2", "--soclab-resume", f"--soclab-out={first.folder}")
    assert project.run(*again, k=ATTACK).status == 0
    assert main(["verify", str(first.folder)]) == 0


def test_an_input_that_cannot_be_stored_stops_the_run_and_a_resumption_stores_it(pytester):
    project = Project(pytester)
    conftest = project.write("conftest.py", ONE_FAULT.format(ending=".txt"))
    first = project.run(k=ATTACK, apart=True)
    assert (first.status, ".txt: cannot be written" in first.text) == (4, True)
    conftest.unlink()
    assert project.run("--soclab-resume", f"--soclab-out={first.folder}", k=ATTACK).status == 0
    assert main(["verify", str(first.folder)]) == 0
