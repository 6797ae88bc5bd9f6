"""Write an assignment's marks as a CSV of our own, or as an upload for the platform."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sql

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import write_atomically
from autograder.gradebook.facts import EVERYONE, Facts
from autograder.lms.grade_sheet import read_grade_sheet
from autograder.notice import Notice, counted, figure

from .class_marks import ClassMarks, require_marks
from .deadlines import FILE
from .plain_csv import as_csv, rows_of
from .upload import Upload


@dataclass(frozen=True)
class Decisions:
    """What the instructor settles on the way. It is kept, except for `overwrite`."""

    accept: Sequence[str] = ()
    accept_all: bool = False
    waive: Sequence[str] = ()
    overwrite: bool = False


def export(
    course: Course,
    assignment: str,
    out: Path,
    sheet: Path | None = None,
    column: str | None = None,
    decisions: Decisions = Decisions(),
) -> Notice:
    if (column or decisions.overwrite) and not sheet:
        raise CourseError("--column and --overwrite are about a platform's sheet. Give --sheet.")
    _require_free(course, out, sheet)
    name, notice = course.require(assignment), Notice()
    with course.lock():
        upload = sheet and Upload(course, name, read_grade_sheet(sheet), column, notice)
        marks = require_marks(course, name)
        _require_known_names(marks, has_sheet=bool(sheet))
        if _record(decisions, marks):
            marks = require_marks(course, name)
        if upload:
            data = upload.fill(marks, decisions.overwrite)
        else:
            # The byte-order mark is what makes Excel read accents properly.
            data = as_csv(rows_of(marks)).encode("utf-8-sig")
            count = sum(standing.score is not None for standing in marks.standings)
            notice.headline = f"{counted(count, 'mark')} out of {figure(marks.max_score)}"
        try:
            write_atomically(out.resolve(), data)
        except OSError as error:
            raise CourseError(f"{out} can't be written: {error.strerror}. Is it open?") from error
    notice.headline = f"Wrote {out}: {notice.headline}."
    final = [standing for standing in marks.standings if standing.score is not None]
    notice.add("Late", *(f"{s}: {s.late_note}" for s in final if s.late_note))
    notice.add("Set outright", *(f"{s}: {s.total.reason}" for s in final if s.total))
    notice.add("In the download, but never placed", *marks.ledger.unplaced)
    marks.list_gaps(notice)
    return notice


def _require_free(course: Course, out: Path, sheet: Path | None) -> None:
    path = out.resolve()
    is_no_file = path.exists() and not path.is_file()
    if is_no_file or path.suffix.lower().startswith((".xlsx", ".ods", ".zip", ".db", ".ipynb")):
        raise CourseError(f"{out} is no name for a CSV file. Give --out one such as marks.csv.")
    if sheet and path.exists() and sheet.exists() and path.samefile(sheet):
        raise CourseError(f"{out} is the sheet itself, which is kept as it is. Give another --out.")
    is_table = path.suffix.lower() in (".csv", ".tsv", ".xls")
    # Compared without case, as some disks do. A new file in source/ would be handed out.
    own = [*course.own_paths, *course.data_folders]
    inside = [each for each in own if Path(str(path).lower()).is_relative_to(str(each).lower())]
    is_report = is_table and inside == [course.root / "reports"]
    is_other = path.exists() and path.is_relative_to(course.root) and not is_table
    if (inside and not is_report) or is_other:
        raise CourseError(f"{out} is among the course's own files. Give another --out.")


def _require_known_names(marks: ClassMarks, has_sheet: bool) -> None:
    if unknown := marks.policy.unknown:
        hint = "" if has_sheet else " With --sheet, the names in the sheet are known too."
        raise CourseError(
            f"{FILE} names {', '.join(map(repr, unknown))}, but nobody in the course is called "
            f"that, so someone might get the wrong penalty. Use their student id.{hint}"
        )


def _record(decisions: Decisions, marks: ClassMarks) -> bool:
    """Returns whether there was anything to record."""
    known = {each.student.casefold(): each for each in marks.standings}
    for student in decisions.accept:
        if student.casefold() not in known:
            raise CourseError(f"Nobody with the student id {student!r} has handed in.")
    chosen = (
        marks.standings if decisions.accept_all else [known[s.casefold()] for s in decisions.accept]
    )
    added = {task for standing in marks.standings for task in standing.never_given}
    waived = []
    for task in decisions.waive:
        if not (fits := [key for key in added if task in (key, key.partition("/")[2])]):
            raise CourseError(f"There is no task {task!r} that somebody's handout lacked.")
        waived += fits

    def write(connection: sql.Connection) -> None:
        facts = Facts(marks.db, connection, marks.assignment)
        facts.extend(EVERYONE, "waived", waived)
        for standing in chosen:
            # Accepting that would make a task that they never had their 0.
            doubts = [d for d in standing.doubts if d.kind != "never given" or decisions.accept]
            facts.extend(standing.student, "accepted", list(map(standing.id_of, doubts)))

    if chosen or waived:
        marks.db.transact(write)
    return bool(chosen or waived)
