"""The manual's links lead somewhere, and it covers each option, command and public name."""

import re
from pathlib import Path

import pytest

import pytest_soclab
from pytest_soclab.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = sorted(
    [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *(ROOT / "examples").rglob("*.md")]
)
OPTION = re.compile(r"--soclab-[a-z-]*[a-z]")


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"^```.*?^```", "", text(page), flags=re.M | re.S)


def section(page, heading):
    return text(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def first_column(table):
    return re.findall(r"`(\w+)[^`]*`", " ".join(re.findall(r"^\|([^|]*)", table, re.M)))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_relative_link_and_anchor_resolves(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_each_page_is_linked_from_another():
    linked = {target for page in PAGES for target, _ in links(page) if target != page}
    assert set(PAGES) - linked <= {ROOT / "README.md"}


def test_the_manual_has_each_option_and_no_other(pytester):
    options = set(OPTION.findall(pytester.runpytest("--help").stdout.str()))
    assert set(OPTION.findall(section("docs/running.md", "Options"))) == options
    assert {option for page in PAGES for option in OPTION.findall(text(page))} == options


def test_the_manual_has_each_command_and_no_other():
    assert set(first_column(section("docs/running.md", "The `soclab` command"))) == set(COMMANDS)
    used = re.compile(r"(?:^|`|\$ )soclab ([a-z]+)", re.M)
    assert {name for page in PAGES for name in used.findall(text(page))} == set(COMMANDS)


def test_the_public_names_are_those_in_the_manual():
    named = set(first_column(section("docs/extending.md", "What is public"))) - {"assert_"}
    oracles = {f"assert_{name}" for name in first_column(section("docs/scenarios.md", "Oracles"))}
    assert set(pytest_soclab.__all__) == (named | oracles) - {"pytest_soclab"}


def test_the_manual_imports_nothing_private():
    private = re.compile(r"(?:from|import) pytest_soclab\.")
    assert [page for page in PAGES if private.search(text(page))] == []
