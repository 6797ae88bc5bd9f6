"""Makes `nbgrader export` write what our own `export` does. Its own writes 0 for a missing mark."""

from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from autograder.course import Course
from autograder.reporting.class_marks import class_marks
from autograder.reporting.plain_csv import as_csv, rows_of


class CsvExport(CsvExportPlugin):
    def export(self, gradebook: Any) -> None:
        course = Course.open(Path(self.parent.coursedir.root))
        assignments, students = set(map(str, self.assignment)), set(map(str, self.student))
        names = [each.name for each in gradebook.assignments]
        rows = (
            row
            for name in names
            if name in course.assignments() and (not assignments or name in assignments)
            for row in rows_of(class_marks(course, name))
            if not students or row["student_id"] in students
        )
        out = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", out)
        out.write_bytes(as_csv(rows).encode())
