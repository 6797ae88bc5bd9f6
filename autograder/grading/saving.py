"""Write marks to nbgrader's gradebook. A submission's marks and its record go in together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import uuid4

import sqlalchemy as sql

from autograder.gradebook.by_hand import ByHand, Shelf, is_same
from autograder.gradebook.database import Database
from autograder.gradebook.facts import Facts
from autograder.gradebook.records import Record, write_record
from autograder.gradebook.results import cells_of

from .marking import Marked

NO_RESPONSE = "No response."  # nbgrader's own words


@dataclass
class Update:
    """One learner's new state. With nothing `marked`, only the time of handing in is new."""

    student: str
    timestamp: datetime | None
    marked: Marked | None
    previous: Record | None


class Gradebook:
    def __init__(self, db: Database, assignment: str) -> None:
        self.db, self.assignment = db, assignment
        ours = db.assignment.c.name == assignment
        self.assignment_id = db.rows(sql.select(db.assignment.c.id).where(ours))[0].id
        notebooks = db.rows(sql.select(db.notebook).join(db.assignment).where(ours))
        # A cell that is marked by hand is there twice: for its mark, and for its comment.
        self._cells: dict[str, dict[tuple[str, str], list[Any]]] = {row.id: {} for row in notebooks}
        for cell in cells_of(db, assignment):
            self._cells[cell.notebook_id].setdefault((cell.notebook, cell.name), []).append(cell)

    def timestamps(self) -> dict[str, datetime | None]:
        """For each learner who has a submission in the gradebook."""
        table = self.db.submitted_assignment
        rows = self.db.rows(sql.select(table).where(table.c.assignment_id == self.assignment_id))
        return {row.student_id: row.timestamp for row in rows}

    def save(self, updates: Sequence[Update]) -> None:
        def save_all(connection: sql.Connection) -> None:
            for update in updates:
                self._save(connection, update)

        self.db.transact(save_all)

    def _save(self, connection: sql.Connection, update: Update) -> None:
        db, marked, when = self.db, update.marked, {"timestamp": update.timestamp}
        table = db.submitted_assignment
        who = {"assignment_id": self.assignment_id, "student_id": update.student}
        if submission := _find(connection, table, who):
            connection.execute(table.update().filter_by(id=submission), when)
        elif marked and not marked.record.not_graded:
            if _find(connection, db.student, {"id": update.student}) is None:
                connection.execute(db.student.insert(), {"id": update.student})
            submission = uuid4().hex
            connection.execute(table.insert(), {"id": submission, **who, **when})
        if marked is None:
            return
        shelf = Shelf(Facts(db, connection, self.assignment), update.student)
        for notebook_id in self._cells if submission else []:
            where = {"assignment_id": str(submission), "notebook_id": notebook_id}
            self._save_notebook(connection, where, marked, update.previous, shelf)
        cleared = update.previous.cleared if update.previous else []
        record = replace(marked.record, cleared=cleared, set_aside=shelf.notes())
        write_record(db, connection, self.assignment, update.student, record)

    def _save_notebook(
        self,
        connection: sql.Connection,
        where: dict[str, str],
        marked: Marked,
        previous: Record | None,
        shelf: Shelf,
    ) -> None:
        db, record, table = self.db, marked.record, self.db.submitted_notebook
        flag = bool(record.doubts or record.not_graded)
        old: dict[sql.Table, dict[str, Any]] = {db.grade: {}, db.comment: {}}
        if own := _find(connection, table, where):
            for rows in old:
                query = sql.select(rows).filter_by(notebook_id=own)
                old[rows] = {row.cell_id: row for row in connection.execute(query)}
            # Otherwise the flag is the instructor's to set and to clear.
            if flag != bool(previous and (previous.doubts or previous.not_graded)):
                connection.execute(table.update().filter_by(id=own), {"flagged": flag})
        else:
            own = uuid4().hex
            connection.execute(table.insert(), {"id": own, **where, "flagged": flag})
        new: dict[sql.Table, list[dict[str, Any]]] = {db.grade: [], db.comment: []}
        for key, cells in self._cells[where["notebook_id"]].items():
            name = "/".join(key)
            grade, comment = (
                next((r[c.id] for c in cells if c.id in r), None) for r in old.values()
            )
            given = ByHand(
                grade and grade.manual_score,
                grade and grade.extra_credit,
                comment and comment.manual_comment,
            )
            if previous and not is_same(name, record, previous.answers.get(name), previous.content):
                shelf.put(name, previous, given)
                given = ByHand()
            given = given or shelf.take(name, record)
            for rows, cell, values in self._rows(cells, key, marked, given):
                row = old[rows].get(cell.id)
                if row is None:
                    ids = {"id": uuid4().hex, "notebook_id": own, "cell_id": cell.id}
                    new[rows].append(ids | values)
                elif any(getattr(row, field) != value for field, value in values.items()):
                    connection.execute(rows.update().filter_by(id=row.id), values)
        for rows, made in new.items():
            if made:
                connection.execute(rows.insert(), made)

    def _rows(
        self, cells: list[Any], key: tuple[str, str], marked: Marked, given: ByHand
    ) -> list[tuple[sql.Table, Any, dict[str, Any]]]:
        auto = marked.scores.get(key)
        grade = {"auto_score": auto, "manual_score": given.score, "extra_credit": given.extra}
        grade["needs_manual_grade"] = auto is None and given.score is None
        says = NO_RESPONSE if key in marked.blanks else None
        comment = {"auto_comment": says, "manual_comment": given.comment}
        return [
            *((self.db.grade, cell, grade) for cell in cells if cell.type != "SolutionCell"),
            *((self.db.comment, cell, comment) for cell in cells if cell.type != "GradeCell"),
        ]


def _find(connection: sql.Connection, table: sql.Table, where: dict[str, str]) -> str | None:
    return connection.scalar(sql.select(table.c.id).filter_by(**where))
