"""A small ordinary nbgrader course, and made-up work for it. It is out of 10: 2 + 4 + 4."""

import contextlib
import csv
import errno
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from autograder.course import Course
from autograder.demo.made_up_class import zipped
from autograder.grading.grader import grade
from autograder.grading.saving import Gradebook
from autograder.lms.intake import take_in
from autograder.sandbox.confinement import unavailable

SOLUTION, HIDDEN_TEST, GUIDE = "x * 2 + 0 * 7315", "4242", "the marking guide"


def cell(kind, source, grade_id=None, points=None, solution=False):
    made = {"cell_type": kind, "id": grade_id or "text", "source": source, "metadata": {}}
    if kind == "code":
        made |= {"outputs": [], "execution_count": None}
    if grade_id:
        marking = {"grade_id": grade_id, "grade": bool(points), "solution": solution}
        marking |= {"locked": not solution, "task": False, "schema_version": 3}
        made["metadata"]["nbgrader"] = marking | ({"points": points} if points else {})
    return made


def notebook(code="return x + x", essay="Because it is linear.", hidden="", added=()):
    cells = [
        cell("markdown", "# Doubling\n\n## The function"),
        cell("code", f"def double(x):\n    {code}", "double", solution=True),
        cell("code", "assert double(0) == 0", "zero", 2),
        cell("code", f"assert double(1) == 2{hidden}", "rest", 4),
        cell("markdown", essay, "why", 4, solution=True),
        *added,
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    content = {"cells": cells, "metadata": {"kernelspec": kernel}}
    return json.dumps({**content, "nbformat": 4, "nbformat_minor": 5}).encode()


RIGHT = notebook()
WRONG = notebook("return 2 * x * x")  # only the hidden test catches it
NO_ESSAY = notebook(essay="YOUR ANSWER HERE")


def new_course(folder):
    source = notebook(
        f"### BEGIN SOLUTION\n    return {SOLUTION}\n    ### END SOLUTION",
        f"This is {GUIDE}.",
        f"\n### BEGIN HIDDEN TESTS\nassert double({HIDDEN_TEST}) == 8484\n### END HIDDEN TESTS",
    )
    for assignment, name in [("ps1", "double"), ("ps2", "halve")]:
        (folder / "source" / assignment).mkdir(parents=True)
        (folder / "source" / assignment / f"{name}.ipynb").write_bytes(source)
    return Course.open(folder)


def hand_in(course, files, assignment="ps1"):
    """Take in a zip of these files, and return what was printed."""
    download = course.root.parent / "download.zip"
    download.write_bytes(zipped(files))
    return said(take_in(course, assignment, download))


def run_grader(course, assignment="ps1", **options):
    return grade(course, assignment, confined=unavailable() is None, **options)


def said(notice):
    return "\n".join(notice.lines())


def submitted(course, assignment="ps1"):
    """Each learner's files."""
    folders = {s: course.folder("submitted", assignment, s) for s in course.submitters(assignment)}
    return {student: tree(folder) for student, folder in folders.items()}


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def execute(course, statement, *values):
    with sqlite3.connect(course.root / "gradebook.db") as db:
        rows = db.execute(statement, values).fetchall()
    db.close()
    return rows


def mark_essay(course, student, score, extra=None, comment=None):
    where = """cell_id IN (SELECT id FROM base_cell WHERE name = 'why') AND notebook_id IN (
        SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id
        WHERE a.student_id = ?)"""
    marking = f"UPDATE grade SET manual_score = ?, extra_credit = ? WHERE {where}"
    execute(course, marking, score, extra, student)
    execute(course, f"UPDATE comment SET manual_comment = ? WHERE {where}", comment, student)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


@contextlib.contextmanager
def dying_after(steps):
    """The disk is full, or the process dead, from one rename or database write on."""
    left = [steps]

    def counted(function):
        def step(*arguments, **options):
            if (remaining := left[0]) <= 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            left[0] = remaining - 1
            return function(*arguments, **options)

        return step

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in [(shutil, "move"), (Path, "replace"), (Gradebook, "save")]:
            patch.setattr(owner, name, counted(getattr(owner, name)))
        yield
