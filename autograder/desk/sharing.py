"""Share the marking with assistants as pages that stand alone, and take their marks back."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from autograder.errors import CourseError
from autograder.files import digest, write_atomically
from autograder.gradebook.facts import EVERYONE, Facts
from autograder.limits import MB
from autograder.notice import Notice, counted, figure

from .changes import Change, field_of, marker_of
from .desk import Desk
from .page import desk_page

FORMAT = 1
_MOST_BYTES = 20 * MB


def share(desk: Desk, count: int) -> Notice:
    """Each page gets a run of neighbours from every question, so like answers stay together."""
    sheets = [desk.sheet_for(key) for key in desk.questions]
    waiting = [[p for p in sheet["piles"] if p["mark"]["score"] is None] for sheet in sheets]
    if not (total := sum(map(len, waiting))):
        raise CourseError(
            f"No answer to {desk.assignment} awaits a mark, so there is none to share."
        )
    if count > max(map(len, waiting)):
        raise CourseError(f"No question has {count} different answers left. Share between fewer.")
    folder = desk.course.root / "marking"
    notice = Notice(f"Shared {counted(total, 'answer')} between {counted(count, 'page')}.")
    for number in range(count):
        theirs, answers = [], {}
        for sheet, piles in zip(sheets, waiting):
            part = piles[number * len(piles) // count : (number + 1) * len(piles) // count]
            for pile in part:
                answers[pile["answer"]] = desk.answer_html(sheet["key"], pile["learners"][0])[
                    "html"
                ]
                pile["mark"]["comment"] = ""  # the instructor's may name the learner
            theirs += [{**sheet, "piles": part}] if part else []
        name = f"{desk.assignment}-{number + 1}-of-{count}"
        # The same work makes the same page, in which an assistant finds what they have typed.
        shared = {"format": FORMAT, "name": name, "sheets": theirs, "answers": answers}
        write_atomically(folder / f"{name}.html", desk_page(desk, shared), mode=0o600)
        notice.add("Send one to each assistant", str(folder / f"{name}.html"))
    notice.closing.append("They hold the marking guide. Give the files that come back to --merge.")
    return notice


def merge(desk: Desk, paths: Sequence[Path]) -> Notice:
    """All of the files are taken in, or none."""
    notice = Notice()
    returned = [(path, _changes_in(path, desk)) for path in paths]

    def write(connection: sql.Connection) -> None:
        facts, notice.lists = Facts(desk.db, connection, desk.assignment), {}
        seen = set(facts.get(EVERYONE, "merged", []))
        for path, changes in returned:
            new = {name: each for each in changes if (name := digest(each)[:16]) not in seen}
            try:
                queued = desk.apply(list(new.values()), connection).count("queued")
            except CourseError as error:
                raise CourseError(f"Nothing was taken in, because of {path}. {error}") from error
            seen |= new.keys()
            counts = {"taken in": len(new) - queued, "sent to the queue": queued}
            counts["taken in before"] = len(changes) - len(new)
            said = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
            notice.add("Marks", f"{path.name}: {said or 'none'}")
        facts.set(EVERYONE, "merged", sorted(seen))

    with desk.course.lock():
        desk.look_again()
        desk.db.transact(write)
    notice.headline = f"Merged {counted(len(paths), 'file')}."
    for key, question in desk.questions.items():
        marks, scores = desk.marks(key), dict[str, list[float]]()
        for student in desk.present & marks.grades.keys():
            if (score := marks.of(student).score) is not None:
                scores.setdefault(marks.by(student), []).append(score)
        for by, given in sorted(scores.items()):
            mean = f"{figure(statistics.fmean(given))} of {figure(question.cell.points)}"
            notice.add("Means", f"{question.cell.grade_id}, by {by}: {mean}, over {len(given)}")
    if any("queue" in line for line in notice.lists.get("Marks", [])):
        notice.closing.append("Run `mark` to settle what is in the queue.")
    return notice


def _changes_in(path: Path, desk: Desk) -> list[Change]:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise CourseError(f"It is larger than the limit of {_MOST_BYTES // MB} MB.")
        try:
            content: Any = json.loads(path.read_bytes())
        except (ValueError, RecursionError):
            raise CourseError(
                'It is damaged, or not the file that "Save my marks" gives.'
            ) from None
        if field_of(content, "format", int) > FORMAT:
            raise CourseError("It was written by a newer release. Upgrade to open it.")
        if field_of(content, "desk", str) != desk.id:
            raise CourseError("It is for another assignment, or another course.")
        by = marker_of(content)
        changes = field_of(content, "changes", list)
        read = map(Change.read, changes)
        # Two assistants who take turns at one computer are two writers.
        return [replace(each, by=by, writer=f"{each.writer}/{by}") for each in read]
    except CourseError as error:
        raise CourseError(f"Nothing was taken in, because of {path}. {error}") from error
