"""Rebuild a submission: the released notebook, with only the learner's answers and added cells.

Tests, points and tags come from the release, so editing them gains nothing. Nothing comes from the
solution, so a deleted answer is a blank one.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from autograder.notebooks import Cell, Notebook

from .code_facts import facts
from .likeness import answers_found, likeness
from .matching import Matching, as_code, is_attempt, words
from .ordering import Placed, rests_on, supply_names
from .template import Template
from .written import find_elsewhere, is_code, typed_into


@dataclass
class Rebuilt:
    """`repairs` can cost no mark. `changes` can, as where an edit to a given cell is undone."""

    template: Template
    recognised: int  # how many of the release's cells the submission has
    repairs: list[str]
    cells: list[Placed] = field(default_factory=list)
    as_it_came: list[Placed] = field(default_factory=list)  # what stock nbgrader would run
    changes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    defined_twice: list[str] = field(default_factory=list)
    absent: set[str] = field(default_factory=set)  # by grade id
    asked: set[str] = field(default_factory=set)  # the cells whose question it has

    @property
    def work(self) -> list[str]:
        """All that the learner wrote."""
        return [placed.cell.source for placed in self.cells if placed.attempted]

    def rests_on(self, test: Placed) -> tuple[list[Placed], set[str]]:
        return rests_on(test, self.cells, self.template)

    def is_blank(self, test: Placed) -> bool:
        """Whether nothing was written for it."""
        theirs = [placed for placed in self.rests_on(test)[0] if placed.origin != "given"]
        return bool(theirs) and not any(placed.attempted for placed in theirs)


def rebuild(template: Template, submission: Notebook) -> Rebuilt:
    matching = Matching(template, submission.cells)
    released = template.release.cells
    rebuilt = Rebuilt(template, likeness(matching, submission), matching.repairs)
    absent = [cell for at, cell in enumerate(released) if at not in matching.found]
    rebuilt.absent = {cell.grade_id for cell in absent} - {""}
    prose = (at for at in matching.found if released[at].kind != "code" and not released[at].points)
    rebuilt.asked = {cell.grade_id for at in prose for cell in released[at + 1 : at + 2]}
    asked = sum(map(bool, template.answer_names.values()))
    lacks_prose = any(cell.kind != "code" for cell in absent)
    if lacks_prose and 2 * answers_found(matching) < asked and matching.added:
        rebuilt.flags.append("Most answers are missing from it, so it may be another notebook.")
    answers = {at: _answer(matching, at, rebuilt) for at, c in enumerate(released) if c.is_answer}
    added, slots = _added_after(matching), {}
    rebuilt.cells += added[-1]
    for position, cell in enumerate(released):
        own = [answers[position]] if cell.is_answer else _given(matching, position, rebuilt)
        slots[position] = next((each for each in own if each.origin == "given"), own[0])
        rebuilt.cells += own + added[position]
    order = [matching.found[at] for at in sorted(matching.found) if released[at].kind == "code"]
    if order != sorted(order):
        rebuilt.repairs.append("Cells that had been moved were put back in order.")
    rebuilt.as_it_came = _as_it_came(matching, slots)
    for position, answer in answers.items():
        _settle(answer, template.answer_names.get(position, set()), rebuilt)
    rebuilt.repairs += supply_names(rebuilt.cells, template)
    rebuilt.repairs = list(dict.fromkeys(rebuilt.repairs))
    return rebuilt


def _as_it_came(matching: Matching, slots: dict[int, Placed]) -> list[Placed]:
    """Every cell in the learner's order, with only the locked ones put back."""
    cells: dict[tuple[int, int], Placed] = {}
    previous = -1
    for position, placed in slots.items():
        previous = matching.found.get(position, previous)
        if placed.origin == "given" and (placed.cell.is_locked or position in matching.found):
            cells[previous, position] = placed
        elif placed.origin != "given" and (cell := matching.cell_for(position)):
            own = replace(placed.cell, source=as_code(cell))
            cells[previous, position] = replace(placed, cell=own)
    for at in set(range(len(matching.cells))) - set(matching.found.values()):
        if (cell := matching.cells[at]).source.strip():
            cells[at, -1] = Placed(Cell(cell.kind, cell.source), "added", attempted=True)
    return [cells[key] for key in sorted(cells)]


def _name(cell: Cell) -> str:
    return repr(cell.grade_id or cell.source.strip().split("\n")[0][:40])


def _answer(matching: Matching, position: int, rebuilt: Rebuilt) -> Placed:
    released, cell = matching.released[position], matching.cell_for(position)
    if cell and cell.kind != released.kind:
        rebuilt.repairs.append(
            f"The answer {_name(released)} was turned back into {released.kind}."
        )
    if released.is_by_hand and not is_attempt(cell, released):
        cell = _written_nearby(matching, position, rebuilt) or cell
    if cell is None:
        return Placed(released, "answer", released.is_run)
    source = as_code(cell) if released.kind == "code" else cell.source
    # A comment can be an answer to a question that a person marks.
    commented = released.is_by_hand and words(source) not in ("", words(released.source))
    return Placed(
        replace(released, source=source, attachments=cell.attachments, outputs=cell.outputs),
        "answer",
        released.is_run,
        attempted=commented or is_attempt(cell, released),
    )


