"""A course that format 1 stored opens whole, and an upgrade changes no mark by itself."""

import json
import shutil

import pytest
from classroom import CASES, Paper
from week.doubling import RIGHT, WRONG, hand_in, notebook, read_csv, run_grader, said, submitted

from autograder import new_course
from autograder.course import Course
from autograder.errors import CourseError
from autograder.new_course import init
from autograder.reporting.class_marks import class_marks
from autograder.reporting.export import export

AS_IT_WAS = {
    "ps1": {"ada-11": "9.5", "bob-12": "2.7"},
    "ps2": {"al-lee-22": "10", "al-lee-23": "10", "dee-made-up": "10"},
    "update-rule": {"eve-14": "9"},
}


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(CASES / "format-1.zip", tmp_path / "course")
    return Course.open(tmp_path / "course")


def exported(course, assignment):
    export(course, assignment, out := course.root.parent / "marks.csv")
    return {student: row["score"] for student, row in read_csv(out).items() if row["score"]}


def test_its_marks_stand_until_a_regrade_lists_those_that_move(old):
    for assignment, marks in AS_IT_WAS.items():
        assert exported(old, assignment) == marks
        summary = run_grader(old, assignment)
        assert (summary.graded, exported(old, assignment)) == (0, marks)
        assert "checks or the grader have changed" in said(summary)
    printed = said(run_grader(old, "update-rule", force=True))
    assert "eve-14: predict, from 2 to 0" in printed
    assert "have changed" not in printed
    assert (old.root / "gradebook.db").stat().st_mode & 0o077 == 0


def test_a_copy_without_hidden_folders_is_the_same_course(old, tmp_path):
    exported(old, "ps1")
    copy = Course.open(
        shutil.copytree(old.root, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    )
    before = submitted(copy, "ps2")
    people = {"Dee Made-Up_21": WRONG, "Al Lee_22": RIGHT, "Al Lee_23": RIGHT}
    hand_in(
        copy, {f"{p}_assignsubmission_file/halve.ipynb": work for p, work in people.items()}, "ps2"
    )
    assert submitted(copy, "ps2") == before  # that was the earlier of its two downloads
    assert [run_grader(copy, name).graded for name in AS_IT_WAS] == [0, 0, 0]
    assert {name: exported(copy, name) for name in AS_IT_WAS} == AS_IT_WAS
    assert "had 2 by hand" in class_marks(copy, "ps2").standings[-1].record.cleared[0]


def test_its_marks_by_hand_stay_with_their_answers(old):
    hand_in(
        old, {"ada_11_950_double.ipynb": WRONG, "bob_12_951_double.ipynb": notebook(essay="New.")}
    )
    run_grader(old)
    assert exported(old, "ps1") == {"ada-11": "5.5"}
    hand_in(old, {"bob_12_952_double.ipynb": RIGHT})
    run_grader(old)
    assert exported(old, "ps1") == {"ada-11": "5.5", "bob-12": "7"}


def test_an_edit_from_before_the_upgrade_is_noticed(old):
    source = old.root / "source/ps1/double.ipynb"
    source.write_bytes(bytes(Paper(source).append("zero", "assert double(3) == 6")))
    with pytest.raises(CourseError, match="edited since"):
        exported(old, "ps1")


def test_init_updates_what_is_untouched_and_leaves_the_rest(old, tmp_path, monkeypatch):
    source = old.root / "source/update-rule/update-rule.ipynb"

    def upgrade(words):
        newer = Paper(source)
        newer.cells[0]["source"] = words
        (path := tmp_path / "update-rule.ipynb").write_bytes(bytes(newer))
        books = {"update-rule": path, "net-input": path}
        monkeypatch.setattr(new_course, "solution_notebooks", lambda: books)
        return said(init(old.root))

    assert "Brought up to date" in upgrade("Newer words.")
    assert "Newer words." in (old.root / "release/update-rule/update-rule.ipynb").read_text()
    assert not (old.root / "source/net-input").exists()
    assert exported(old, "update-rule") == AS_IT_WAS["update-rule"]
    source.write_bytes(bytes(Paper(source).append("setup", "# mine")))
    assert "Kept with your edits" in upgrade("Newest words.")
    assert json.loads(source.read_bytes())["cells"][0]["source"] == "Newer words."
