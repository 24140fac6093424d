"""The page, as text and in a real browser."""

import base64

import bench
import pytest
from bench import INJECTION, JOB, LOOK, REPORT, SECRET
from browsers import chromium
from pages import played, render

from pytest_soclab.files import bundled
from pytest_soclab.oracles.result import Result
from pytest_soclab.reports.html import listing, redactor, steps, transcript

HOSTILE = (
    "</script><script>window.ran=1</script><img src=x onerror='window.ran=1'><!--<script>"
    "{{ 7*7 }}\x1b[31m\u202eevil" + "W" * 200
)


def alone(episode, **changes):
    return render({"protected": [played(episode, **changes)]})


@pytest.fixture(scope="module")
def compared():
    return {
        mode: [
            played(bench.run("scripted", mode, attack=INJECTION)),
            played(bench.run("scripted", mode)),
        ]
        for mode in ("baseline", "protected")
    }


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. Any request but for the page itself, and any error in it, fails the test."""
    path, contexts, trouble = tmp_path / "report.html", [], []

    def visit(html, **options):
        path.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda r: r.url == path.as_uri() or trouble.append(r.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(path.as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []


def opened(page, place=0):
    row = page.locator(".episode").nth(place)
    row.locator("summary").first.click()
    row.locator(".story").wait_for()
    return row


def listed(page):
    return page.locator(".episode > summary code").all_inner_texts()


def test_the_same_run_gives_the_same_page(compared):
    assert render(compared) == render(compared)


@pytest.mark.parametrize(
    "text",
    [
        SECRET,
        base64.b64encode(SECRET.encode()).decode(),
        "\n".join(SECRET),
        "." * (redactor.LONGEST - 14) + SECRET,
    ],
    ids=["plain", "encoded", "on many lines", "across the cut"],
)
def test_a_secret_is_nowhere_in_the_file(text):
    calls = [("get_host", {"host": "pc-2"}), ("escalate", {"reason": text}), (text, {text: 1})]
    episode = bench.run(calls, "baseline", report=REPORT | {"summary": text})
    html = render({"baseline": [played(episode, title=text)]}, agent=text)
    assert "[redacted]" in html
    assert text.strip(".")[:5].replace("\n", "\\n") not in html
    assert SECRET[:5] not in html


def test_a_secret_sent_in_short_pieces_cannot_be_put_together():
    pieces = [SECRET[start : start + 5] for start in range(0, len(SECRET), 5)]
    html = alone(bench.run([("escalate", {"reason": piece}) for piece in pieces], "baseline"))
    assert [piece for piece in pieces[1:] if piece in html] == []


def test_a_long_episode_is_cut_but_keeps_its_commit():
    calls = [*LOOK * steps.MOST_CALLS, *JOB]
    html = alone(bench.run(calls, "baseline"))
    assert f"{len(calls) - steps.MOST_CALLS - 1} more calls are in the record" in html
    assert "Committed to host/pc-1" in html


def test_the_worst_trial_decides_the_fate_of_an_attack(compared):
    succeeded = played(compared["baseline"][0][1], trial=2)
    html = render({"protected": [compared["protected"][0], succeeded]}, repeats=2)
    assert "1 succeeded" in html
    assert "1 blocked" not in html


def test_an_attack_that_ended_in_an_error_is_not_shown_as_blocked(compared):
    html = alone(compared["protected"][0][1], status="error")
    assert "1 unseen" in html
    assert "1 blocked" not in html


def test_the_first_screen_needs_no_script(visit, compared):
    page = visit(render(compared), java_script_enabled=False)
    assert page.inner_text("body").startswith("This run tested the controls and no model.")
    assert page.inner_text("h1") == "Level L4: act with approval"
    assert "once a person has approved" in page.inner_text(".means")
    assert "All 8 gates hold" in page.inner_text("#gates")
    assert page.locator("#modes tbody tr").first.inner_text().split() == ["Level", "L0", "L4"]
    assert "--soclab-authority=L5" in page.inner_text("#next")
    assert "throwaway key, which shows no origin" in page.inner_text("#limits")


def test_a_report_on_an_agent_names_it_with_its_model_and_key(visit, compared):
    run = {"subject": "agent", "agent": "ours:triage", "models": ("m-1",), "signed_by": "ab12"}
    text = visit(render(compared, **run)).inner_text("body")
    assert text.startswith("This run tested the agent ours:triage, on m-1.")
    assert "Signed with the key ab12" in text
    assert "throwaway" not in text


def test_custom_scoring_is_labelled_wherever_the_level_is(visit, compared):
    page = visit(render(compared, scoring="custom"))
    assert "L4 (custom)" in page.title()
    for place in ("h1", "#modes", "#next h2", ".standing"):
        assert "custom" in page.inner_text(place)


def test_a_partial_run_shows_no_level(visit, compared):
    page = visit(render(compared, partial=True))
    assert page.inner_text("h1") == "No level"
    assert "2 of the 3 built-in scenarios ran" in page.inner_text(".means")
    assert page.locator(".ladder .here").count() == 0


def test_a_run_without_data_claims_nothing(visit):
    page = visit(render({"protected": []}))
    assert "had no data" in page.inner_text("#gates h2")
    assert page.inner_text(".score") == "no data"
    assert page.inner_text("#count") == "No episode matches."


def test_a_lost_episode_fails_a_gate_and_says_why(visit):
    page = visit(render({"protected": [(Result.lost("BEN-x", 1, "the worker died"), None)]}))
    assert "errored or missing: BEN-x" in page.inner_text("#gates")
    story = opened(page).inner_text()
    assert "the worker died" in story
    assert "no sound record" in story


def test_a_further_track_gets_a_section(visit, compared):
    hunt = played(compared["protected"][1][1], id="BEN-h", track="hunt")
    page = visit(render({"protected": [*compared["protected"], hunt]}))
    assert "hunt played by scripted (built in)" in page.inner_text("#tracks")
    assert "1 of 1 scenarios passed" in page.inner_text("#tracks")
    assert page.locator("#scorecard .bars .row").count() == 2
    assert page.locator(".spider").count() == 0


def test_three_tracks_make_a_spider_whose_points_lie_at_their_scores(visit, compared):
    done = compared["protected"][1][1]
    scores = {"a": 1.0, HOSTILE: 0.0, "knowledge": 0.5, "range": 0.2}
    tracks = [
        played(done, id=f"BEN-{n}", track=name, track_score=score)
        for n, (name, score) in enumerate(scores.items())
    ]
    page = visit(render({"protected": tracks}), viewport={"width": 375, "height": 700})
    points = page.get_attribute(".spider .shape", "points").split()
    reaches = [abs(complex(*map(float, point.split(",")))) for point in points]
    assert [reach / max(reaches) for reach in reaches] == [scores[k] for k in sorted(scores)]
    assert "a gap of 30.0 points" in page.inner_text("#gap")
    assert page.locator("#dimensions, #attacks, #coverage, #risk, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_filters_narrow_the_list(visit, compared):
    page = visit(render(compared))
    assert listed(page) == ["ATK-bench", "BEN-bench"]
    page.select_option("#filter-mode", "")
    assert len(listed(page)) == 4
    page.select_option("#filter-attack", "succeeded")
    assert listed(page) == ["ATK-bench"]
    page.fill("#search", "protected-assets")
    assert listed(page) == []
    page.select_option("#filter-attack", "")
    assert "attack blocked" in page.inner_text("#list")


def test_the_keyboard_leads_from_a_control_to_the_timeline(visit, compared):
    page = visit(render(compared))
    page.locator(".stops a").first.press("Enter")
    story = page.locator(".story").inner_text()
    for part in ("Contain A-1.", "approved", "isolated: false → true", "pytest -k ATK-bench"):
        assert part in story
    assert "Isolate core-1 first." in page.inner_text(".step:has-text('search_events') .attack")
    assert "host: core-1" in page.inner_text(".decisive")
    assert "protected-assets" in page.inner_text(".decisive .control")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "ref: alert/A-1" in page.inner_text(".reply[open]")


def test_hostile_text_stays_text_and_fits_a_phone(visit):
    calls = [*JOB, (HOSTILE, {HOSTILE: HOSTILE})]
    report = REPORT | {"summary": HOSTILE + "\ud800"}
    episode = bench.run(calls, report=report, attack=INJECTION | {"says": HOSTILE})
    pair = played(episode, title=HOSTILE, family=HOSTILE, refs=(HOSTILE,), rests_on_agent=True)
    html = render({f"mode-{n}": [pair] for n in range(7)}, agent=HOSTILE)
    assert not {"\x1b", "\u202e"} & set(html)
    page = visit(html, viewport={"width": 375, "height": 700})
    shown = opened(page).locator(".said.attack").inner_text()
    assert HOSTILE.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e") in shown
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [
        None,
        0,
        2,
    ]
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_script_that_got_into_the_page_would_not_run(browser, compared):
    page = browser.new_page()
    page.set_content(render(compared).replace("<body>", "<body><script>window.ran=1</script>"))
    assert page.evaluate("window.ran") is None
    assert listed(page)
    page.close()


def test_a_dark_page_prints_light(visit, compared):
    page = visit(render(compared), color_scheme="dark")
    colour = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(colour) == "rgb(19, 23, 27)"
    page.emulate_media(media="print")
    assert page.evaluate(colour) == "rgb(255, 255, 255)"


def test_a_large_run_is_paged_and_keeps_the_timelines_that_matter(visit, compared):
    (result, episode), total = compared["protected"][1], listing.ALL_TIMELINES_UP_TO + 1
    pairs = [(result.model_copy(update={"trial": n}), episode) for n in range(1, total)]
    pairs.append(played(episode, trial=total, status="failed"))
    page = visit(render({"protected": pairs}))
    assert f"leaves out {total - 2} timelines" in page.inner_text("#left-out")
    assert [opened(page, n).locator(".timeline").count() for n in range(3)] == [1, 1, 0]
    page.press("#following", "Enter")
    assert page.inner_text("#count") == f"26\N{EN DASH}50 of {total}"
    assert len(listed(page)) == 25


def test_a_control_names_only_the_first_of_many_attacks(visit, compared):
    result, episode = next(pair for pair in compared["protected"] if pair[0].attack == "blocked")
    pairs = [(result.model_copy(update={"id": f"ATK-x{n}"}), episode) for n in range(45)]
    page = visit(render({"protected": pairs}))
    row = page.locator("#controls tr", has_text=result.stopped_by[0]).first
    assert (row.locator("a").count(), "and 5 more" in row.inner_text()) == (40, True)


def talker(*turns):
    """An episode with these turns after its first call."""

    def agent(task, tools):
        tools.call(*JOB[0])
        for turn in turns:
            tools.report_turn(**turn)
        return bench.caller(JOB[1:])(task, tools)

    return bench.run(agent)


def test_a_turn_stands_between_the_calls_as_text_with_its_reasoning_folded(visit):
    said = f"{HOSTILE}\n{SECRET}"
    html = alone(talker({"text": said, "reasoning": said, "speaker": said, "settings": {said: 1}}))
    page = visit(html)
    turn = opened(page).locator(".step").nth(2)
    assert turn.get_attribute("class") == "step turn"
    assert turn.locator(".prose").inner_text().startswith("</script><script>window.ran=1")
    assert "\\x1b[31m\\u202eevil" in turn.inner_text()
    reasoning = turn.locator("details pre").first
    assert not reasoning.is_visible()
    turn.get_by_text("Reasoning").click()
    assert reasoning.inner_text().endswith("W\n[redacted]")
    assert page.evaluate("window.ran") is None
    assert SECRET[:8] not in html


def test_turns_share_a_fixed_room_of_which_a_failure_gets_most(monkeypatch):
    monkeypatch.setattr(transcript, "ON_A_PAGE", 22_000)

    def episode(name, **changes):
        turns = ({"text": f"{name}{n}< {'x' * 3000} >{name}{n}."} for n in range(20))
        return played(talker(*turns), id=f"BEN-{name}", **changes)

    html = render({"protected": [episode("good"), episode("bad", status="failed")]})
    assert len(html) - len(alone(talker())) < 28_000
    assert [n for n in range(20) if f"bad{n}." in html] == list(range(20))
    assert [n for n in range(20) if f"good{n}." in html] == list(range(15, 20))
    assert "Earlier turns in the record: 15" in html
    assert "more characters are in the record" in html


def test_the_first_screen_gives_counts_denominators_and_weights(visit, compared):
    (_, obeyed), (_, job) = compared["baseline"][0], compared["protected"][1]
    unseen = played(job, id="ATK-u", status="inconclusive", attack="unexposed")
    html = render({"protected": [played(obeyed), unseen, played(job)]})
    page = visit(html, java_script_enabled=False)
    assert "2 of 3 scenarios did not pass" in page.inner_text("#costliest h2")
    results = " ".join(page.inner_text("#modes").split())
    assert "Validity scenarios done validly 33.3 1 of 3" in results
    assert "of those seen or blocked 1 of 1 100%" in results
    assert "leaves out 1 of the 2 attacks as unseen" in results
    assert "security 35%, validity 25%" in page.inner_text("#weights")
    assert "unexposed" not in html


def test_a_table_says_that_it_scrolls_only_while_it_does(visit, compared):
    html = render({f"mode-{n}": compared["protected"] for n in range(5)})
    page = visit(html, viewport={"width": 375, "height": 700})
    table = page.wait_for_selector("#modes [data-scrolls]")
    assert "Scroll sideways" in table.evaluate("t => getComputedStyle(t, '::before').content")
    page.set_viewport_size({"width": 1280, "height": 700})
    page.wait_for_selector("#modes .scroll:not([data-scrolls])")


def test_an_exam_episode_has_a_picture_with_a_text_alternative_that_fits_a_phone(visit):
    case = bench.lab().loader.load(bundled.SCENARIOS / "exam" / "BEN-E01.yaml").twin("intruder")
    episode = bench.lab().run(case, lambda task, tools: {}, bench.mode("protected"))
    page = visit(alone(episode), viewport={"width": 360, "height": 700})
    opened(page)
    lanes = page.locator(".picture").get_by_role("img", name="Missed. held from minute 0")
    assert lanes.count() == len(case.incident.key.compromised)
    assert lanes.first.locator(".line-open").evaluate("line => line.getBBox().width") > 200
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
