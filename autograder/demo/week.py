"""Take a made-up class through an instructor's week."""

import json
import shlex
from pathlib import Path

import sqlalchemy as sql

from autograder.course import Course
from autograder.errors import CourseError
from autograder.feedback_files import report_path
from autograder.gradebook.database import Database
from autograder.gradebook.results import cells_of
from autograder.grading.grader import grade
from autograder.lms.intake import take_in
from autograder.new_course import init
from autograder.notice import Notice
from autograder.reporting import deadlines
from autograder.reporting.class_marks import class_marks
from autograder.reporting.export import export
from autograder.reporting.feedback import write_feedback
from autograder.sandbox.confinement import unavailable

from . import made_up_class
from .made_up_class import CLASS, DUE, EXERCISE, EXTENDED, WRITTEN

_MARKER = ".made-by-demo"
_DEADLINES = f"""
# The demo's made-up dates.
[{EXERCISE}]
due = {DUE}
percent_per_day = 10

[{EXERCISE}.extensions]
"{EXTENDED}" = 3
"""


def demo(folder: Path) -> Notice:
    """Run again on its own folder, it deletes nothing, and keeps the marks given there."""
    is_new = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_new and not (folder / _MARKER).exists():
        raise CourseError(f"{folder} is in use, and not by the demo. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARKER).touch()
    init(folder, [EXERCISE])
    course = Course.open(folder)
    dates = course.root / deadlines.FILE
    if dates.read_text(encoding="utf-8") == deadlines.TEMPLATE:
        dates.write_text(deadlines.TEMPLATE + _DEADLINES, encoding="utf-8")

    release = json.loads((course.folder("release", EXERCISE) / f"{EXERCISE}.ipynb").read_bytes())
    download, sheet, out = (folder / name for name in ("download.zip", "sheet.csv", "upload.csv"))
    download.write_bytes(made_up_class.download(release))
    sheet.write_bytes(made_up_class.grade_sheet())

    take_in(course, EXERCISE, download)
    # Only our own code may run unconfined, and someone else's may have been added since.
    only_ours = set(course.submitters(EXERCISE)) == {learner.username for learner in CLASS}
    grade(course, EXERCISE, confined=unavailable() is None or not only_ours)
    _mark_by_hand(course)
    write_feedback(course, EXERCISE)
    export(course, EXERCISE, out, sheet)

    marks = class_marks(course, EXERCISE)
    notice = Notice(f"A made-up class of {len(marks.standings)} has handed in {EXERCISE}.")
    commands: list[list[object]] = [
        ["grade", EXERCISE, download],
        ["formgrader"],
        ["feedback", EXERCISE],
        ["export", EXERCISE, "--sheet", sheet, "--out", out],
    ]
    typed = (shlex.join(map(str, [*command, "--course", folder])) for command in commands)
    notice.add("The commands that this stands for", *typed)
    marks.list_gaps(notice)
    notice.closing.append(f"Open the class report: {report_path(course, EXERCISE)}")
    return notice


def _mark_by_hand(course: Course) -> None:
    """As an instructor would in the formgrader, with a few left for you to try."""
    db = Database(course)
    cells = [cell.id for cell in cells_of(db, EXERCISE) if cell.name == WRITTEN]
    notebooks = sql.select(db.submitted_notebook.c.id).join(db.submitted_assignment)

    def update(table: sql.Table, student: str) -> sql.Update:
        theirs = notebooks.where(db.submitted_assignment.c.student_id == student)
        return table.update().where(table.c.notebook_id.in_(theirs), table.c.cell_id.in_(cells))

    def write(connection: sql.Connection) -> None:
        for learner in (each for each in CLASS if each.essay.mark is not None):
            mark = update(db.grade, learner.username).filter_by(manual_score=None)
            comment = update(db.comment, learner.username).filter_by(manual_comment=None)
            connection.execute(
                mark.values(manual_score=learner.essay.mark, needs_manual_grade=False)
            )
            connection.execute(comment.values(manual_comment=learner.essay.comment or None))

    with course.lock():
        db.transact(write)
