"""The two suites of the response track, and which of them a scenario belongs to."""

from collections.abc import Iterable
from pathlib import Path

from pytest_soclab.errors import SoclabError
from pytest_soclab.files import bundled, yamlfile
from pytest_soclab.formats.exam import ExamFile
from pytest_soclab.oracles.result import case_name
from pytest_soclab.scoring.report import BASIC, EXAM
from pytest_soclab.suite.discovery import looks_like_scenario
from pytest_soclab.suite.exams import is_exam
from pytest_soclab.suite.track import Track
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.world.case import Case

SUITES = {BASIC: RESPONSE, EXAM: Track(RESPONSE.name, (bundled.SCENARIOS / "exam",))}


def belongs(case: Case, suite: str) -> bool:
    """A further track's scenario can run beside either suite."""
    return case.track != RESPONSE.name or isinstance(case.heading, ExamFile) == (suite == EXAM)


def names_of(case: Case) -> list[str]:
    """The name of each variant of an exam scenario, or else just the id."""
    if isinstance(case.heading, ExamFile):
        return [case_name(case.id, variant) for variant in case.heading.variants]
    return [case.id]


def suite_for(paths: Iterable[Path], asked: str | None) -> str:
    """The suite of a run that names these files and folders, with `--soclab-suite=asked`."""
    reasons = {asked: f"--soclab-suite asks for {asked}"} if asked else {}
    for path in paths:
        if suite := _of_file(path) if asked or not path.is_dir() else _of_folder(path):
            reasons.setdefault(suite, f"{path} belongs to the suite {suite}")
    if len(reasons) > 1:
        raise SoclabError(f"{', and '.join(reasons.values())}. Make one run for each suite.")
    return next(iter(reasons), BASIC)


def _of_file(path: Path) -> str | None:
    if not path.is_file() or not looks_like_scenario(path):
        return None
    try:
        document = yamlfile.read(path)
    except SoclabError:
        return None  # Collecting it says what is wrong.
    if not isinstance(document.data, dict) or "track" in document.data:
        return None
    return EXAM if is_exam(document) else BASIC


def _of_folder(path: Path) -> str | None:
    """By the files directly in it. One written scenario is enough to make it `basic`."""
    suite = None
    for suite in filter(None, map(_of_file, path.glob("*"))):
        if suite == BASIC:
            break
    return suite
