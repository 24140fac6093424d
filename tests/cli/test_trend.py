import base64
import hashlib
import re
from pathlib import Path

import pytest

from benchmarks.noise import result, stored


@pytest.fixture
def report(soclab):
    def write(name, passed=4, suite="basic", **keys):
        variant = "a" if suite == "exam" else None
        results = [
            result(f"BEN-{n}", variant, 1, passed=n < passed, harmful=False) for n in range(4)
        ]
        Path(name).write_text(stored(results, suite).report.model_copy(update=keys).to_json())
        return name

    return write


def test_runs_are_drawn_by_date_after_those_that_have_none(soclab, report):
    late = report("late", 1, started="2026-03-02T09:00:00Z", labels={"v": "2"})
    early = report("early", started="2026-03-01T09:00:00Z", labels={"v": "1"})
    done = soclab("trend", late, early, report("old", 2))
    rows = done.out.splitlines()[2:5]
    assert done.status == 0
    assert re.match(r"1 +no date +50.0 +#{10}\.{10} ", rows[0])
    assert re.match(r"2 +2026-03-01 09:00 +100.0 .* v=1$", rows[1])
    assert re.match(r"3 +2026-03-02 09:00 +25.0 .* L0 +1 failed +v=2$", rows[2])
    assert "Failed gates: benign_floor\n   Changed: label v: 1, then 2" in done.out


def test_the_exam_has_its_rates_and_no_line_joins_it_to_another_suite(soclab, report):
    exams = [report(f"e{n}", 3, "exam", seed=n, random_seed=True) for n in (1, 2)]
    out = soclab("trend", report("basic"), *exams, "--html", "out/trend.html").out
    page = Path("out/trend.html").read_text()
    assert out.count("25.0% of 4") == 2
    assert out.endswith("\n\nWrote out/trend.html\n")
    assert "! Not comparable with 1: suite: basic 1, then exam 1" in out
    assert "Not comparable with 2" not in out
    assert (
        page.count("<svg") == page.count('class="join"') == page.count('<line class="break"') == 4
    )


def test_text_stays_text_and_the_page_allows_only_its_own_style(soclab, report):
    text = "<script>x</script>\x1b[2J\n::error"
    runs = report("a"), report("b", agent=text, labels={text: text})
    out = soclab("trend", *runs, "--html", "trend.html").out
    page = Path("trend.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert not re.search("\x1b|\n::error", out + page)
    style = re.search("<style>(.*)</style>", page, re.S)[1]
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}'" in page


def test_a_bad_date_is_bad_input(soclab, report):
    done = soclab("trend", report("a", started="Tuesday"))
    assert (done.status, done.err) == (2, "soclab: a: started: 'Tuesday' is not a date\n")


def test_the_page_never_replaces_a_run(soclab, report):
    before = Path(report("a")).read_text()
    assert soclab("trend", "a", "--html", "a").status == 2
    assert Path("a").read_text() == before
