"""The desk's main paths, in a real browser."""

import subprocess
import urllib.error
import urllib.request

import psutil
import pytest
from desk.conftest import ESSAYS, mark_command, moodle, open_tab, serving, work
from nbgrader.api import Gradebook
from playwright.sync_api import expect
from week.doubling import hand_in, mark_essay, read_csv

from autograder.reporting.export import export
from autograder.reporting.feedback import write_feedback

expect.set_options(timeout=20_000)


def in_gradebook(room, cell="why"):
    """As nbgrader itself reads them."""
    with Gradebook(room.course.db_url) as book:
        grades = {
            s.id: book.find_grade(cell, "hw", "hw", s.id).manual_score
            for s in book.students
            if s.submissions
        }
        comments = {who: book.find_comment(cell, "hw", "hw", who).manual_comment for who in grades}
    return {
        who[: who.index("-")]: (score, comments[who]) if comments[who] else score
        for who, score in grades.items()
        if score is not None or comments[who]
    }


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def saved(tab):
    expect(tab.locator("#status")).to_have_text("All saved")


def go_to(tab, words):
    press(tab, "Escape", *["ArrowLeft"] * 5)
    for _ in range(6):
        expect(tab.locator("#answer")).not_to_have_class("is-loading")
        if words in tab.inner_text("#answer"):
            return
        press(tab, "ArrowRight")
    raise AssertionError(f"No answer has {words!r}.")


def exported(room):
    export(room.course, "hw", out := room.root.parent / "marks.csv")
    return {
        who[: who.index("-")]: row["score"] or row["status"] for who, row in read_csv(out).items()
    }