def _written_nearby(matching: Matching, position: int, rebuilt: Rebuilt) -> Cell | None:
    """An answer for marking by hand that was put beside its cell, or under the question."""
    released = matching.released[position]
    wants_code = released.kind == "code"
    near = [at for at in matching.added_near(position) if is_code(matching.cells[at]) == wants_code]
    if not near:
        return None
    matching.added -= set(near)
    rebuilt.repairs.append(f"The answer {_name(released)} was taken from a cell beside it.")
    cells = [matching.cells[at] for at in near]
    return replace(
        cells[0],
        source="\n\n".join(cell.source for cell in cells),
        attachments={name: each for cell in cells for name, each in cell.attachments.items()},
        outputs=[output for cell in cells for output in cell.outputs],
    )


def _given(matching: Matching, position: int, rebuilt: Rebuilt) -> list[Placed]:
    """A cell that came with the notebook, and whatever of the learner's was typed into it."""
    released, cell = matching.released[position], matching.cell_for(position)
    placed = Placed(matching.template.whole(released), "given", released.is_run)
    if cell is None or words(cell.source) == words(released.source):
        if released.kind == "code" and (cell is None or cell.kind != "code"):
            said = rebuilt.changes if released.is_locked else rebuilt.repairs
            said.append(f"The cell {_name(released)} was restored.")
        if cell and cell.outputs and not released.is_test:
            placed.cell = replace(placed.cell, outputs=cell.outputs)
        return [placed]
    if released.kind == "code" and not released.is_locked:
        own = replace(released, source=as_code(cell), outputs=cell.outputs)
        return [Placed(own, "added", placed.runs, True)]
    typed = [Cell("markdown", typed_into(cell, placed.cell), attachments=cell.attachments)]
    if released.kind == "code":
        rebuilt.changes.append(f"The cell {_name(released)} had been edited, and was restored.")
        given = facts(released.source).defines
        code = [text for names, text in facts(as_code(cell)).definitions if names - given]
        typed.append(Cell("code", "\n".join(code)))
    theirs = [Placed(each, "added", attempted=True) for each in typed if each.source]
    first = [each for each in theirs if released.is_test and each.cell.kind == "code"]
    return [*first, placed, *(each for each in theirs if each not in first)]


def _added_after(matching: Matching) -> dict[int, list[Placed]]:
    """The added cells, by the position of the released cell that they follow; -1 for the top."""
    position_of = {at: position for position, at in matching.found.items()}
    added, previous = defaultdict(list), -1
    for at, cell in enumerate(matching.cells):
        previous = position_of.get(at, previous)
        if at in matching.added:
            bare = Cell(cell.kind, cell.source, attachments=cell.attachments, outputs=cell.outputs)
            added[previous].append(Placed(bare, "added", attempted=True))
    return added


def _settle(answer: Placed, names: set[str], rebuilt: Rebuilt) -> None:
    """Deal with an answer that was given somewhere else, or more than once."""
    others = [placed for placed in rebuilt.cells if placed is not answer and placed.attempted]
    name = _name(answer.cell)
    if (
        answer.cell.is_by_hand
        and not answer.attempted
        and find_elsewhere(answer, rebuilt.cells, rebuilt.template)
    ):
        rebuilt.repairs.append(f"{name} was empty, so what was written elsewhere is marked for it.")
    code = [(placed, facts(placed.cell.source)) for placed in others if placed.cell.kind == "code"]
    rivals = [p for p, about in code if (own := names & about.defines) and own - about.counters]
    if not rivals:
        if not answer.attempted and answer.cell.grade_id in rebuilt.absent:
            rebuilt.changes.append(f"The answer cell {name} was missing.")
        return
    if not answer.attempted or not names & facts(answer.cell.source).defines:
        rebuilt.repairs.append(f"The answer {name} was found in another cell.")
        # The blank would replace it if it ran later.
        is_earlier = rebuilt.cells.index(rivals[0]) < rebuilt.cells.index(answer)
        if not answer.attempted and (
            is_earlier or not _before_next_test(rivals[0], answer, rebuilt)
        ):
            answer.runs = False
    else:
        rivals.append(answer)
    for function in sorted(names):
        if len({facts(p.cell.source).functions.get(function) for p in rivals} - {None}) > 1:
            rebuilt.defined_twice.append(function)


def _before_next_test(rival: Placed, answer: Placed, rebuilt: Rebuilt) -> bool:
    between = rebuilt.cells[rebuilt.cells.index(answer) : rebuilt.cells.index(rival)]
    return not any(placed.cell.is_test for placed in between)
