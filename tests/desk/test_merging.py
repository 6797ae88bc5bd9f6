"""A returned file is untrusted, and never overwrites what it hasn't seen."""

import json

import pytest
from desk.conftest import MARKUP, moodle, work
from week.doubling import hand_in, mark_essay, said

from autograder.desk.desk import Desk
from autograder.desk.sharing import merge
from autograder.desk.veil import Veil
from autograder.desk.views import Views
from autograder.errors import CourseError
from autograder.reporting.class_marks import class_marks

UNMARKED = {"items": None, "score": None, "comment": ""}


@pytest.fixture
def desk(room):
    return Desk(room.course, "hw")


@pytest.fixture
def returned(desk, tmp_path):
    question = desk.question("hw/why")
    answers = {who: desk.answer_of(question, who).id for who in desk.present}

    def write(student="bob-rook", by="Assistant", at=1, whole=(), change=(), **mark):
        own = {"question": "hw/why", "answer": answers[student], "learners": [desk.alias(student)]}
        own |= {"mark": UNMARKED | mark, "was": UNMARKED, "by": by, "writer": "w", "at": at}
        content = {"format": 1, "desk": desk.id, "by": by, "changes": [own | dict(change)]}
        path = tmp_path / f"{len(list(tmp_path.glob('*.json')))}.json"
        path.write_text(json.dumps(content | dict(whole)))
        return path

    return write


def state(desk, student="bob-rook"):
    standing = next(s for s in class_marks(desk.course, "hw").standings if s.student == student)
    return desk.marks("hw/why").of(student).score, [doubt.kind for doubt in standing.doubts]


def test_a_later_file_replaces_the_same_assistants_earlier_one_in_either_order(desk, returned):
    merge(desk, [returned(score=1), returned(score=3, at=3), returned(score=2, at=2)])
    assert state(desk) == (3, [])


def test_agreement_is_no_doubt_and_disagreement_is_one(desk, returned):
    merge(desk, [returned(score=1), returned(by="Second", score="1,0")])
    assert state(desk) == (1, [])
    assert "1 sent to the queue" in said(
        merge(desk, [returned(by=MARKUP[:60], score=2, comment=MARKUP)])
    )
    assert state(desk) == (1, ["disagreement"])
    assert "<script" not in Views(desk, with_names=True).queue()


def test_a_file_given_again_leaves_the_instructors_later_mark(desk, returned):
    merge(desk, [path := returned(score=1)])
    mark_essay(desk.course, "bob-rook", 2)
    merge(desk, [path])
    assert state(desk) == (2, [])
    merge(desk, [returned(score=3, at=2)])
    assert state(desk) == (2, ["disagreement"])


def test_a_mark_for_an_answer_that_has_changed_goes_to_the_queue(room, desk, returned):
    hand_in(room.course, {moodle("Bob Rook_102"): work(room, "Better.")}, "hw")
    room.grade()
    merge(desk, [returned(score=1)])
    score, doubts = state(desk)
    assert (score, "changed since" in doubts) == (None, True)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"score": 30}, "not between 0 and 3"),
        ({"score": float("nan")}, "not a number"),
        ({"score": True}, "not a number"),
        ({"items": [{}]}, "rubric items"),
        ({"comment": "x" * 10_001}, "limit of 10,000"),
        ({"change": {"question": "hw/t"}}, "no question"),
        ({"change": {"learners": ["bob-rook"]}}, "isn't in this course"),
        ({"whole": {"desk": "other"}}, "another assignment"),
        ({"whole": {"changes": [3]}}, "not as the desk writes it"),
        ({"whole": {"format": 2}}, "newer release"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_nothing_is_taken_in(desk, returned, wrong, cause):
    with pytest.raises(CourseError, match=rf"1\.json.*{cause}"):
        merge(desk, [returned("ed-umber", score=1), returned(**wrong)])
    assert state(desk, "ed-umber") == (None, [])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("By Will Müller, will_muller, 40213.", "By [name], [name], [name]."),
        ("MULLER says it will take 1000 epochs", "[name] says it will take 1000 epochs"),
        ("I asked Ng, Al (al.ng@example.org).", "I asked [name] ([name])."),
    ],
)
def test_names_are_taken_out_and_words_are_left(text, shown):
    labels = {"w": ["Will Müller", "40213"], "a": ["Al Ng", "al.ng@example.org", "1000", "epochs"]}
    assert Veil(labels).over(text, "w") == shown
