"""What the downloads said about an assignment that the submitted files themselves don't."""

import contextlib
import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import write_atomically
from autograder.gradebook.database import Database
from autograder.gradebook.records import Doubt

from .attempts import Platform

FORMAT = 2


@dataclass
class Kept:
    """One attempt. It lies in replaced/ under the number `shelf`, unless it is the current one.

    `stands_for` is the content of the platform's attempt, if this came some other way in its place.
    """

    content: str
    time: str = ""
    upload: int = 0
    saved: str = ""  # the latest time that a zip gave its files
    late: bool = False
    worksheet: str = ""  # when Moodle's worksheet says that it was handed in
    stands_for: str = ""
    repairs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    shelf: int = 0
    unusable: str = ""  # why it can't be graded
    work: str = ""  # a digest of what the learner wrote


@dataclass
class Receipt:
    """One learner's attempts, oldest first. `current` is the content of the one in submitted/.

    `rivals` are those that may be later than it. `missed` is when the worksheet says that they
    handed in again. `known_as` holds their names and ids in a grade sheet.
    """

    platform: Platform
    key: str
    prefix: str = ""
    attempts: list[Kept] = field(default_factory=list)
    current: str = ""
    rivals: list[str] = field(default_factory=list)
    downloads: list[str] = field(default_factory=list)
    missed: str = ""
    known_as: list[str] = field(default_factory=list)

    def find(self, content: str) -> Kept | None:
        return next((kept for kept in self.attempts if kept.content == content), None)

    @property
    def in_use(self) -> Kept:
        return self.find(self.current) or Kept(self.current)

    def doubts(self, shelf: str) -> list[Doubt]:
        """`shelf` is where their other attempts are."""
        used = self.in_use
        found = [Doubt("files", note) for note in used.notes]
        for kept in self.attempts:
            where = f"{shelf}/{kept.shelf}"
            if kept is self.attempts[-1] and kept is not used:
                says = f"An earlier attempt was marked, as the latest ({where}) can't be."
                found.append(Doubt("attempt", f"{says} {kept.unusable}"))
            elif kept.content in self.rivals and not kept.unusable and kept.work != used.work:
                says = f"Nothing shows whether they meant this attempt or the other in {where}."
                found.append(Doubt("attempt", says))
        if self.missed:
            says = f"The worksheet says that they handed in again at {self.missed}."
            found.append(Doubt("work", f"{says} Give `grade` a new download."))
        return found


@dataclass
class Ledger:
    """`unplaced` holds the reason for each entry, and `title` is the platform's.

    `senders` lists who was in each download, and `absent` the names and ids of each other person in
    a grade sheet. `moves` and `renames` are written down first, so that a kill can't split them.
    """

    receipts: dict[str, Receipt] = field(default_factory=dict)
    unplaced: dict[str, str] = field(default_factory=dict)
    title: str = ""
    senders: dict[str, list[str]] = field(default_factory=dict)
    absent: list[list[str]] = field(default_factory=list)
    moves: list[list[str]] = field(default_factory=list)
    renames: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, course: Course, assignment: str) -> "Ledger":
        ledger = cls._load(_path(course, assignment))
        if ledger.moves or ledger.renames:
            with course.lock():
                ledger = cls._load(_path(course, assignment))
                ledger.write(course, assignment)
        return ledger

    @classmethod
    def _load(cls, path: Path) -> "Ledger":
        stored = json.loads(path.read_bytes()) if path.exists() else {"receipts": {}}
        if (version := stored.pop("format", 1)) > FORMAT:
            raise CourseError(f"{path} was written by a newer release. Upgrade to open it.")
        read = _from_format_1 if version == 1 else _receipt
        return cls(
            **{**stored, "receipts": {who: read(r) for who, r in stored["receipts"].items()}}
        )

    def write(self, course: Course, assignment: str) -> None:
        """Then carry out its moves and renames. Call it under the course's lock."""
        text = json.dumps({"format": FORMAT, **vars(self)}, default=vars, sort_keys=True)
        write_atomically(_path(course, assignment), text.encode())
        if self.moves or self.renames:
            for old, new in self.moves:
                _move(course.root / old, course.root / new)
            for old, new in self.renames.items():
                _rename(Database(course), assignment, old, new)
            self.moves, self.renames = [], {}
            self.write(course, assignment)

    def plan_move(self, course: Course, old: Path, new: Path) -> None:
        inside = (
            p.relative_to(course.root) if p.is_relative_to(course.root) else p for p in (old, new)
        )
        self.moves.append([path.as_posix() for path in inside])


def shelf_of(student: str, assignment: str) -> str:
    return f"replaced/{student}/{assignment}"


def _path(course: Course, assignment: str) -> Path:
    return course.records / "intake" / f"{assignment}.json"


def _move(old: Path, new: Path) -> None:
    if old.exists() and not new.exists():
        new.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(old, new)
        with contextlib.suppress(OSError):  # at the first that isn't empty
            for folder in old.parents[:3]:
                folder.rmdir()


def _rename(db: Database, assignment: str, old: str, new: str) -> None:
    def work(connection: sql.Connection) -> None:
        if not connection.scalar(sql.select(db.student.c.id).filter_by(id=new)):
            connection.execute(db.student.insert(), {"id": new})
        ours = sql.select(db.assignment.c.id).filter_by(name=assignment).scalar_subquery()
        theirs = db.submitted_assignment.update().filter_by(assignment_id=ours, student_id=old)
        connection.execute(theirs.values(student_id=new))
        for table in (db.grader_record, db.grader_fact):
            theirs = table.update().filter_by(assignment=assignment, student=old)
            connection.execute(theirs.values(student=new))

    db.transact(work)


def _receipt(fields: dict[str, Any]) -> Receipt:
    return Receipt(**{**fields, "attempts": [Kept(**each) for each in fields["attempts"]]})


def _from_format_1(old: dict[str, Any]) -> Receipt:
    """It knew only the attempt in submitted/."""
    same = {name: old[name] for name in ("content", "upload", "late", "repairs", "notes")}
    kept = Kept(**same, stands_for=old["overrides"])
    who = old["platform"], old["key"], old["prefix"]
    return Receipt(*who, [kept], kept.content, downloads=old["downloads"])
