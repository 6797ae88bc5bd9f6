"""Copying is shown, and never punished."""

import pytest
from classroom import make_core
from desk.copiers import FRESH, LEARNERS, paper_of
from week.doubling import read_csv

from autograder.copying.search import signs_of_copying
from autograder.copying.signs import SOLUTION
from autograder.desk.desk import Desk
from autograder.desk.views import Views
from autograder.reporting.class_marks import class_marks
from autograder.reporting.export import export
from autograder.reporting.feedback import write_feedback


def graded(folder, learners):
    room = make_core(folder / "course")
    room.grade_all({each["id"]: paper_of(room, each) for each in learners})
    return room


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("copying"), LEARNERS)


def pairs_in(room):
    signs = signs_of_copying(class_marks(room.course, room.assignment))
    return {frozenset([sign.one, sign.other]) for sign in signs}


@pytest.mark.parametrize("learners", [LEARNERS, FRESH], ids=["first", "fresh"])
def test_nine_in_ten_copies_are_found_and_hardly_anyone_else_is_listed(room, tmp_path, learners):
    room = room if learners is LEARNERS else graded(tmp_path, learners)
    sources = {e["id"]: e["copied_from"] for e in learners if e["copied_from"]}
    planted = {frozenset([who, SOLUTION if s == "solution" else s]) for who, s in sources.items()}
    found, involved = pairs_in(room), frozenset().union(*planted)
    honest = {each["id"] for each in learners} - involved
    listed = honest & frozenset().union(*found)
    assert len(found & planted) >= 0.9 * len(planted)
    assert len(listed) <= 0.01 * len(honest)


def test_it_is_in_the_csv_the_report_and_the_desk_and_holds_nothing_back(room, tmp_path):
    one, other = "made-up-031", "made-up-129"
    export(room.course, room.assignment, tmp_path / "marks.csv")
    rows = read_csv(tmp_path / "marks.csv")
    assert other in rows[one]["note"]
    assert one in rows[other]["note"]
    standings = {each.student: each for each in class_marks(room.course, room.assignment).standings}
    assert not standings[one].doubts
    write_feedback(room.course, room.assignment)
    assert other not in (room.root / "feedback" / one / "update-rule/update-rule.html").read_text()
    report = (room.root / "reports/update-rule.html").read_text(encoding="utf-8")
    page = Views(Desk(room.course, room.assignment), with_names=True).copying(0)
    for text in (report, page):
        assert "chatbot" in text
        assert f"{other}" in text[text.index("chatbot") :]
    assert "<mark>" in page


@pytest.mark.parametrize("size", [3, 30])
def test_the_same_four_blanks_and_stock_phrases_raise_nothing(tmp_path, size):
    essay = "The data is not linearly separable, so it never converges."
    usual = {"blanks": {}, "repeats": "", "essay": essay}
    assert not pairs_in(graded(tmp_path, [{**usual, "id": f"s{n}"} for n in range(size)]))
