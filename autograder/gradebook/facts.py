"""What people decided or did that nbgrader has no field for. Each fact is one JSON value."""

import json
from typing import Any, Literal

import sqlalchemy as sql

from .database import Database

# By student id, except that a rubric is by question, and what is about a sheet is by platform.
Name = Literal[
    "given",  # how each mark by hand came about, and who gave it
    "set aside",
    "disputed",
    "accepted",
    "handed in",
    "timed",  # the attempt that a time in the deadlines file was typed for
    "out of",  # the points that a task had when its mark by hand was given
    "notebooks",
    "total",
    "waived",
    "rubric",
    "merged",
    "copying",
    "uploaded",
    "column",
]
EVERYONE = ""  # in place of a student id


def read_facts(db: Database, assignment: str, name: Name) -> dict[str, Any]:
    return db.transact(lambda connection: Facts(db, connection, assignment).of_each(name))


def write_fact(db: Database, assignment: str, student: str, name: Name, value: Any) -> None:
    db.transact(lambda connection: Facts(db, connection, assignment).set(student, name, value))


class Facts:
    """One assignment's, inside a transaction."""

    def __init__(self, db: Database, connection: sql.Connection, assignment: str) -> None:
        self._table, self._connection, self._assignment = db.grader_fact, connection, assignment

    def of_each(self, name: Name, students: list[str] | None = None) -> dict[str, Any]:
        query = sql.select(self._table).filter_by(assignment=self._assignment, name=name)
        rows = self._connection.execute(
            query if students is None else query.where(self._table.c.student.in_(students))
        )
        return {row.student: json.loads(row.value) for row in rows}

    def get(self, student: str, name: Name, default: Any) -> Any:
        query = sql.select(self._table.c.value).filter_by(**self._key(student, name))
        stored = self._connection.scalar(query)
        return default if stored is None else json.loads(stored)

    def set(self, student: str, name: Name, value: Any) -> None:
        """An empty value removes it."""
        key = self._key(student, name)
        self._connection.execute(self._table.delete().filter_by(**key))
        if value:
            self._connection.execute(self._table.insert(), {**key, "value": json.dumps(value)})

    def extend(self, student: str, name: Name, values: list[str]) -> None:
        self.set(
            student,
            name,
            [*(each for each in self.get(student, name, []) if each not in values), *values],
        )

    def _key(self, student: str, name: Name) -> dict[str, str]:
        return {"assignment": self._assignment, "student": student, "name": name}
