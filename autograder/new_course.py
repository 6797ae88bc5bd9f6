"""Make an nbgrader course folder with the exercises released."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from .content import solution_notebooks
from .course import Course
from .errors import CourseError
from .grading.assignment import load_assignment
from .reporting import deadlines
from .settings import CONFIG_FILE

_CONFIG = """\
from autograder.nbgrader_setup import configure

c = get_config()  # noqa: F821
configure(c, __file__)
c.CourseDirectory.course_id = "perceptron"

# Where your learners read the book. The checks' messages link to it.
# c.PerceptronCourse.book_url = "https://example.org/perceptron"

# How many seconds one cell may take.
# c.Execute.timeout = 30

# Folders of data that submissions may read.
# c.PerceptronCourse.data_folders = ["/srv/data"]

# Where confinement isn't available, this is `--unconfined` for nbgrader's own commands.
# c.PerceptronCourse.unconfined = True
"""


def init(folder: Path, names: Iterable[str] | None = None) -> Course:
    """Safe to run again: it adds what is missing, and leaves the instructor's changes alone."""
    config = folder / CONFIG_FILE
    is_ours = config.is_file() and b"autograder.nbgrader_setup" in config.read_bytes()
    in_use = folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir())
    if in_use and not is_ours:
        raise CourseError(f"{folder} holds other files. Name a new folder, or an empty one.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in [(config, _CONFIG), (folder / "deadlines.toml", deadlines.TEMPLATE)]:
        if not path.exists():
            path.write_text(text, encoding="utf-8")
    (folder / "submitted").mkdir(exist_ok=True)
    solutions = solution_notebooks()
    chosen = list(names or solutions)
    for name in chosen:
        source = folder / "source" / name / f"{name}.ipynb"
        if not source.exists():
            source.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(solutions[name], source)
    course = Course.open(folder)
    with course.lock():
        course.seed("")
        for name in chosen:
            load_assignment(course, name)
    return course
