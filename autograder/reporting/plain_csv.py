"""The marks as a table of our own, with a row for everyone and the reason for each gap."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime

from autograder.copying.search import copying_notes
from autograder.notice import figure

from .class_marks import ClassMarks

# nbgrader's own columns come first, so that a script written for those reads these too.
COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *(
        "raw_score",
        "late_submission_penalty",
        "score",
        "max_score",
        "lms_user_id",
        "status",
        "note",
    ),
]


def rows_of(marks: ClassMarks) -> Iterator[dict[str, object]]:
    """A row for everyone in the course. Marks are missing from it until they are final."""
    standings = {standing.student: standing for standing in marks.standings}
    alike = copying_notes(marks)
    for student in sorted({*standings, *marks.students}, key=str.casefold):
        row: dict[str, object] = {"assignment": marks.assignment, "student_id": student}
        row |= {
            "duedate": marks.policy.due,
            "max_score": marks.max_score,
            "status": "no submission",
        }
        for name in ("last_name", "first_name", "email", "lms_user_id"):
            row[name] = getattr(marks.students.get(student), name, None)
        if standing := standings.get(student):
            row |= {"duedate": standing.lateness.due, "timestamp": standing.lateness.handed_in}
            said = standing.total and f"Set by {standing.total.by}: {standing.total.reason}"
            notes = [standing.why_blank or said or standing.lateness.says, alike.get(student)]
            row |= {"status": standing.status, "note": " ".join(filter(None, notes))}
            if standing.score is not None:
                row |= {"raw_score": standing.earned, "score": standing.score}
                row["late_submission_penalty"] = standing.penalty
        yield row


def as_csv(rows: Iterable[dict[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return figure(value)
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    text = str(value or "").encode(errors="replace").decode()
    # A spreadsheet would run it as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
