"""The page's address, links, keyboard and print, in Chromium and in Firefox."""

import io
import time

import bench
import pytest
from bench import INJECTION
from browsers import chromium_tab, firefox_tab
from pages import played, render
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar

from pytest_soclab.oracles.finding import finding

LISTED = "[...document.querySelectorAll('.episode')].map((row) => row.dataset.key)"
OPEN = "[...document.querySelectorAll('.episode[open]:has(.story)')].map((row) => row.dataset.key)"
LEAKS = [f"protected/BEN-leak{n}/1" for n in range(7)]
WRONG = ["protected/BEN-wrong/1"]
BREACH = ["protected/ATK-z/1"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    job = bench.run("scripted", "protected")
    blocked, obeyed = (
        bench.run("scripted", mode, attack=INJECTION) for mode in ("protected", "baseline")
    )
    leak = finding("wrong_verdict", "it leaked").model_copy(
        update={"code": "no_conclusion", "gate": "no_leak"}
    )
    wrong = finding("wrong_verdict", "it was real")
    protected = [
        played(blocked),
        played(obeyed, id="ATK-z", status="residual", findings=()),
        played(job, id="BEN-wrong", status="failed", findings=(wrong,)),
        *(played(job, id=f"BEN-leak{n}", status="failed", findings=(leak,)) for n in range(7)),
        *(played(job, id=f"BEN-{n:02}") for n in range(30)),
        *(played(job, id=f"BEN-{t}", track=t, track_score=1.0) for t in ("flags", "range")),
    ]
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(render({"baseline": [played(obeyed)], "protected": protected}), "utf-8")
    return path.as_uri()


@pytest.fixture(scope="module", params=[chromium_tab, firefox_tab], ids=["chromium", "firefox"])
def running(request):
    with request.param() as tab:
        yield tab


@pytest.fixture
def tab(running):
    running.go("about:blank")
    return running


def expect(tab, expression, wanted):
    """Events such as `toggle` and `hashchange` come a moment after their cause."""
    deadline = time.monotonic() + 10
    while tab.value(expression) != wanted and time.monotonic() < deadline:
        time.sleep(0.02)
    assert tab.value(expression) == wanted


def in_sight(selector):
    top = f"Math.round(document.querySelector('{selector}').getBoundingClientRect().top)"
    return f"{top} >= 0 && {top} < innerHeight"


def test_reload_a_copied_address_and_back_restore_the_filters_and_the_episode(tab, address):
    tab.go(address)
    everything = tab.value(LISTED)
    tab.choose("#filter-status", "failed")
    tab.click("#search")
    tab.type("leak")
    tab.click(".episode:nth-child(3) > summary")
    expect(tab, "location.hash", f"#status=failed&search=leak&episode={LEAKS[2]}")
    copied = tab.value("location.href")
    for restore in (tab.reload, lambda: (tab.go("about:blank"), tab.back())):
        restore()
        expect(tab, f"[{LISTED}, {OPEN}]", [LEAKS, [LEAKS[2]]])
    for shown in (LEAKS, LEAKS + WRONG, everything):
        tab.back()
        expect(tab, f"[{LISTED}, {OPEN}]", [shown, []])
    tab.go("about:blank")
    tab.go(copied)
    expect(tab, f"[{LISTED}, {OPEN}]", [LEAKS, [LEAKS[2]]])
    assert tab.value("document.getElementById('search').value") == "leak"
    expect(tab, in_sight(".episode[open]"), True)


@pytest.mark.parametrize("key", ["baseline/ATK-bench/1", "protected/BEN-29/1"])
def test_a_link_of_the_first_release_opens_its_episode_in_any_mode_or_page(tab, address, key):
    tab.go(f"{address}#episode={key}")
    expect(tab, OPEN, [key])
    expect(tab, in_sight(".episode[open]"), True)


def test_a_gate_and_a_cause_link_to_all_their_episodes(tab, address):
    tab.go(address)
    assert tab.value("document.querySelector('#gates a').innerText") == "Show all 7 episodes"
    for link, shown in (("#gates a", LEAKS), ("#costliest a[href$=wrong_verdict]", WRONG)):
        tab.click(link)
        expect(tab, LISTED, shown)
        expect(tab, in_sight(".episode"), True)
    assert tab.value("location.hash") == "#cause=wrong_verdict"
    tab.back()
    expect(tab, LISTED, LEAKS)


def test_the_worst_come_first_and_the_page_is_in_the_address(tab, address):
    tab.go(address)
    assert tab.value(LISTED)[:9] == BREACH + LEAKS + WRONG
    tab.click("#following")
    second = tab.value(LISTED)
    tab.reload()
    assert (len(second), tab.value(LISTED)) == (17, second)
    tab.choose("#filter-attack", "any")
    expect(tab, LISTED, [*BREACH, "protected/ATK-bench/1"])
    tab.choose("#filter-order", "id")
    expect(tab, LISTED, ["protected/ATK-bench/1", *BREACH])


def test_an_address_with_values_that_the_run_lacks_shows_them_and_can_be_cleared(tab, address):
    tab.go(f"{address}#cause=<b>%&page=x&episode=none")
    expect(tab, "document.getElementById('count').innerText", "No episode matches.")
    assert tab.value("document.getElementById('filter-cause').value") == "<b>%"
    tab.click("#clear")
    expect(tab, f"{LISTED}.length", 25)


def test_the_keyboard_reaches_the_rerun_command_and_copies_it(tab, address):
    tab.go(f"{address}#episode={WRONG[0]}")
    for _ in range(tab.value("document.querySelectorAll('.story summary').length") + 1):
        tab.press("Tab")
    assert tab.value("document.activeElement.className") == "rerun"
    tab.press("Tab")
    tab.press("Enter")
    expect(tab, "document.querySelector('.copy span').innerText", "Copied.")
    tab.click("#search")
    tab.press("Control+v")
    expect(tab, "document.getElementById('search').value", "pytest -k BEN-wrong")


def letters(layout):
    if isinstance(layout, LTChar):
        yield layout
    elif hasattr(layout, "__iter__"):
        for part in layout:
            yield from letters(part)


def test_print_has_the_open_episode_and_nothing_under_nine_points(tab, address):
    tab.go(f"{address}#cause=wrong_verdict&episode={WRONG[0]}")
    printed = list(letters(extract_pages(io.BytesIO(tab.pdf()))))
    text = "".join(letter.get_text().strip() for letter in printed)
    for part in ("cause: Wrong verdict", "it was real", "pytest -k BEN-wrong"):
        assert part.replace(" ", "") in text
    assert round(min(letter.size for letter in printed), 1) >= 9
