"""Makes `nbgrader autograde`, and the formgrader's button, give the marks that `grade` gives."""

import atexit
from pathlib import Path
from typing import Any, ClassVar

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.results import read_records
from autograder.grading.assignment import load_assignment
from autograder.grading.grader import Grader
from autograder.settings import require_followed

Resources = dict[str, Any]


def _names(resources: Resources) -> tuple[Course, str, str, str]:
    about = resources["nbgrader"]
    # nbgrader's converters work in the course's root.
    return Course.open(Path.cwd()), about["assignment"], about["student"], about["notebook"]


class Grade(NbGraderPreprocessor):
    """Stands for all of `nbgrader autograde`'s steps, so that its marks are `grade`'s."""

    # nbgrader makes a new preprocessor for each notebook, and a sandbox is slow to start.
    _graders: ClassVar[dict[tuple[object, ...], Grader]] = {}

    def preprocess(self, nb: Any, resources: Resources) -> tuple[Any, Resources]:
        course, name, student, notebook = _names(resources)
        confined = not course.setting("PerceptronCourse", "unconfined", False)
        require_followed(course.config, runs_hooks=True)
        with course.lock():
            assignment = load_assignment(course, name)
            key = course.root, (assignment.basis, assignment.settings), confined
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
