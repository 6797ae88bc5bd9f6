"""Take from an autograded notebook what the learner wrote, and nothing else.

The rest of it holds hidden tests and their tracebacks. Its metadata may be the learner's too, if
stock nbgrader graded it, so the gradebook settles which cells are answers.
"""

import contextlib
from dataclasses import replace
from typing import Any

from autograder.course import Course
from autograder.notebooks import Cell, Notebook, UnreadableNotebook, read_notebook
from autograder.untrusted_text import safe_html


def released(course: Course, assignment: str, notebook: str) -> Notebook:
    """Empty if the release has been deleted."""
    with contextlib.suppress(UnreadableNotebook):
        return read_notebook(course.folder("release", assignment) / f"{notebook}.ipynb")
    return Notebook([])


def autograded(course: Course, assignment: str, student: str, notebook: str) -> list[Cell]:
    """With what the learner wrote as they typed it. Empty if it hasn't been graded."""
    path = course.folder("autograded", assignment, student) / f"{notebook}.ipynb"
    with contextlib.suppress(UnreadableNotebook):
        return list(map(as_typed, read_notebook(path).cells))
    return []


def is_added(cell: Cell) -> bool:
    return _about(cell).get("origin") == "added"


def as_typed(cell: Cell) -> Cell:
    """A Markdown cell as it was before `grade` put HTML in its place."""
    if "text" not in (about := _about(cell)):
        return cell
    pictures = about.get("attachments")
    attachments = pictures if isinstance(pictures, dict) else cell.attachments
    return replace(cell, source=str(about["text"]), attachments=attachments)


def rendered(cell: Cell) -> str:
    return safe_html(cell.source, cell.attachments) if cell.source.strip() else ""


def figures_for_learner(cell: Cell) -> list[tuple[str, str]]:
    """One that was drawn after a hidden test had run could show that test."""
    saved = _about(cell).get("saved")
    return replace(cell, outputs=saved).figures if isinstance(saved, list) else cell.figures


def _about(cell: Cell) -> dict[str, Any]:
    about = cell.metadata.get("grader")
    return about if isinstance(about, dict) else {}
