"""Marks and comments by hand belong to the answer that they were given for.

nbgrader's tables hold those of the answer that is there now. The others are set aside.
"""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from typing import Any

import sqlalchemy as sql

from .database import Database
from .facts import Facts
from .records import Record
from .results import read_results


@dataclass(frozen=True)
class ByHand:
    score: float | None = None
    extra: float | None = None
    comment: str | None = None

    def __bool__(self) -> bool:
        return self.score is not None or bool(self.extra or self.comment)

    def __str__(self) -> str:
        parts = [] if self.score is None else [f"the mark {self.score:g}"]
        parts += [f"{self.extra:g} extra"] if self.extra else []
        return " and ".join([*parts, f"the comment {self.comment!r}"] if self.comment else parts)


class Shelf:
    """One learner's. A cell is named NOTEBOOK/CELL."""

    def __init__(self, facts: Facts, student: str) -> None:
        self._facts, self._student = facts, student
        self._entries: list[dict[str, Any]] = facts.get(student, "set aside", [])

    def put(self, cell: str, record: Record, given: ByHand) -> None:
        if given:
            about = {"cell": cell, "answer": record.answers.get(cell), "content": record.content}
            how = self._facts.get(self._student, "given", {})
            self._entries.append({**about, "given": astuple(given), "how": how.pop(cell, None)})
            self._facts.set(self._student, "given", how)
            self._facts.set(self._student, "set aside", self._entries)

    def take(self, cell: str, record: Record) -> ByHand:
        for entry in reversed(self._entries):
            if _is_for(entry, cell, record):
                self._entries.remove(entry)
                self._facts.set(self._student, "set aside", self._entries)
                if entry["how"]:
                    others = self._facts.get(self._student, "given", {})
                    self._facts.set(self._student, "given", {**others, cell: entry["how"]})
                return ByHand(*entry["given"])
        return ByHand()

    def rescore(self, cell: str, score_of: Callable[[list[str]], float]) -> None:
        """Those marks that are still the sum of their rubric items."""
        for entry in self._entries:
            how, (score, *rest) = entry["how"] or {}, entry["given"]
            if entry["cell"] == cell and how.get("items") is not None and how["score"] == score:
                how["score"] = score_of(how["items"])
                entry["given"] = [how["score"], *rest]
        self._facts.set(self._student, "set aside", self._entries)

    def notes(self) -> list[str]:
        return [
            f"An earlier answer to {entry['cell'].partition('/')[2]} has {ByHand(*entry['given'])}."
            for entry in self._entries
        ]


def _is_for(entry: dict[str, Any], cell: str, record: Record) -> bool:
    if entry["cell"] == cell:
        return is_same(cell, record, entry["answer"], entry["content"])
    is_renamed = entry["cell"] not in record.answers  # the notebook, that is
    has_its_name = entry["cell"].partition("/")[2] == cell.partition("/")[2]
    return is_renamed and has_its_name and record.answers.get(cell, "") == entry["answer"]


def is_same(cell: str, record: Record, answer: str | None, content: str) -> bool:
    """The very same files hold the same answer, however a later release reads them."""
    return record.content == content or (answer is not None and record.answers.get(cell) == answer)


def note_old_points(db: Database, assignment: str, points: Mapping[str, float]) -> None:
    """Before tasks get these points, since 4 out of 4 isn't 4 out of 8."""
    results = read_results(db, assignment)

    def work(connection: sql.Connection) -> None:
        facts = Facts(db, connection, assignment)
        noted = facts.of_each("out of")
        for result in results:
            theirs = dict(noted.get(result.student, {}))
            for mark in (mark for mark in result.marks if mark.manual):
                is_noted = theirs.get(mark.key, [None])[0] == mark.manual
                if points.get(mark.key, mark.max_score) != mark.max_score and not is_noted:
                    theirs[mark.key] = [mark.manual, mark.max_score]
            if theirs:
                facts.set(result.student, "out of", theirs)

    db.transact(work)


def set_notebook_aside(db: Database, assignment: str, notebook: str) -> None:
    """Before it leaves the gradebook, in case it comes back."""
    results = read_results(db, assignment)

    def work(connection: sql.Connection) -> None:
        for result in results:
            shelf = Shelf(Facts(db, connection, assignment), result.student)
            marks = {m.task: (m.manual, m.extra) for m in result.marks if m.notebook == notebook}
            comments = {
                cell: text for (at, cell), text in result.comments.items() if at == notebook
            }
            for cell in sorted({*marks, *comments}):
                given = ByHand(*marks.get(cell, (None, None)), comments.get(cell))
                shelf.put(f"{notebook}/{cell}", result.record or Record(), given)

    db.transact(work)
