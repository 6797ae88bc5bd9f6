"""Tell a damaged copy of this notebook from some other notebook with the same boilerplate."""

from autograder.notebooks import Notebook

from .code_facts import facts
from .matching import Matching, as_code, words


def likeness(matching: Matching, submission: Notebook) -> int:
    """How many of the release's cells the submission has, or 0 if it is another notebook."""
    release = matching.template.release
    checked = {cell.exercise for cell in submission.cells} - {None}
    is_other_exercise = release.exercise and checked and release.exercise not in checked
    if is_other_exercise or _has_other_ids(release, submission):
        return 0
    submitted = {words(cell.source) for cell in submission.cells}
    prose = [c for c in release.cells if c.kind != "code" and not c.is_answer]
    tests = [c for c in release.cells if c.is_test]
    shared = [[words(cell.source) in submitted for cell in cells] for cells in (prose, tests)]
    answers = answers_found(matching)
    if answers or any(2 * sum(each) > len(each) for each in shared) or not (prose or tests):
        return max(1, answers + sum(map(sum, shared)))
    return 0


def answers_found(matching: Matching) -> int:
    """How many code answers the submission defines, in any cell, blank or not."""
    defined = {name for cell in matching.cells for name in facts(as_code(cell)).defines}
    return sum(bool(names & defined) for names in matching.template.answer_names.values())


def _has_other_ids(release: Notebook, submission: Notebook) -> bool:
    ours, theirs = (
        {cell.grade_id for cell in notebook.cells if cell.is_answer or cell.is_test}
        for notebook in (release, submission)
    )
    return len(theirs - ours) > len(theirs & ours) + 1 and 2 * len(theirs & ours) < len(ours)
