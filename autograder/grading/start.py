"""Start an assignment's sandbox. This imports little, so that it can load while the grader does."""

import contextlib

from autograder.course import Course
from autograder.notebooks import UnreadableNotebook, read_notebook
from autograder.sandbox.launch import Sandbox
from autograder.sandbox.preload import modules_for


def sandbox_for(course: Course, assignment: str, confined: bool) -> Sandbox:
    code = []
    for path in course.folder("source", assignment).glob("*.ipynb"):
        with contextlib.suppress(UnreadableNotebook):
            cells = read_notebook(path).cells
            code += [cell.source for cell in cells if cell.kind == "code" and cell.is_run]
    return Sandbox(
        confined=confined,
        readable=course.data_folders,
        private=[course.root],
        preload=modules_for("\n".join(code), None),
    )
