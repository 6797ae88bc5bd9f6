"""Say which answer a mark was given for, and which tasks a learner was never given."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.files import digest, digest_files
from autograder.notebooks import Notebook, UnreadableNotebook, read_notebook
from autograder.rebuilding.code_facts import facts
from autograder.rebuilding.matching import words
from autograder.rebuilding.ordering import Placed, answers_above
from autograder.rebuilding.rebuild import Rebuilt, rebuild
from autograder.rebuilding.template import Template
from autograder.reporting.own_work import as_typed


def answer_digests(rebuilt: Rebuilt, own_files: Mapping[str, Path]) -> dict[str, str]:
    """For each cell that takes a mark or a comment, as NOTEBOOK/CELL, what that is about."""
    cells = rebuilt.cells
    about: dict[Placed, list[object]] = {}
    for test in (placed for placed in cells if placed.cell.is_test):
        used = rebuilt.rests_on(test)[0]
        text = "".join(placed.cell.source for placed in (*used, test)) if own_files else ""
        files = {name: path for name, path in own_files.items() if Path(name).stem in text}
        about[test] = [[_text(p) for p in used if p.attempted], files and digest_files(files)]
        # A comment there may explain an override of the test, and must go when that does.
        for answer in answers_above(test, cells):
            if not answer.cell.is_by_hand:
                about.setdefault(answer, []).append(about[test])
    for at, placed in enumerate(cells):
        if placed.cell.is_answer:
            after = cells[at + 1 : at + 2] if placed.cell.is_by_hand else []
            more = [p for p in after if p.origin == "added" and p.cell.kind == placed.cell.kind]
            own = [_text(each) for each in (placed, *more) if each.attempted]
            about[placed] = [own, placed.cell.attachments, *about.get(placed, [])]
        elif placed.cell.is_by_hand:
            about[placed] = [_text(each) for each in cells if each.attempted]
    name = rebuilt.template.name
    return {f"{name}/{placed.cell.grade_id}": digest(parts) for placed, parts in about.items()}


def _text(placed: Placed) -> str:
    source = placed.cell.source
    return re.sub(r"\s*\n", "\n", source).strip() if placed.cell.kind == "code" else words(source)


def digests_of_autograded(folder: Path, templates: Sequence[Template]) -> dict[str, str]:
    """For marks that were given before any digest was stored."""
    digests: dict[str, str] = {}
    for template in templates:
        try:
            cells = read_notebook(folder / f"{template.name}.ipynb").cells
        except UnreadableNotebook:
            continue
        digests |= answer_digests(rebuild(template, Notebook(list(map(as_typed, cells)))), {})
    return digests


def never_given(rebuilt: Rebuilt, unearned: list[Placed]) -> list[str]:
    """Those of these graded cells that seem to have been added since the learner's handout."""
    if not rebuilt.absent:
        return []
    template, cells = rebuilt.template, rebuilt.cells
    defined = {name for p in cells if p.attempted for name in facts(p.cell.source).defines}
    found = []
    for graded in unearned:
        name = graded.cell.grade_id
        answers = answers_above(graded, cells) if graded.cell.is_test else [graded]
        lacking = {a.cell.grade_id for a in answers if not a.attempted} & rebuilt.absent
        # A new test may also ask for a new function in a cell that they do have.
        asks_for_more = any(a.attempted for a in answers) and template.asked_by(name) - defined
        is_new = name in rebuilt.absent and (lacking - rebuilt.asked or asks_for_more)
        if is_new or lacking & template.added_later:
            found.append(name)
    return found
