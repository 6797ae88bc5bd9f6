"""Take over what a course stored in format 1, without changing a mark."""

from dataclasses import replace

import sqlalchemy as sql

from .gradebook.database import Database
from .gradebook.records import write_record
from .gradebook.results import read_records
from .notebooks import UnreadableNotebook, read_notebook
from .release.note import matches_gradebook
from .release.source import Source

# The `cells_digest` of each exercise that format 1's `init` wrote, which kept no note of them.
FIRST_EXERCISES = {
    "features-and-kernels": "c39833cdbfb9e57ec048412dcf449f2d",
    "gradients": "42d721acc416f1ae2ccd6505b8a22ada",
    "margin-and-pocket": "ea5fc50fa8045aa48ef77e0662dbf873",
    "multiclass": "6d143f0d030a3879dfe4cc362ae62c3d",
    "net-input": "a77a09903e9aa087b69a618ba870d228",
    "pytorch-port": "2239b00199fe86bd7ecc29aba23c69d7",
    "train-and-test": "8afc9b2a203f6f5d5f36bdf29734b6c8",
    "update-rule": "3b80a727cfa74e0d31e6d80f1ad365ef",
}


def adopt_old_records(source: Source, db: Database) -> None:
    """Those records don't say what source they were graded on, so look before it is edited."""
    if not db.exists:
        return
    table = db.grader_record
    is_old = table.c.record.startswith('{"format": 1,') & (table.c.assignment == source.name)
    if not (
        students := [row.student for row in db.rows(sql.select(table.c.student).where(is_old))]
    ):
        return
    records, is_current = read_records(db, source.name), matches_gradebook(source, db)
    fresh = {each for each in students if is_current and _had_these_tests(source, each)}

    def adopt(connection: sql.Connection) -> None:
        for student in students:
            basis = source.basis if student in fresh else "edited"
            write_record(
                db, connection, source.name, student, replace(records[student], basis=basis)
            )

    db.transact(adopt)


def _had_these_tests(source: Source, student: str) -> bool:
    folder = source.course.folder("autograded", source.name, student)
    for stem, solution in source.notebooks.items():
        try:
            both = solution, read_notebook(folder / f"{stem}.ipynb")
        except UnreadableNotebook:
            continue
        now, then = ({(c.source, c.points) for c in each.cells if c.is_test} for each in both)
        if now != then:
            return False
    return True
