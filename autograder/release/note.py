"""A note of what an assignment's release was made from, by which a stale one is known."""

import filecmp
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import sqlalchemy as sql

from autograder.files import write_atomically
from autograder.gradebook.database import Database
from autograder.gradebook.results import cells_of, source_cells
from autograder.notebooks import Notebook, UnreadableNotebook, read_notebook

from .blanks import without_reference
from .leaks import sort_files
from .source import Source

FORMAT = 2


@dataclass
class ReleaseNote:
    """`first_cells` are the first release's, as NOTEBOOK/CELL. No run gets `secret_files`."""

    made_from: str = ""
    version: str = ""
    first_cells: list[str] = field(default_factory=list)
    secret_files: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, source: Source) -> "ReleaseNote | None":
        if not (path := _path(source)).exists():
            return None
        return cls(**{k: v for k, v in json.loads(path.read_bytes()).items() if k != "format"})

    def write(self, source: Source) -> None:
        write_atomically(_path(source), json.dumps({"format": FORMAT, **asdict(self)}).encode())

    def added_to(self, stem: str, notebook: Notebook) -> frozenset[str]:
        names = {cell.grade_id for cell in notebook.cells if cell.grade_id}
        return frozenset(name for name in names if f"{stem}/{name}" not in self.first_cells)


def _path(source: Source) -> Path:
    return source.course.records / "released" / f"{source.name}.json"


def cells_in_gradebook(db: Database, name: str) -> list[str]:
    stored = source_cells(db, name) if db.exists else {}
    return [f"{stem}/{cell}" for stem, cells in stored.items() for cell in cells]


def released_notebooks(source: Source, folder: Path | None = None) -> dict[str, Notebook]:
    """Empty unless all of them can be read."""
    folder = folder or source.course.folder("release", source.name)
    try:
        return {stem: read_notebook(folder / f"{stem}.ipynb") for stem in source.notebooks}
    except UnreadableNotebook:
        return {}


def current_note(source: Source, db: Database) -> ReleaseNote | None:
    """None if the assignment has to be released again."""
    released = released_notebooks(source)
    if not (released and db.exists and _notebooks(db, source.name) == source.notebooks.keys()):
        return None
    if note := ReleaseNote.read(source):
        return note if note.made_from == source.made_from else None
    if not matches_gradebook(source, db):
        return None
    # Stock nbgrader made this release, or an earlier version did.
    secret = sort_files(source, released).secret
    note = ReleaseNote(source.made_from, "", cells_in_gradebook(db, source.name), secret)
    note.write(source)
    return note


def _notebooks(db: Database, name: str) -> set[str]:
    query = sql.select(db.notebook.c.name).join(db.assignment).where(db.assignment.c.name == name)
    return {row.name for row in db.rows(query)}


def matches_gradebook(source: Source, db: Database) -> bool:
    """Whether the source is still what was released, as far as can be seen without a note."""
    stored, release = source_cells(db, source.name), source.course.folder("release", source.name)
    graded = (cell for cell in cells_of(db, source.name) if cell.max_score is not None)
    cells = [(stem, cell) for stem, each in source.notebooks.items() for cell in each.cells]
    points = {(stem, c.grade_id): c.points for stem, c in cells if c.is_test or c.is_by_hand}
    released = {c.source for each in released_notebooks(source).values() for c in each.cells}
    code = [
        (stem, replace(cell, source=without_reference(cell.source)))
        for stem, cell in cells
        if cell.kind == "code" and not cell.is_answer
    ]
    checks = [name for name in source.files if name.endswith("_checks.py")]
    return (
        points == {(cell.notebook, cell.name): cell.max_score for cell in graded}
        and all(stored.get(at, {}).get(c.grade_id) == c.source for at, c in code if c.is_locked)
        and all(c.source in released for _, c in code if released and not c.is_locked)
        and (not released or filecmp.cmpfiles(source.folder, release, checks, False)[0] == checks)
    )
