"""The preprocessors that `nbgrader_setup` puts into nbgrader's own commands."""

import atexit
from pathlib import Path
from typing import Any, ClassVar

import nbformat
from nbgrader.api import Comment, MissingEntry
from nbgrader.api import Grade as GradeRow
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import Database
from autograder.gradebook.results import read_records
from autograder.grading.assignment import load_assignment
from autograder.grading.grader import Grader
from autograder.notebooks import read_notebook
from autograder.settings import require_followed

Resources = dict[str, Any]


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


def _names(resources: Resources) -> tuple[Course, str, str, str]:
    about = resources["nbgrader"]
    # nbgrader's converters work in the course's root.
    return Course.open(Path.cwd()), about["assignment"], about["student"], about["notebook"]


class Grade(NbGraderPreprocessor):
    """Stands for all of `nbgrader autograde`'s steps, so that its marks are `grade`'s."""

    # nbgrader makes a new preprocessor for each notebook, and a sandbox is slow to start.
    _graders: ClassVar[dict[tuple[Path, str, bool], Grader]] = {}

    def preprocess(self, nb: Any, resources: Resources) -> tuple[Any, Resources]:
        course, name, student, notebook = _names(resources)
        confined = not course.setting("PerceptronCourse", "unconfined", False)
        require_followed(course.config, runs_hooks=True)
        with course.lock():
            assignment = load_assignment(course, name)
            key = course.root, assignment.fingerprint, confined
            if key not in self._graders:
                self.close_graders()
                self._graders[key] = Grader(course, assignment, confined)
            try:
                self._graders[key].grade([student], force=True, progress=False)
            except BaseException:
                self.close_graders()
                raise
        if cause := read_records(assignment.db, name)[student].not_graded:
            raise CourseError(f"Not graded. {cause}")
        path = course.folder("autograded", name, student) / f"{notebook}.ipynb"
        return nbformat.read(path, as_version=4), resources

    @classmethod
    def close_graders(cls) -> None:
        while cls._graders:
            cls._graders.popitem()[1].__exit__()


atexit.register(Grade.close_graders)


class HideTests(NbGraderPreprocessor):
    """For `nbgrader generate_feedback`: tests as released, and our messages as the only outputs."""

    def preprocess(self, nb: Any, resources: Resources) -> tuple[Any, Resources]:
        course, name, student, notebook = _names(resources)
        release = read_notebook(course.folder("release", name) / f"{notebook}.ipynb")
        visible = {cell.grade_id: cell.source for cell in release.cells if cell.is_locked}
        record = read_records(Database(course), name).get(student)
        messages = (
            {t.task: t.message for t in record.tasks if t.notebook == notebook} if record else {}
        )
        for cell in nb.cells:
            grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
            if cell.cell_type == "code":
                cell.source = visible.get(grade_id, cell.source)
                said = [messages[grade_id]] if grade_id in messages else []
                cell.outputs = [nbformat.v4.new_output("stream", text=text) for text in said]
        return nb, resources
