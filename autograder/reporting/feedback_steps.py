"""Lay out one notebook's feedback in the notebook's own order: an answer, then its marks."""

import contextlib
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from autograder.course import Course
from autograder.gradebook.records import TaskResult
from autograder.gradebook.results import Mark
from autograder.notebooks import Cell, UnreadableNotebook, read_notebook
from autograder.untrusted_text import safe_html

from .class_marks import ClassMarks
from .own_work import is_added, released, rendered
from .standing import Standing

_HEADING = re.compile(r"^(#{1,3}) +(.+)$", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@dataclass
class Step:
    """One cell. It may have any of: the learner's `code` or `html`, a mark, a comment."""

    heading: str = ""
    caption: str = ""
    code: str = ""
    html: Markup | None = None
    mark: Mark | None = None
    outcome: str = ""
    by_hand: bool = False
    check: TaskResult | None = None
    comment: Markup | None = None

    @property
    def details(self) -> str:
        """The check's message, less the headline and the link, which the page sets apart."""
        assert self.check
        message = self.check.message
        for part in (f"✗ {self.check.task}: {self.check.says}", f"See {self.check.section}."):
            message = re.sub(r"\s+".join(map(re.escape, part.split())), "", message, count=1)
        return textwrap.dedent(message.removesuffix(self.check.link)).strip("\n").rstrip()


class Outline:
    """What every learner's page for one notebook shares. All of it is from the release."""

    def __init__(self, course: Course, marks: ClassMarks, notebook: str) -> None:
        self.course, self.assignment, self.notebook = course, marks.assignment, notebook
        cells = [cell for cell in marks.cells if cell.notebook == notebook]
        self.answers = {cell.name for cell in cells if cell.type == "SolutionCell"}
        self.by_hand = self.answers | {cell.name for cell in cells if cell.type == "TaskCell"}
        self.title = notebook
        self.headings: dict[str, str] = {}
        heading = ""
        for at, cell in enumerate(released(course, self.assignment, notebook).cells):
            if cell.kind == "markdown" and not cell.is_answer:
                for level, text in _HEADING.findall(_FENCED.sub("", cell.source)):
                    if at == 0 and level == "#":
                        self.title = text
                    else:
                        heading = text
            self.headings[cell.grade_id] = heading
        self.order = list(dict.fromkeys([*filter(None, self.headings), *(c.name for c in cells)]))

    def steps(self, standing: Standing) -> Iterator[Step]:
        marks = {mark.task: mark for mark in standing.marks if mark.notebook == self.notebook}
        own, added = self._own_cells(standing.student)
        shown = None
        for name in ["", *self.order]:
            step = _showing(own[name], "Your answer") if name in own else Step()
            if mark := marks.get(name):
                step.mark, step.check = mark, standing.check_of(mark)
                step.outcome, step.by_hand = standing.outcome_of(mark), name in self.by_hand
            if comment := standing.result.comments.get((self.notebook, name)):
                step.comment = Markup(safe_html(comment))  # the formgrader promises Markdown
            after = [_showing(cell, "A cell that you added") for cell in added.get(name, [])]
            for each in (step, *after):
                if each.code or each.html or each.mark or each.comment:
                    heading = (name and self.headings.get(name)) or shown or "Your work"
                    each.heading, shown = heading * (heading != shown), heading
                    yield each

    def _own_cells(self, student: str) -> tuple[dict[str, Cell], dict[str, list[Cell]]]:
        """Their answers by grade id, and the cells that they added by the id of the cell before."""
        path = self.course.folder("autograded", self.assignment, student) / f"{self.notebook}.ipynb"
        own: dict[str, Cell] = {}
        added: dict[str, list[Cell]] = {}
        before = ""
        with contextlib.suppress(UnreadableNotebook):
            for cell in read_notebook(path).cells:
                if cell.grade_id in self.answers:
                    own[cell.grade_id] = cell
                elif is_added(cell):
                    added.setdefault(before, []).append(cell)
                before = cell.grade_id if cell.grade_id in self.order else before
        return own, added


def _showing(cell: Cell, caption: str) -> Step:
    if cell.kind == "code":
        return Step(caption=caption, code=cell.source.strip("\n"))
    return Step(caption=caption, html=Markup(rendered(cell)))
