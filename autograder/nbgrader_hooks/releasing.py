"""The steps that a release adds to `nbgrader generate_assignment`."""

import shutil
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbgrader.api import Comment, MissingEntry
from nbgrader.api import Grade as GradeRow
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import Database
from autograder.migration import adopt_old_records
from autograder.notebooks import Cell
from autograder.release.generate import complete, prepare
from autograder.release.leaks import require_no_marker
from autograder.release.source import Source


def before(assignment: str, student: str, notebooks: list[str]) -> None:
    source = _source_of(notebooks)
    for path in [path for path in notebooks if Path(path).stem not in source.notebooks]:
        notebooks.remove(path)  # this is nbgrader's own list
    for stray, why in source.strays.items():
        print(f"{stray} is left out, as it looks like {why}.", file=sys.stderr)
    adopt_old_records(source, Database(source.course))
    prepare(source)


def after(assignment: str, student: str, notebooks: list[str]) -> None:
    """nbgrader carries on whatever a hook raises, so an unchecked release must not be left."""
    source = _source_of(notebooks)
    try:
        sys.stderr.writelines(f"{warning}\n" for warning in complete(source))
    except Exception as error:
        shutil.rmtree(source.course.folder("release", source.name), ignore_errors=True)
        print(f"Error: {source.name} can't be released. {error}", file=sys.stderr)


def _source_of(notebooks: list[str]) -> Source:
    # nbgrader works in the course's root, and passes the name that was asked for, such as "*".
    course = Course.open(Path.cwd())
    folders = {course.folder("source", name).resolve(): name for name in course.assignments()}
    return Source(course, folders[Path(notebooks[0]).parent.resolve()])


class RefuseMarkers(NbGraderPreprocessor):
    """It also drops the pictures that only the model answer or the mark scheme showed."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        require_no_marker(Cell(cell.cell_type, cell.source, metadata=cell.metadata))
        if pictures := cell.get("attachments"):
            shown = unquote(cell.source)
            cell.attachments = {
                name: each for name, each in pictures.items() if unquote(name) in shown
            }
        return cell, resources


class SaveChangedCells(SaveCells):
    """SaveCells, which also lets cells be added or removed once there are submissions."""

    def _create_notebook(self, nb: Any) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if notebook and notebook.submissions:
            self._remove_cells(notebook)
            self._add_cells(notebook)
        super()._create_notebook(nb)

    def _remove_cells(self, notebook: Any) -> None:
        gone = [
            *(cell for cell in notebook.grade_cells if cell.name not in self.new_grade_cells),
            *(cell for cell in notebook.task_cells if cell.name not in self.new_task_cells),
            *(cell for cell in notebook.solution_cells if cell.name not in self.new_solution_cells),
        ]
        for cell in gone:
            grades, comments = cell.grades or [], cell.comments or []
            by_hand = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
            if by_hand or any(comment.manual_comment for comment in comments):
                raise CourseError(
                    f"The cell {cell.name!r} has marks or comments by hand, which would be lost. "
                    "Put it back under that id, or clear them in the formgrader."
                )
            for row in (*grades, *comments, cell):
                self.gradebook.db.delete(row)
        for cell in notebook.source_cells:
            if cell.name not in self.new_source_cells:
                self.gradebook.db.delete(cell)
        self.gradebook.db.commit()

    def _add_cells(self, notebook: Any) -> None:
        """Each submission gets an empty mark for a new cell, which shows as awaited, not as 0."""
        book, where = self.gradebook, (self.notebook_id, self.assignment_id)
        for new_cells, save, rows in [
            (self.new_grade_cells, book.update_or_create_grade_cell, [GradeRow]),
            (self.new_task_cells, book.update_or_create_task_cell, [GradeRow, Comment]),
            (self.new_solution_cells, book.update_or_create_solution_cell, [Comment]),
            (self.new_source_cells, book.update_or_create_source_cell, []),
        ]:
            for name, info in new_cells.items():
                cell = save(name, *where, **info)
                for row in rows:
                    have = {
                        each.notebook_id for each in book.db.query(row).filter_by(cell_id=cell.id)
                    }
                    lacking = (each.id for each in notebook.submissions if each.id not in have)
                    book.db.add_all([row(cell_id=cell.id, notebook_id=each) for each in lacking])
        book.db.commit()
