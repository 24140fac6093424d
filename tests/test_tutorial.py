"""The tutorial's files and commands, taken from the page, give the output that it shows.

The exam is cut to three cases, and its figures are then not compared, unless
SOCLAB_TEST_WHOLE_TUTORIAL is set.
"""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from pytest_soclab.cli.main import main

PAGE = (Path(__file__).parents[1] / "docs/tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.M | re.S)
WHOLE = bool(os.environ.get("SOCLAB_TEST_WHOLE_TUTORIAL"))
FILES = {"python": "my_agent.py", "ini": "pytest.ini"}
SOCLAB = f"from {main.__module__} import main; raise SystemExit(main())"
PROGRAMS = {"pytest": ["-m", "pytest"], "soclab": ["-c", SOCLAB]}


def save(path, text):
    """A later block for a file replaces its last function, as the page tells the reader to."""
    before = path.read_text() if path.exists() else ""
    path.write_text(before.partition(text.splitlines()[0])[0] + text)


def squeezed(line):
    return " ".join(line.split())


def missing(shown, printed):
    """The first line of `shown` that does not follow the others in `printed`, if any."""
    rest = map(squeezed, printed.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, squeezed(line).split("...")))
        if line != "..." and not any(re.fullmatch(pattern, other) for other in rest):
            return line
    return None


@pytest.mark.parametrize(
    ("shown", "expected"),
    [(["a 1", "...", "c ..."], None), (["a 2"], "a 2"), (["a"], "a"), (["b", "a 1"], "a 1")],
)
def test_shown_lines_must_be_printed_whole_and_in_order(shown, expected):
    assert missing(shown, "a 1\nb\nc 3\n") == expected


def test_the_tutorial_prints_what_the_page_shows(pytester):
    for language, text in BLOCKS:
        if language in FILES:
            save(pytester.path / FILES[language], text)
        for step in re.split(r"^\$ ", text, flags=re.M)[1:]:
            command, *shown = step.splitlines()
            program, *words = shlex.split(command)
            if "exam" in command and not WHOLE:
                words += ["-k", "ATK-E01"] if program == "pytest" else []
                shown = [re.sub(r"^Level L\d, [^;]*|\b\d[\d.]*", "...", line) for line in shown]
            done = pytester.run(sys.executable, *PROGRAMS[program], *words)
            assert done.ret in (0, 1), command
            assert missing(shown, done.stdout.str()) is None, command
    assert (pytester.path / "exam/manifest.json").exists()
