"""Work out which released cell each submitted cell is, whatever happened to it on the way."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from autograder.notebooks import Cell

from .code_facts import facts
from .template import Template

_MOST_JOINS = 30  # each one parses the whole cell again
_FENCE = re.compile(r"\A\s*```+\w*[ \t]*\n(.*?)\n?```+\s*\Z", re.DOTALL)
_FIRST_CODE = re.compile(r"^([ \t]*)[^#\s]", re.MULTILINE)


@lru_cache(maxsize=512)
def words(text: str) -> str:
    """The text, whatever an editor did to its white space."""
    return " ".join(text.split())


def lines_of(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}


def as_code(cell: Cell) -> str:
    fenced = cell.kind != "code" and _FENCE.match(cell.source)
    return fenced[1] if fenced else cell.source


def is_attempt(cell: Cell | None, released: Cell) -> bool:
    """Whether the learner wrote anything there. In code, comments don't count."""
    if cell is None or words(cell.source) in ("", words(released.source)):
        return False
    if released.kind != "code":
        return True
    theirs, blank = facts(as_code(cell)), facts(released.source)
    has_new_names = bool(theirs.uses - blank.uses or theirs.defines - blank.defines)
    return has_new_names or theirs.shape not in ("", blank.shape)


class Matching:
    """`found` maps a released cell's position to its submitted cell's. `added` is the rest."""

    def __init__(self, template: Template, submitted: list[Cell]) -> None:
        self.template, self.released = template, template.release.cells
        self.repairs: list[str] = []
        self.cells = self._join_splits(submitted)
        self.found: dict[int, int] = {}
        self.added = {at for at, cell in enumerate(self.cells) if cell.source.strip()}
        self._match_by(lambda cell: cell.grade_id)
        by_grade_id = set(self.found)
        self._match_by(lambda cell: cell.id)
        self._match_by(lambda cell: words(cell.source))
        # An untouched blank keeps its place for now, or the next answer would take it.
        blanks = {words(cell.source) for cell in self.released if cell.is_answer}
        self._drop_copies(but=blanks)
        self._match_by_names()
        self._drop_copies(but=blanks)  # of the answers that were only now recognised
        self._match_edited()
        self._match_by_position()
        self._drop_copies(but=set())
        if any(self.released[at].grade_id for at in self.found.keys() - by_grade_id):
            self.repairs.append("Cells had lost their metadata, and were known by their content.")

    def cell_for(self, position: int) -> Cell | None:
        return self.cells[self.found[position]] if position in self.found else None

    def added_near(self, position: int) -> list[int]:
        """The added cells between the nearest cells found on either side of a released one."""
        before = [self.found[at] for at in sorted(self.found) if at < position][-1:]
        start = before[0] if before else -1
        others = [at for each, at in self.found.items() if each != position and at > start]
        return [
            at for at in sorted(self.added) if start < at < min(others, default=len(self.cells))
        ]

    def _join_splits(self, cells: list[Cell]) -> list[Cell]:
        """A cell that starts indented is the rest of the code cell before it."""
        joined: list[Cell] = []
        last = None
        for cell in cells:
            may_join = cell.kind == "code" and len(self.repairs) < _MOST_JOINS
            if may_join and last is not None and _continues(joined[last], cell):
                first = joined[last]
                named = first if first.grade_id or not cell.grade_id else cell
                joined[last] = replace(named, source=f"{first.source}\n{cell.source}")
                self.repairs.append("A cell that was split in the middle was joined again.")
                continue
            if cell.kind == "code" and cell.source.strip():
                last = len(joined)
            joined.append(cell)
        return joined

    def _claim(self, position: int, at: int) -> None:
        self.found[position] = at
        self.added.discard(at)

    def _match_by(self, key: Callable[[Cell], str]) -> None:
        if len(self.found) == len(self.released):
            return
        taken, candidates = set(self.found.values()), defaultdict(list)
        for at, cell in enumerate(self.cells):
            if at not in taken and key(cell):
                candidates[key(cell)].append(at)
        twins = [key(cell) for cell in self.released]
        for position, cell in enumerate(self.released):
            if position not in self.found and (choices := candidates[key(cell)]):
                if twins.count(key(cell)) > 1:  # such as two untouched "YOUR ANSWER HERE" cells
                    after = max(
                        (at for each, at in self.found.items() if each < position), default=-1
                    )
                    choices = [at for at in choices if at > after][:1]
                    if cell.is_answer or not choices:
                        continue
                best = max(choices, key=partial(self._fit, position)) if choices[1:] else choices[0]
                candidates[key(cell)].remove(best)
                self._claim(position, best)

    def _fit(self, position: int, at: int) -> tuple[bool, bool, int, int]:
        released, cell = self.released[position], self.cells[at]
        names = self.template.answer_names.get(position, set())
        defines = bool(names and names & facts(as_code(cell)).defines)
        attempted = released.is_answer and is_attempt(cell, released)
        shared = 0 if released.is_answer else len(lines_of(cell.source) & lines_of(released.source))
        return defines, attempted, shared, at

    def _drop_copies(self, but: set[str]) -> None:
        known = {words(cell.source) for cell in self.released}
        known |= {words(self.cells[at].source) for at in self.found.values()}
        known -= but
        if copies := {at for at in self.added if words(self.cells[at].source) in known}:
            self.added -= copies
            self.repairs.append("A copy of a cell was left out.")

    def _match_by_names(self) -> None:
        for position, names in self.template.answer_names.items():
            if position in self.found:
                continue
            defining = [
                at for at in sorted(self.added) if names & facts(as_code(self.cells[at])).defines
            ]
            code = [at for at in defining if self.cells[at].kind == "code"] or defining
            attempts = [at for at in code if is_attempt(self.cells[at], self.released[position])]
            if choices := attempts or code:
                near = set(self.added_near(position))
                self._claim(position, max(choices, key=lambda at: (at in near, at)))

    def _match_edited(self) -> None:
        """A given cell with no metadata that still has most of its lines."""
        for position, released in enumerate(self.released):
            if position in self.found or released.is_answer:
                continue
            lines = lines_of(released.source)
            for at in sorted(self.added):
                cell = self.cells[at]
                if cell.kind == released.kind and 2 * len(lines & lines_of(cell.source)) > len(
                    lines
                ):
                    self._claim(position, at)
                    break

    def _match_by_position(self) -> None:
        for position, released in enumerate(self.released):
            if position not in self.found and released.is_answer:
                near = [
                    at for at in self.added_near(position) if self.cells[at].kind == released.kind
                ]
                if near:
                    self._claim(position, near[0])


def _continues(first: Cell, second: Cell) -> bool:
    start = _FIRST_CODE.search(second.source)
    if not start or (first.grade_id and second.grade_id and first.grade_id != second.grade_id):
        return False
    if not start[1] and facts(first.source).is_python and facts(second.source).is_python:
        return False
    whole = facts(f"{first.source}\n{second.source}")
    # The whole may still lack a third piece, as when it ends on a `for` line.
    return whole.is_python or bool(start[1] and second.source.rstrip().endswith(":"))
