"""What people decided or did that nbgrader has no field for. Each fact is one JSON value."""

import json
from typing import Any, Literal

import sqlalchemy as sql

from .database import Database

Name = Literal["set aside", "accepted", "waived", "uploaded", "column"]
EVERYONE = ""  # in place of a student id; a fact about a sheet has the platform there


def read_facts(db: Database, assignment: str, name: Name) -> dict[str, Any]:
    """By student id."""
    query = sql.select(db.grader_fact).filter_by(assignment=assignment, name=name)
    return {row.student: json.loads(row.value) for row in db.rows(query)}


class Facts:
    """One assignment's, inside a transaction."""

    def __init__(self, db: Database, connection: sql.Connection, assignment: str) -> None:
        self._table, self._connection, self._assignment = db.grader_fact, connection, assignment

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
        self.set(student, name, list(dict.fromkeys([*self.get(student, name, []), *values])))

    def _key(self, student: str, name: Name) -> dict[str, str]:
        return {"assignment": self._assignment, "student": student, "name": name}
