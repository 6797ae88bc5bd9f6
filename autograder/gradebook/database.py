"""A connection to nbgrader's gradebook. Importing nbgrader's own API would cost two seconds."""

import contextlib
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sql

from autograder.course import Course
from autograder.errors import CourseError

T = TypeVar("T")
LONGEST_WAIT_SECONDS = 600
_OUR_TABLES = {
    "grader_record": ("assignment", "student", "record"),
    "grader_fact": ("assignment", "student", "name", "value"),
}


class Database:
    """nbgrader's tables as attributes, and our own two."""

    def __init__(self, course: Course) -> None:
        is_sqlite = course.db_url.startswith("sqlite:///")
        # Built from its parts, because a folder's name may hold `?` or `%`.
        path = course.db_url.removeprefix("sqlite:///")
        url = sql.URL.create("sqlite", database=path) if is_sqlite else course.db_url
        options = {"timeout": 1} if is_sqlite else {}
        self._engine = sql.create_engine(url, connect_args=options, poolclass=sql.NullPool)
        self._schema = sql.MetaData()
        if is_sqlite:
            _keep_private(Path(path), course.setting("CourseDirectory", "groupshared", False))
        self.transact(self._schema.reflect)
        for name, (*keys, value) in _OUR_TABLES.items():
            if self.exists and name not in self._schema.tables:
                columns = [sql.Column(key, sql.String(255), primary_key=True) for key in keys]
                text = sql.Column(value, sql.Text, nullable=False)
                table = sql.Table(name, self._schema, *columns, text)
                self.transact(partial(table.create, checkfirst=True))

    @property
    def exists(self) -> bool:
        return {
            "assignment",
            "grade",
            "comment",
            "grade_cells",
            "source_cell",
        } <= self._schema.tables.keys()

    def __getattr__(self, table: str) -> sql.Table:
        if table not in self._schema.tables:
            raise CourseError("The course has no gradebook yet. Run `grade` first.")
        return self._schema.tables[table]

    def transact(self, work: Callable[[sql.Connection], T]) -> T:
        """Do all of `work` or none of it. Wait while another program holds the gradebook."""
        for waited in range(LONGEST_WAIT_SECONDS):
            try:
                with self._engine.begin() as connection:
                    return work(connection)
            except sql.exc.DatabaseError as error:
                if "locked" not in str(error.orig):
                    raise CourseError(f"The gradebook can't be used: {error.orig}.") from error
                if waited == 1:
                    print("Waiting for another program to release the gradebook.", file=sys.stderr)
                time.sleep(0.05)
        raise CourseError("The gradebook is still locked. Close the formgrader and try again.")

    def rows(self, query: sql.Select[Any]) -> list[Any]:
        return self.transact(lambda connection: list(connection.execute(query)))


def _keep_private(path: Path, with_group: bool) -> None:
    """nbgrader's `groupshared` says that the owner's group are instructors too."""
    allowed = 0o660 if with_group else 0o600
    with contextlib.suppress(OSError):  # such as when it is someone else's
        if not path.exists():
            path.touch(allowed)
        elif path.stat().st_mode & 0o777 & ~allowed:
            path.chmod(allowed)