def test_it_listens_on_this_machine_alone_and_wants_the_token(server):
    listening = [c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    home = server.address.split("?")[0]
    for address, body in [
        (home, None),
        (f"{home}?token=é".replace("é", "%C3%A9"), None),
        (f"{home}api/names", b"{}"),
    ]:
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(address, body)


def test_an_answer_costs_a_key_for_each_item_and_one_more(room, tab):
    assert "Why does it fail?" in tab.inner_text("#asks")
    for part in ("#asks", "#answer", "#items", "#next"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=1)
    seen = []
    for _ in range(4):
        expect(tab.locator("#answer .written")).to_be_visible()
        seen.append(text := tab.inner_text("#answer"))
        assert not any(who.split("_")[0] in tab.inner_text("body") for who in ESSAYS)
        press(tab, *("12" if "two" in text else "1" if "line" in text else ""), "Enter")
    saved(tab)
    assert in_gradebook(room) == {"ada": 2, "cy": 2, "ed": 1, "bob": 0, "di": 0}
    alike = [at for at, text in enumerate(seen) if "straight line" in text]
    assert alike[1] == alike[0] + 1
    assert "Instructor: mean 1 over 5" in tab.inner_text("#means")
    assert tab.evaluate("window.ran") is None
    go_to(tab, "two moons")
    tab.get_by_label("Show names").check()
    expect(tab.locator("#owners")).to_contain_text("Ada Quill")
    tab.get_by_label("Question").first.select_option("hw/plot")
    expect(tab.locator("#answer img")).to_be_visible()
    assert "drawn" in tab.inner_text("#answer .printed")


def test_scores_comments_and_undo(room, tab):
    go_to(tab, "more epochs")
    press(tab, "s", *"2,5", "Escape", "c", *"Why?", "Escape")
    saved(tab)
    assert in_gradebook(room) == {"bob": (2.5, "Why?")}
    press(tab, "s", *"30", "Enter")
    expect(tab.locator("#score-note")).to_contain_text("from 0 to 3")
    expect(tab.locator("#status")).to_contain_text("not saved")
    go_to(tab, "ever")
    press(tab, "3", "r", "1")
    saved(tab)
    assert in_gradebook(room) == {"bob": (2.5, "Why?"), "ed": (1, "Why?")}
    for _ in range(4):
        press(tab, "u")
        saved(tab)
    expect(tab.locator("#comment")).to_have_value("")
    saved(tab)
    assert in_gradebook(room) == {"bob": 2.5}


def test_new_points_reach_everyone_who_has_the_item_and_the_feedback_says_so(room, tab):
    go_to(tab, "two moons")
    press(tab, "1", "2")
    go_to(tab, "stays wrong")
    press(tab, "1")
    saved(tab)
    hand_in(room.course, {moodle("Cy Stone_103"): work(room, "Another.")}, "hw")
    room.grade()
    tab.click("#edit")
    tab.get_by_label("Points for item 1").fill("0,5")
    tab.click("#add")
    tab.keyboard.type("Is <b>neat</b>.")
    saved(tab)
    hand_in(room.course, {"cy-stone.ipynb": work(room, ESSAYS["Cy Stone_103"])}, "hw")
    room.grade()
    assert in_gradebook(room) == {"ada": 1.5, "cy": 1.5, "di": 0.5}
    write_feedback(room.course, "hw")
    tab.goto((room.root / "feedback/di-thorn/hw/hw.html").as_uri())
    rubric = [" ".join(text.split()) for text in tab.locator(".rubric li").all_inner_texts()]
    assert (rubric[0], rubric[3]) == ("✓ Names the line. Earned 0.5", "✗ Is <b>neat</b>. Missed 1")
    for text in ("Why does it fail?", "w*x + eta*error*xi", "window.ran"):
        assert text in tab.inner_text("body")
    assert [tab.locator(each).count() for each in ("math msup", "img.plot", "script")] == [1, 1, 0]


def test_nothing_typed_is_lost_when_the_server_stops_or_the_course_is_busy(room, context):
    with serving(room) as first:
        tab = open_tab(context, first.address)
        go_to(tab, "more epochs")
        with room.course.lock():
            press(tab, "1")
            expect(tab.locator("#alert")).to_contain_text("`grade`")
            tab.reload()
            expect(tab.locator("#score")).to_have_value("1")
            expect(tab.locator("#status")).to_have_text("1 change not saved")
        saved(tab)
    press(tab, "c", *"Kept.")
    expect(tab.locator("#alert")).to_contain_text("isn't running")
    tab.close()
    with serving(room) as second:
        saved(open_tab(context, second.address))
    assert in_gradebook(room) == {"bob": (1, "Kept.")}


def test_two_markers_never_overwrite_each_other(room, browser, server, tab):
    other = open_tab(browser.new_context(), server.address)
    other.fill("#marker", "Made-up Assistant")
    for each in (tab, other):
        go_to(each, "more epochs")
    other.evaluate("addEventListener('focus', (event) => event.stopImmediatePropagation(), true)")
    press(tab, "1")
    saved(tab)
    press(other, "s", "2")
    expect(other.locator("#alert")).to_contain_text("in the queue")
    other.context.close()
    assert in_gradebook(room) == {"bob": 1}
    tab.get_by_role("link", name="Queue").click()
    expect(tab.locator(".case")).to_contain_text("Made-up Assistant: 2")
    tab.get_by_role("button", name="Use this mark").click()
    expect(tab.locator("#view h2")).to_contain_text("No doubt")
    assert in_gradebook(room) == {"bob": 2}


def test_every_doubt_is_settled_in_the_queue_and_stays_so(room, context, axe):
    wrong, blank = work(room, "YOUR ANSWER HERE", "two = 3"), work(room, "YOUR ANSWER HERE")
    hand_in(room.course, {moodle("Gus Wren_107"): blank, moodle("Kit Yarrow_111"): blank}, "hw")
    files = {moodle("Gus Wren_107"): wrong, moodle("Hal Yew_108", "a.pdf"): b"%PDF"}
    files |= {moodle("Ivy Ash_109"): wrong, moodle("Ivy Ash_109", "final.ipynb"): blank}
    files |= {moodle("Jo Birch_110"): work(room, "YOUR ANSWER HERE", "from made_up import two")}
    hand_in(room.course, files | {moodle("Flo Vane_106"): work(room, "YOUR ANSWER HERE")}, "hw")
    room.grade()
    mark_essay(room.course, "flo-vane", 30)
    with Gradebook(room.course.db_url) as book:
        for student in (each for each in book.students if each.submissions):
            book.find_grade("plot", "hw", "hw", student.id).manual_score = 1
        book.db.commit()
    with serving(room) as server:
        tab = open_tab(context, f"{server.address}#queue")
        assert "Wren" not in tab.inner_text("body").title()
        tab.get_by_label("Show names").check()

        def settle(name, button, **fields):
            case = tab.locator(".case", has_text=name).first
            for field, text in fields.items():
                case.locator(f"[name={field}]").fill(text)
            heading = tab.inner_text("#view h2")
            case.get_by_role("button", name=button).nth(-1 if name == "Ivy" else 0).click()
            expect(tab.locator("#view h2")).not_to_have_text(heading)

        expect(tab.locator("#view")).to_contain_text("Gus Wren")
        for scheme in ("light", "dark"):
            tab.emulate_media(color_scheme=scheme)
            assert axe(tab) == []
        settle("Gus", "Mark this one")
        settle("Ivy", "Mark this one")
        settle("Jo", "Set", score="1,5")
        settle("Flo", "Set", score="3")
        tab.locator("[name=reason]").fill("Marked on paper.")
        tab.reload()
        tab.get_by_label("Show names").check()
        settle("Hal", "Set the total", score="4")
        (room.root / "deadlines.toml").write_text("percent_per_day = 50\n[hw]\ndue = 2027-01-15")
        tab.reload()
        tab.get_by_label("Show names").check()
        settle("Gus", "Use this time", time="2027-01-16 9.30")
        for name in ("Ivy", "Jo", "Flo"):
            settle(name, "Accept")
    room.grade(force=True)
    marks = exported(room)
    assert [marks[who] for who in ("gus", "hal", "ivy", "jo", "flo")] == [
        "1.5",
        "4",
        "3",
        "2.5",
        "6",
    ]
    write_feedback(room.course, "hw")
    pages = {
        who: (room.root / "feedback" / who / "hw/hw.html").read_text()
        for who in ("hal-yew", "jo-birch", "gus-wren")
    }
    assert "Marked on paper." in pages["hal-yew"]
    assert "✓" not in pages["jo-birch"].partition('id="task-1"')[2].partition("</div>")[0]
    assert "1 day begun, at 50% a day, is 50%." in pages["gus-wren"]


def test_any_learners_total_and_any_test_can_be_set(room, context, server, axe):
    tab = open_tab(context, f"{server.address}#learners/Bob")
    tab.locator("tbody a").click()
    test = tab.locator(".case", has_text="automatic 2")
    for score, said in [("5", "not between 0 and 2"), ("0", None)]:
        test.locator("[name=score]").fill(score)
        test.get_by_role("button").click()
        expect(test).to_contain_text(said or "0 of 2")
    tab.get_by_label("Total").fill("0")
    tab.get_by_role("button", name="Set the total").click()
    expect(tab.locator("#view")).to_contain_text("Give a reason")
    tab.get_by_label("Reason").fill("Misconduct.")
    tab.get_by_role("button", name="Set the total").click()
    expect(tab.locator("#view strong").first).to_have_text("0 of 6.")
    assert exported(room)["bob"] == "0"
    for page, shows in [
        ("learners", "table"),
        ("copying", "text=chatbot"),
        ("mark", "#answer .written"),
    ]:
        tab.goto(f"{server.address}#{page}")
        tab.locator(shows).wait_for()
        for scheme in ("light", "dark"):
            tab.emulate_media(color_scheme=scheme)
            assert axe(tab) == [], page
    tab.click("#edit")
    assert axe(tab) == []
    hand_in(
        room.course,
        {
            "bob-rook.ipynb": work(room, "Mended."),
        },
        "hw",
    )
    room.grade()
    assert exported(room)["bob"] == "0"


def test_assistants_mark_in_a_file_and_send_one_back(room, context, tmp_path, axe):
    def run(*options):
        return subprocess.run(
            mark_command(room, *options), capture_output=True, text=True, check=True
        ).stdout

    run("--share", 2)
    returned = []
    for number, page in enumerate(sorted((room.root / "marking").glob("*.html")), 1):
        text = page.read_text(encoding="utf-8").casefold()
        assert not any(word in text for word in ("quill", "rook", "stone", "thorn"))
        tab = open_tab(context, page.as_uri())
        tab.get_by_label("Question").first.select_option("hw/why")
        tab.fill("#marker", f"Assistant {number}")
        for _ in range(2):
            press(tab, "Escape", *"12"[:number], "Enter")
        tab.reload()
        expect(tab.locator("#status")).to_have_text("2 changes not in a file yet")
        assert (axe(tab), tab.evaluate("window.ran")) == ([], None)
        with tab.expect_download() as download:
            tab.click("#download")
        returned.append(tmp_path / f"{number}.json")
        download.value.save_as(returned[-1])
    printed = run("--merge", *returned)
    assert "why, by Assistant 1: 1 of 3" in printed
    assert "why, by Assistant 2: 2 of 3" in printed
    assert len(marks := in_gradebook(room)) == 5
    assert run("--merge", *returned).count("2 taken in before") == 2
    assert in_gradebook(room) == marks
