"""The file to upload: only the columns that the platform needs, and the marks we are sure of."""

import contextlib
from dataclasses import replace

import sqlalchemy as sql

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.database import Database
from autograder.gradebook.facts import Facts, read_facts
from autograder.lms.columns import choose_column, maximum_of
from autograder.lms.grade_sheet import GradeSheet, Seat
from autograder.lms.learning import learn_from
from autograder.lms.ledger import Ledger
from autograder.lms.roster import enrol, learners_of
from autograder.lms.seating import seat_learners
from autograder.notice import Notice, counted, figure

from .class_marks import ClassMarks

_EXCUSED = ("ex", "excused", "exempt")
_NO_MARK = ("", "-", "needs grading", "needs marking", "in progress")


class Upload:
    """Making one seats the class, and keeps what the sheet says of names and times."""

    def __init__(
        self, course: Course, assignment: str, sheet: GradeSheet, asked: str | None, notice: Notice
    ) -> None:
        self.sheet, self.notice = sheet, notice
        enrol(course)
        ledger, db = Ledger.read(course, assignment), Database(course)
        students = sorted({*course.submitters(assignment), *read_facts(db, assignment, "total")})
        if not students:
            raise CourseError(f"Nobody has handed in {assignment}. Give `grade` the download.")
        last = read_facts(db, assignment, "column").get(sheet.platform, "")
        self.column = choose_column(sheet, asked, [assignment, ledger.title], last)
        self.maximum = maximum_of(self.column)
        self.seating = seat_learners(sheet, list(learners_of(course, ledger, students).values()))
        if not self.seating.seats:
            raise CourseError(
                f"Nobody who handed in is in this sheet. {_why_nobody(sheet, ledger)}"
            )
        parted = learn_from(sheet, self.seating, course, assignment)
        notice.add("Namesakes, whom the worksheet tells apart", *parted)

    def fill(self, marks: ClassMarks, overwrite: bool) -> bytes:
        sheet, notice, column = self.sheet, self.notice, self.column
        if not marks.max_score:
            raise CourseError(f"{marks.assignment} has no points, so there is nothing to scale.")
        if (maximum := self.maximum) is None:
            maximum = marks.max_score
            notice.closing.append("The sheet gives no maximum, so the marks aren't scaled.")
        self._list_seating(marks)
        seats = self.seating.seats
        seated = {seat.key: s for s in marks.standings for seat in seats.get(s.student, [])}
        place = f"{sheet.platform} {column.id}"
        ours = read_facts(marks.db, marks.assignment, "uploaded").get(place, {})
        rows, decimal_mark = [], sheet.decimal_mark
        for seat in sheet.seats:
            standing, old = seated.get(seat.key), seat.row[column.index]
            if old.lower() in _EXCUSED:
                notice.add("Excused, and left so", str(seat))
            elif standing is None:
                notice.add("In the sheet with no submission", str(seat))
            elif rival := self.seating.contested.get(seat.key):
                heading = "Left out, as two folders in submitted/ fit the row (keep one of them)"
                notice.add(heading, f"{seat}: {standing.student} and {rival}")
            elif standing.score is None:
                if old.lower() not in _NO_MARK:
                    notice.add("Without a final mark here, so theirs stays", f"{seat}: {old}")
            else:
                new = self._within(seat, standing.score * maximum / marks.max_score, maximum)
                if self._may_write(seat, new, ours.setdefault(seat.key, []), overwrite):
                    # A spreadsheet drops the zeros that a username starts with.
                    key = next((i for i in standing.learner.ids if i.lstrip("0") == seat.key), "")
                    text = figure(new).replace(".", decimal_mark)
                    rows.append((replace(seat, key=key or seat.key), text))

        def remember(connection: sql.Connection) -> None:
            facts = Facts(marks.db, connection, marks.assignment)
            facts.set(place, "uploaded", ours)
            facts.set(sheet.platform, "column", column.id)

        marks.db.transact(remember)
        where = f"{sheet.platform}'s column {column.header!r}"
        notice.headline = f"{counted(len(rows), 'mark')} out of {figure(maximum)} in {where}"
        return sheet.with_only(column, rows)

    def _within(self, seat: Seat, mark: float, maximum: float) -> float:
        if self.sheet.platform == "Moodle" and round(mark, 2) > maximum:
            self.notice.add("Cut to the maximum, as Moodle skips a higher mark", str(seat))
            return maximum
        return round(mark, 2)

    def _may_write(self, seat: Seat, new: float, ours: list[float], overwrite: bool) -> bool:
        """`ours` are the marks that we have written for this row, any of which may be uploaded."""
        old = seat.row[self.column.index]
        number = _number(old)
        if number in ours:  # so the ones before it have been replaced
            del ours[: ours.index(number)]
        if old.lower() not in _NO_MARK and number != new:
            if number not in ours and not overwrite:
                heading = "Left as they are, as the sheet has another mark (see --overwrite)"
                self.notice.add(heading, f"{seat}: it has {old}, and ours is {figure(new)}")
                return False
            self.notice.add("Marks that change", f"{seat}: from {old} to {figure(new)}")
        ours += [] if new in ours else [new]
        return True

    def _list_seating(self, marks: ClassMarks) -> None:
        seating, notice = self.seating, self.notice
        for standing in marks.standings:
            seats = seating.seats.get(standing.student)
            if later := seating.superseded.get(standing.student):
                notice.add("A team's earlier work", f"{standing} is replaced by {later}")
            elif not seats:
                if standing.score is not None:
                    notice.add("Matched to no row", f"{standing}: {figure(standing.score)}")
            elif standing.student in seating.by_name:
                notice.add("Matched by name alone", f"{standing} is {seats[0]}")
            elif standing.student in seating.teams:
                heading = "Teams, whose mark Canvas passes on unless it marks members one by one"
                notice.add(heading, f"{standing}, through {seats[0]}")
        if len(seating.seats) < len(marks.standings) and not self.sheet.sheet.is_unicode:
            notice.closing.append("Accents can't match, unless the sheet is saved as CSV UTF-8.")


def _number(text: str) -> float | None:
    with contextlib.suppress(ValueError):
        return round(float(text.replace(",", ".")), 2)
    return None


def _why_nobody(sheet: GradeSheet, ledger: Ledger) -> str:
    if not sheet.seats:
        return "It has a header, but no learners."
    if any(receipt.key.startswith("anon-") for receipt in ledger.receipts.values()):
        return "The download was anonymous. Download it again with names showing."
    if sheet.platform == "Moodle":
        return (
            "Moodle's numbers hold for one assignment: is this another one's worksheet? "
            "For work in groups, it needs its Group column."
        )
    return "Is it another class's? Otherwise name the submissions' folders after its ids."
