"""Ordinary nbgrader courses that are unlike the sample: another layout, data, several notebooks."""

import json

import nbformat
import pytest
from classroom import CONFINED, Paper, mark, scores
from week.doubling import cell

from autograder.course import Course
from autograder.grading.grader import grade

CONFIG = """c = get_config()
c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"
c.CourseDirectory.submitted_directory = "in"
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.CourseDirectory.ignore.append("private*")
c.Autograde.exclude_overwriting = {"hw": ["mine.py"]}
"""
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2])"
TASK = cell("markdown", "Tidy code earns a point.", "style", 1)
TASK["metadata"]["nbgrader"].update(grade=False, task=True)
NOTEBOOKS = {
    "one": [
        cell("code", "data = open('data/n.txt').read()"),
        cell("code", "total = int(data) + 1", "total", solution=True),
        cell("code", "assert total == 8", "test_total", 1),
        cell(
            "code",
            "import mine, os\nassert mine.DONE\nassert not os.path.exists('private.txt')",
            "test_mine",
            1,
        ),
    ],
    "two": [cell("markdown", "# Plotting"), cell("code", PLOT, "plot", 2, solution=True), TASK],
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("other")
    (source := root / "source" / "hw" / "data").mkdir(parents=True)
    (root / "nbgrader_config.py").write_text(CONFIG)
    for name, text in {"n.txt": "7", "../mine.py": "DONE = True", "../private.txt": ""}.items():
        (source / name).write_text(text)
    for name, cells in NOTEBOOKS.items():
        notebook = nbformat.v4.new_notebook() | {"cells": cells}
        (source.parent / f"{name}.ipynb").write_text(json.dumps(notebook))
    course = Course.open(root)
    grade(course, "hw", confined=CONFINED)
    one, two = (Paper(root / "release" / "hw" / f"{name}.ipynb") for name in NOTEBOOKS)
    one, two = bytes(one.write("total", "total = 1 + int(data)")), bytes(two.write("plot", PLOT))
    folders = {
        "both": {"one.ipynb": one, "two.ipynb": two, "data/n.txt": b"99", "mine.py": b"DONE = 1"},
        "swapped": {"two.ipynb": one, "one.ipynb": two, "mine.py": b"DONE = False"},
        "half": {"one.ipynb": one},
        "damaged": {"one.ipynb": one, "two.ipynb": two[:50]},
    }
    for student, files in folders.items():
        for name, content in files.items():
            (path := root / "in" / "hw" / student / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return root, {each.student: each for each in grade(course, "hw", confined=CONFINED).results}


def test_data_comes_from_the_source_and_the_learners_module_from_them(graded):
    root, results = graded
    assert scores(results["both"]) == {"test_total": 1, "test_mine": 1}
    assert scores(results["half"]) == {"test_total": 1, "test_mine": 0}
    assert scores(results["swapped"]) == {"test_total": 1, "test_mine": 0}
    assert (root / "marks.db").exists()


def test_a_plot_to_be_marked_by_hand_is_drawn(graded):
    root, results = graded
    assert mark(results["both"], "plot").score is mark(results["both"], "style").score is None
    assert "image/png" in (root / "autograded/hw/both/two.ipynb").read_text()


def test_a_missing_notebook_is_flagged_and_a_damaged_one_is_not_graded(graded):
    _, results = graded
    assert "two.ipynb was not handed in" in results["half"].record.flags[-1]
    assert mark(results["half"], "plot").score == 0
    assert "two.ipynb" in results["damaged"].not_graded
