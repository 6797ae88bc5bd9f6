"""An assignment as the grader needs it, released afresh if its source has changed."""

import fnmatch
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sql

from autograder.course import Course
from autograder.files import code_digest, digest, files_in
from autograder.gradebook.database import Database
from autograder.gradebook.results import cells_of
from autograder.notebooks import Notebook, read_notebook
from autograder.rebuilding.template import Template
from autograder.release.reference import tasks_of
from autograder.release.source import release_note, source_digest, source_notebooks
from perceptron_course.checks.judging import BOOK_URL


@dataclass
class Assignment:
    """`fingerprint` changes with anything, other than a submission, that could change a mark."""

    name: str
    db: Database
    templates: list[Template]
    fingerprint: str
    was_released: bool


def load_assignment(course: Course, name: str) -> Assignment:
    solutions, db = source_notebooks(course, name), Database(course)
    made_from = source_digest(course, name)
    if is_stale := not _release_is_current(course, name, solutions, db, made_from):
        from autograder.release.generate import generate  # slow to import, and seldom needed

        generate(course, name)
        db, made_from = Database(course), source_digest(course, name)
    source, release = course.folder("source", name), course.folder("release", name)
    ignored = course.setting("CourseDirectory", "ignore", ["*.pyc", "feedback"])
    files = {
        relative: path.resolve()
        for relative, path in files_in(source).items()
        if path.suffix != ".ipynb"
        and not any(fnmatch.filter(Path(relative).parts, pattern) for pattern in ignored)
    }
    tests = _source_cells(db, name)
    templates = [
        Template(
            stem,
            read_notebook(release / f"{stem}.ipynb"),
            solution,
            tasks_of(solution, source),
            tests.get(stem, {}),
            files,
            course.book_url or BOOK_URL,
        )
        for stem, solution in solutions.items()
    ]
    cells = [(template.release.cells, template.whole_cells) for template in templates]
    settings = course.cell_seconds, course.seed(name), course.data_folders, course.ignored_reports
    return Assignment(
        name,
        db,
        templates,
        digest(made_from, cells, settings, code_digest("autograder")),
        is_stale,
    )


def _source_cells(db: Database, name: str) -> dict[str, dict[str, str]]:
    """The gradebook's text of each cell, hidden tests included, by notebook and grade id."""
    cell, notebook = db.source_cell.c, db.notebook.c.name.label("notebook")
    query = sql.select(notebook, cell.name, cell.source).select_from(db.source_cell)
    query = query.join(db.notebook).join(db.assignment).where(db.assignment.c.name == name)
    cells: dict[str, dict[str, str]] = {}
    for row in db.rows(query.order_by(notebook, cell.name)):
        cells.setdefault(row.notebook, {})[row.name] = row.source
    return cells


def _release_is_current(
    course: Course, name: str, solutions: dict[str, Notebook], db: Database, made_from: str
) -> bool:
    release = course.folder("release", name)
    if not db.exists or not all((release / f"{stem}.ipynb").is_file() for stem in solutions):
        return False
    stored = _source_cells(db, name)
    if not stored:
        return False
    if (note := release_note(course, name)).exists():
        return note.read_text() == made_from
    # Stock nbgrader made this release, so see whether the gradebook agrees with the source.
    points = {
        (c.notebook, c.name): c.max_score for c in cells_of(db, name) if c.max_score is not None
    }
    cells = [(stem, cell) for stem, notebook in solutions.items() for cell in notebook.cells]
    wanted = {(stem, c.grade_id): c.points for stem, c in cells if c.is_test or c.is_by_hand}
    return points == wanted and all(
        stored.get(stem, {}).get(cell.grade_id) == cell.source
        for stem, cell in cells
        if cell.is_locked
    )
