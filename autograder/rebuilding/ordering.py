"""Run each helper before the test that needs it, wherever in the notebook it was put."""

from dataclasses import dataclass
from typing import Literal

from autograder.notebooks import Cell

from .code_facts import Facts, facts
from .template import Template


@dataclass(eq=False)
class Placed:
    """A cell of the rebuilt notebook. `attempted` means that the learner wrote in it."""

    cell: Cell
    origin: Literal["given", "answer", "added"]
    runs: bool = True
    attempted: bool = False


def supply_names(cells: list[Placed], template: Template, may_move: bool = True) -> list[str]:
    """Move up, or switch on, the cells without which a test would meet an undefined name.

    Learners run cells in any order, so such a notebook worked for them. Returns the repairs.
    """
    code = {placed: facts(placed.cell.source) for placed in cells if placed.cell.kind == "code"}
    providers: dict[str, list[Placed]] = {}
    for placed, about in code.items():
        for name in about.defines:
            providers.setdefault(name, []).append(placed)
    repairs = []
    for test in [placed for placed in code if placed.cell.is_test]:
        task = template.tasks.get(test.cell.grade_id)
        waiting, seen = [test], {test}
        while waiting:
            user = waiting.pop()
            needs = {task.answer} if task and user is test else code[user].uses - code[user].defines
            for name in sorted(needs & providers.keys()):
                deadline = user if name in code[user].uses_now else test
                place = {placed: at for at, placed in enumerate(cells)}
                usable = [
                    each
                    for each in providers[name]
                    if place[each] < place[deadline]
                    or (may_move and _may_move(each, name, user, code[each], template))
                ]
                provider, repaired = _provide(usable, user, deadline, cells, code)
                if repaired:
                    repairs.append(f"The cell that defines {name} was run before it was needed.")
                if provider and provider not in seen:
                    seen.add(provider)
                    waiting.append(provider)
    return repairs


def _may_move(provider: Placed, name: str, user: Placed, about: Facts, template: Template) -> bool:
    """Not where the name is another question's, or its value would stand in for a blank."""
    if name in template.reused_names or name in about.counters:
        return False
    return provider.origin != "answer" or name in about.functions or user.attempted


def _provide(
    providers: list[Placed],
    user: Placed,
    deadline: Placed,
    cells: list[Placed],
    code: dict[Placed, Facts],
) -> tuple[Placed | None, bool]:
    """The cell that gives `user` a name by `deadline`, and whether it had to be made to."""
    place = {placed: at for at, placed in enumerate(cells)}
    earlier = [each for each in providers if place[each] < place[deadline]]
    if in_time := [each for each in earlier if each.runs]:
        return max(in_time, key=place.__getitem__), False
    # The instructor's cells are in the right order among themselves.
    usable = [p for p in providers if not p.cell.is_test and (p.attempted or user.attempted)]
    if not usable:
        return None, False
    provider = min(usable, key=lambda p: (not p.attempted, p not in earlier, place[p]))
    provider.runs = True
    if provider not in earlier:
        depends_on_user = code[provider].uses_now & code[user].defines
        cells.remove(provider)
        cells.insert(cells.index(deadline if depends_on_user else user), provider)
    return provider, True


def rests_on(
    test: Placed, cells: list[Placed], template: Template
) -> tuple[list[Placed], set[str]]:
    """The cells that a test is about, and the names that lead to them.

    They are the answers just above it, and the cells that define what it or they use.
    """
    before = [p for p in cells[: cells.index(test)] if p.runs and p.cell.kind == "code"]
    task = template.tasks.get(test.cell.grade_id)
    names = {task.answer} if task else set(facts(test.cell.source).uses)
    found, wanted = [], set(names)
    if not any(names & facts(p.cell.source).defines for p in before if p.origin != "given"):
        found = answers_above(test, cells)
    for _ in before:  # a function may use a name that a later cell defines
        known, unmet = len(found), set(wanted)
        for placed in reversed(before):
            about = facts(placed.cell.source)
            if placed in found or (unmet & about.defines and not placed.cell.is_test):
                found += [placed] if placed not in found else []
                unmet = unmet - about.defines | about.uses
                names |= about.uses
                wanted |= about.uses - about.uses_now
        if len(found) == known:
            break
    return [placed for placed in cells if placed in found], names


def answers_above(test: Placed, cells: list[Placed]) -> list[Placed]:
    """The code answers since the last question's tests."""
    answers: list[Placed] = []
    for placed in reversed(cells[: cells.index(test)]):
        if placed.cell.is_test and answers:
            break
        if placed.origin == "answer" and placed.cell.kind == "code":
            answers.append(placed)
    return answers
