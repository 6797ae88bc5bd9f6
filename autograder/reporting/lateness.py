"""How late a submission is, and what that costs, by the dates as they stand now."""

import contextlib
import math
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, TypeVar

from traitlets.utils.importstring import import_item

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.results import Result
from autograder.lms.ledger import Receipt
from autograder.lms.names import spellings
from autograder.notice import counted

from .deadlines import FILE, Deadline, Span

T = TypeVar("T")
_SOME_DAY = datetime(2000, 1, 1, tzinfo=UTC)  # Canvas's LATE means something with no due date too
_AGES, _A_MOMENT = timedelta(days=9999), timedelta(seconds=1)


@dataclass(frozen=True)
class Lateness:
    """`penalty` is the least that it can be. `doubt` says what to enter, if it could be more."""

    handed_in: datetime | None = None
    due: datetime | None = None
    says: str = ""
    penalty: float = 0.0
    doubt: str = ""
    working: str = ""  # how the penalty was worked out


class LatePolicy:
    """The deadlines file comes first. What it leaves unset is taken from nbgrader.

    `people` holds everybody's names and ids. `unknown` lists the file's names that fit nobody.
    """

    def __init__(
        self,
        course: Course,
        deadline: Deadline,
        gradebook_due: datetime | None,
        people: Mapping[str, Iterable[str]],
    ) -> None:
        self.course, self.deadline = course, deadline
        self.due = deadline.due or (gradebook_due and gradebook_due.replace(tzinfo=UTC))
        self.unknown: list[str] = []
        self._people = people
        self._extensions = self._by_student(deadline.extensions)
        self._handed_in = self._by_student(deadline.handed_in)

    @cached_property
    def _by_spelling(self) -> dict[str, set[str]]:
        index: dict[str, set[str]] = {}
        for student, names in self._people.items():
            for spelling in {each for name in names for each in spellings(name)}:
                index.setdefault(spelling, set()).add(student)
        return index

    def _by_student(self, table: Mapping[str, T]) -> dict[str, T]:
        found: dict[str, T] = {}
        for who, value in table.items():
            fits = {each for s in spellings(who) for each in self._by_spelling.get(s, ())}
            students = {who} if who in self._people else fits
            if len(students) > 1:
                options = " or ".join(sorted(students))
                raise CourseError(f"In {FILE}, {who!r} could be {options}. Use one of those ids.")
            for student in students:
                if found.setdefault(student, value) != value:
                    raise CourseError(f"{FILE} names {student} twice, once as {who!r}.")
            self.unknown += [] if students else [who]
        return found

    def typed_for(self, student: str) -> str:
        """The time that the deadlines file gives them, if any."""
        return " ".join(time.isoformat() for time in self._handed_in.get(student, ()))

    def lateness(
        self, result: Result, receipt: Receipt | None, entered: datetime | None
    ) -> Lateness:
        """`entered` is a time that the instructor gave at the desk."""
        extension = self._extensions.get(result.student, result.extension)
        due = self._own_due(self.due, extension)
        span = self._handed_in.get(result.student) or self._stamp(result, receipt)
        span = (entered, entered) if entered else span
        exact = span[0] if span and span[0] == span[1] else None
        on_canvas = receipt and receipt.platform == "Canvas"
        if on_canvas and not (span and due):
            return self._by_canvas(result, bool(receipt and receipt.in_use.late), extension, due)
        if due is None:
            rate, cut_off = self.deadline.percent_per_day, self.deadline.zero_after_days
            has_policy = rate or (rate is None and cut_off is not None)
            says = f"{FILE} has a late policy, but no due date. Give this assignment a `due`, "
            says += "or `percent_per_day = 0` if it has none."
            return Lateness(exact, doubt=says if has_policy else "")
        least, most = (self._at(result, time, due) for time in span or (due, due + _AGES))
        if least.penalty == most.penalty:
            return Lateness(exact, due, least.says, least.penalty, "", least.working)
        lack = f"{FILE} gives the day, but not the time." if span else "It came with no time."
        is_on_moodle = receipt and receipt.platform == "Moodle" and receipt.attempts
        if receipt and is_on_moodle and not (span or receipt.attempts[-1].worksheet):
            lack += " Give `export` a new copy of Moodle's worksheet, unedited."
        return Lateness(
            None, due, least.says, least.penalty, self._ask(result, lack), least.working
        )

    def _own_due(self, due: datetime | None, extension: Any) -> datetime | None:
        """An extension never makes it earlier."""
        if isinstance(extension, timedelta):
            extension = due and self.deadline.after(due, extension)
        return max(filter(None, [due, extension]), default=None)

    def _stamp(self, result: Result, receipt: Receipt | None) -> Span | None:
        """A platform's times are on the course's clock, and nbgrader's are UTC."""
        record, stamp = result.record, result.timestamp
        text = (receipt and receipt.in_use.worksheet) or (not stamp and record and record.handed_in)
        if not (time := datetime.fromisoformat(text) if text else stamp):
            return None
        is_local = receipt and (receipt.platform == "Blackboard" or receipt.in_use.worksheet)
        moment = time.replace(tzinfo=self.deadline.zone if is_local else UTC).astimezone(UTC)
        return moment, moment

    def _by_canvas(self, result: Result, late: bool, extension: Any, due: Any) -> Lateness:
        if not late:
            return Lateness(due=due)
        usual, deadline = self.due or _SOME_DAY, self.deadline
        own = self._own_due(usual, extension) or usual
        least, most = (self._at(result, usual + by, own) for by in (_A_MOMENT, 2 * _AGES))
        says = "Canvas marks it late, but gives no time."
        # That it is the first day is a convention, and no help where a threshold turns on the time.
        if own == usual and not deadline.grace_minutes and deadline.zero_after_days is None:
            says += " It counts as the first day."
        elif least.penalty != most.penalty:
            return Lateness(None, due, says, least.penalty, self._ask(result, says), least.working)
        return Lateness(None, due, says, least.penalty, "", least.working)

    def _ask(self, result: Result, lack: str) -> str:
        line = f'"{result.student}" = YYYY-MM-DD HH:MM:SS'
        where = f"under [{self.deadline.assignment}.handed_in] in {FILE}"
        return f"{lack} The penalty depends on that, so enter {line} {where}."

    def _at(self, result: Result, time: datetime, due: datetime) -> Lateness:
        """Of the marks so far, those given by hand included."""
        deadline, late_by = self.deadline, time - due
        if late_by <= timedelta(minutes=deadline.grace_minutes or 0):
            return Lateness()
        scores: dict[str, float] = {}
        for mark in result.marks:
            scores[mark.notebook] = scores.get(mark.notebook, 0) + (mark.score or 0)
        total, working = max(0.0, sum(scores.values())), "The course's own rule sets the penalty."
        if deadline.has_policy:
            share, working = deadline.share_lost(time, due)
            penalty = total * share
        elif self._plugin is None:
            method = self.course.setting("LateSubmissionPlugin", "penalty_method", "none")
            penalty, working = total if method == "zero" else 0.0, "Late work earns nothing."
        else:
            cost, seconds = self._plugin.late_submission_penalty, late_by.total_seconds()
            penalty = sum(
                max(0, min(score, cost(result.student, score, seconds) or 0))
                for score in scores.values()
            )
        says = f"Handed in {_duration(late_by)} late."
        return Lateness(time, due, says, penalty, "", working if penalty else "")

    @cached_property
    def _plugin(self) -> Any:
        """The course's own nbgrader plugin for late penalties, if it has one."""
        named = self.course.setting("AssignLatePenalties", "plugin_class", None)
        if isinstance(named, str):
            sys.path.append(str(self.course.root))
            try:
                with contextlib.chdir(self.course.root):
                    named = import_item(named)
            except ImportError as error:
                raise CourseError(f"The late plugin {named} doesn't load: {error}.") from error
            finally:
                sys.path.remove(str(self.course.root))
        return named and named(config=self.course.config)


def _duration(span: timedelta) -> str:
    hours, minutes = divmod(math.ceil(span.total_seconds() / 60), 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"))
    return " ".join([counted(number, unit) for number, unit in parts if number][:2])
