"""Course folders and made-up submissions for the grader's tests."""

import copy
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from four_blanks import fill
from week import doubling

from autograder.course import Course
from autograder.environment import put_own_programs_on_path
from autograder.grading.assignment import load_assignment
from autograder.grading.grader import grade
from autograder.new_course import init
from autograder.sandbox.confinement import unavailable

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
CONFINED = unavailable() is None
needs_confinement = pytest.mark.skipif(not CONFINED, reason=f"no confinement: {unavailable()}")
CLI = [sys.executable, str(ROOT / "course_cli.py")]

FULL = {"test_step": 2, "test_update": 3, "test_errors": 5}
NO_UPDATE = {**FULL, "test_update": 0}
RIGHT_UPDATE = """def update_weights(w, b, xi, target, eta):
    update = eta * (target - int(np.dot(xi, w) + b >= 0))
    return w + update * xi, b + update"""
WRONG_UPDATE = RIGHT_UPDATE.replace("w + update", "w - update")


class Paper:
    """A notebook that a test edits as a learner would. Cells are named by grade id."""

    def __init__(self, path):
        self.json = json.loads(path.read_bytes())
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    @property
    def cells(self):
        return self.json["cells"]

    def __getitem__(self, name):
        return next(
            c for c in self.cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name
        )

    def write(self, name, source):
        self[name]["source"] = source
        return self

    def append(self, name, source):
        return self.write(name, f"{self[name]['source']}\n{source}")

    def change(self, name, **fields):
        self[name].update(fields)
        return self

    def add(self, source, after, kind="code", like=None):
        cell = copy.deepcopy(self[like]) if like else {"cell_type": kind, "metadata": {}}
        cell.update(source=source, id=f"added-{len(self.cells)}")
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
        self.cells.insert(self.cells.index(self[after]) + 1, cell)
        return self

    def delete(self, *names):
        for name in names:
            self.cells.remove(self[name])
        return self

    def stripped(self):
        self.json["metadata"] = {}
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)
        return self

    def reversed(self):
        self.cells.reverse()
        return self

    def __bytes__(self):
        return json.dumps(self.json).encode()


class Classroom:
    def __init__(self, root, assignment, notebook):
        self.root, self.assignment, self.notebook = root, assignment, f"{notebook}.ipynb"

    @property
    def course(self):
        return Course.open(self.root)

    @property
    def source(self):
        return self.root / "source" / self.assignment / self.notebook

    def released(self):
        return Paper(self.root / "release" / self.assignment / self.notebook)

    def copy_to(self, root):
        shutil.copytree(self.root, root)
        return Classroom(root, self.assignment, self.notebook.removesuffix(".ipynb"))

    def hand_in(self, student, work):
        """`work` is a Paper, or files by name."""
        folder = self.root / "submitted" / student / self.assignment
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for name, content in (work if isinstance(work, dict) else {self.notebook: work}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(
                content.encode() if isinstance(content, str) else bytes(content)
            )
        return folder

    def grade(self, **options):
        self.summary = grade(self.course, self.assignment, **{"confined": CONFINED, **options})
        return {result.student: result for result in self.summary.results}

    def grade_all(self, papers, **options):
        for student, work in papers.items():
            self.hand_in(student, work)
        return self.grade(**options)

    def nbgrader(self, *arguments):
        put_own_programs_on_path()
        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-m", "nbgrader", *arguments]
        return subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True
        )


def scores(result):
    """The automatic marks of the tests."""
    if result.not_graded:
        return "not graded"
    tests = {task.task for task in result.record.tasks}
    return {mark.task: mark.auto for mark in result.marks if mark.task in tests}


def mark(result, task):
    return next(each for each in result.marks if each.task == task)


def right():
    """A right answer to the plain assignment, all but the written question."""
    paper = Paper(CASES / "course" / "submitted" / "correct" / "ps1" / "perceptron.ipynb")
    return paper.write("why", "YOUR ANSWER HERE")


def core_paper(room, **blanks):
    """A right answer to the core exercise, but for the given blanks."""
    paper, solution = room.released(), Paper(room.source)
    paper.write("perceptron", fill(paper["perceptron"]["source"], **blanks))
    for name in ("count-repeats", "train"):
        paper.write(name, solution[name]["source"])
    return paper


def make_plain(root):
    shutil.copytree(CASES / "course" / "source", root / "source")
    (root / "nbgrader_config.py").write_text("c = get_config()\nc.Execute.timeout = 2\n")
    load_assignment(Course.open(root), "ps1")
    return Classroom(root, "ps1", "perceptron")


def make_core(root):
    init(root, ["update-rule"])
    if not CONFINED:
        with (root / "nbgrader_config.py").open("a") as config:
            config.write("c.PerceptronCourse.unconfined = True\n")
    return Classroom(root, "update-rule", "update-rule")


def make_own(root, *cells, config="", files=()):
    """An assignment `hw` of these cells, which `answer`, `check` and `given` make."""
    (source := root / "source" / "hw").mkdir(parents=True)
    (root / "nbgrader_config.py").write_text(f"c = get_config()\n{config}")
    numbered = [{**cell, "id": f"c{at}"} for at, cell in enumerate(cells)]
    content = {"cells": numbered, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    (source / "hw.ipynb").write_text(json.dumps(content))
    for name, text in dict(files).items():
        (source / name).write_text(text)
    load_assignment(Course.open(root), "hw")
    return Classroom(root, "hw", "hw")


def answer(name, source, points=None):
    return doubling.cell("code", source, name, points, solution=True)


def check(name, source, points=1):
    return doubling.cell("code", source, name, points)


def given(name, source, kind="code"):
    return doubling.cell(kind, source, name)
