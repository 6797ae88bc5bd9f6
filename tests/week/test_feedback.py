import json
import subprocess
import sys
import zipfile

import pytest
from week import doubling
from week.doubling import GUIDE, HIDDEN_TEST, SOLUTION, execute, hand_in, mark_essay, tree

from autograder.errors import CourseError
from autograder.feedback_files import report_path, upload_path
from autograder.reporting.class_marks import class_marks
from autograder.reporting.feedback import write_feedback
from autograder.reporting.report import distribution, task_scores


def page_path(course, student):
    return course.folder("feedback", "ps1", student) / "double.html"


def page(course, student):
    return page_path(course, student).read_text(encoding="utf-8")


def test_a_page_has_the_marks_the_work_and_the_comment(graded):
    (graded.root / "deadlines.toml").write_text("percent_per_day = 50")
    mark_essay(graded, "bob-12", 1, comment="Is x < y? <i>Why</i>")
    write_feedback(graded, "ps1")
    for part in [
        "<strong>1.5</strong> / 10",
        "Canvas marks it late",
        '<span class="nf">double</span>',
        "Because it is linear.",
        "Is x &lt; y? &lt;i&gt;Why",
        "<h2>The function</h2>",
    ]:
        assert part in page(graded, "bob-12")
    assert "so far" in page(graded, "cy-13")
    assert "cut short" in page(graded, "di-14")
    assert 'class="total"' not in page(graded, "di-14")
    assert "No answer was given" in page(graded, "ed-15")


@pytest.mark.parametrize("by_stock_nbgrader", [False, True])
def test_nothing_hidden_is_shown_even_with_forged_metadata(graded, by_stock_nbgrader):
    path = graded.folder("autograded", "ps1", "bob-12") / "double.ipynb"
    assert HIDDEN_TEST in path.read_text()
    notebook = json.loads(path.read_bytes())
    for cell, origin in zip(notebook["cells"], ["answer", "answer", "answer", "added"]):
        cell["metadata"]["grader"] = {"origin": origin}
    path.write_text(json.dumps(notebook))
    if by_stock_nbgrader:
        execute(graded, "DELETE FROM grader_record")
    write_feedback(graded, "ps1")
    assert "<strong>3</strong> / 10" in page(graded, "bob-12")
    pages = {name: data for name, data in tree(graded.root / "feedback").items() if ".html" in name}
    assert len(pages) == 10
    for secret in (HIDDEN_TEST, SOLUTION[-4:], GUIDE):
        assert not [name for name, data in pages.items() if secret.encode() in data]


def test_a_resubmission_takes_the_old_page_back(graded):
    write_feedback(graded, "ps1")
    hand_in(graded, {"bob_12_999_double.ipynb": doubling.RIGHT})
    assert not page_path(graded, "bob-12").exists()
    assert not upload_path(graded, "ps1").exists()
    write_feedback(graded, "ps1", "bob-12")
    assert "has changed since it was graded" in page(graded, "bob-12")


def test_one_learner_can_be_picked(graded):
    write_feedback(graded, "ps1", "ada-11")
    assert list(tree(graded.root / "feedback")) == ["ada-11/ps1/double.html"]
    write_feedback(graded, "ps1")
    mark_essay(graded, "ada-11", 1)
    write_feedback(graded, "ps1", "ada-11")
    with zipfile.ZipFile(upload_path(graded, "ps1")) as upload:
        assert len(upload.namelist()) == 7
        assert b"<strong>7</strong>" in upload.read("ada_11_901_double-feedback.html")
    with pytest.raises(CourseError, match="'ada'"):
        write_feedback(graded, "ps1", "ada")


def test_the_zip_to_hand_back_is_named_as_the_download_was(graded):
    write_feedback(graded, "ps1")
    with zipfile.ZipFile(upload_path(graded, "ps1")) as upload:
        assert len(upload.namelist()) == 7
        for name, student in [
            ("bob_LATE_12_902_", "bob-12"),
            ("Zoë Test_21_assignsubmission_file_/", "zoë-test"),
        ]:
            assert upload.read(f"{name}double-feedback.html").decode() == page(graded, student)


def test_the_report_counts_only_what_is_marked_and_lists_the_rest(graded):
    work = [s for s in class_marks(graded, "ps1").standings if not s.not_graded]
    tasks = task_scores(work, [("double", name) for name in ("zero", "rest", "why")])
    assert [(task.passed, len(task.scores)) for task in tasks] == [(9, 9), (7, 9), (3, 8)]
    bins = {b.label: (b.count, b.provisional) for b in distribution(work, 10) if b.count}
    assert bins == {"2": (1, 0), "3": (1, 0), "6": (2, 1), "8": (1, 1), "9": (1, 0), "10": (3, 0)}

    write_feedback(graded, "ps1")
    attention = report_path(graded, "ps1").read_text(encoding="utf-8").split("needs attention")[1]
    groups = attention.split("<h2>")[0].split("<h3><span>")[1:]
    expected = [
        ("Not graded", "di-14"),
        ("Files", "notes.ipynb"),
        ("Awaiting", "cy-13"),
        ("Flagged", "Hal-Test"),
        ("Late", "bob-12"),
        ("Repaired", "ed-15"),
    ]
    for group, (title, who) in zip(groups, expected, strict=True):
        assert group.startswith(title)
        assert who in group


def test_feedback_and_export_import_nothing_slow(graded):
    script = """
import sys
from pathlib import Path
from autograder import course
from autograder.reporting import export, feedback
from autograder.lms import intake
ours = course.Course.open(Path(sys.argv[1]))
feedback.write_feedback(ours, "ps1")
export.export(ours, "ps1", ours.root / "marks.csv")
print({"nbgrader", "nbformat", "nbconvert", "torch", "matplotlib"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script, graded.root]).strip() == b"set()"
