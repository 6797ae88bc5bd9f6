"""Tell whether a download is this assignment's, before anything is taken from it."""

import contextlib
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from posixpath import basename

from autograder.course import Course
from autograder.errors import CourseError
from autograder.notebooks import Notebook, parse_notebook, read_notebook
from autograder.rebuilding.matching import words
from autograder.rebuilding.rebuild import rebuild
from autograder.rebuilding.template import Template
from autograder.release.note import released_notebooks
from autograder.release.source import Source

from .archive import Entry, Unreadable
from .attempts import Attempt, Sender
from .ledger import Ledger
from .names import is_called
from .roster import read_roster
from .unpacking import Contents

_SAMPLE = 9  # learners


def templates_of(source: Source) -> list[Template]:
    """Enough to know a notebook by, even before the assignment has been released."""
    released = released_notebooks(source)
    return [Template(s, released.get(s, n), n, {}) for s, n in source.notebooks.items()]


def require_belonging(
    course: Course,
    assignment: str,
    ledger: Ledger,
    templates: Sequence[Template],
    attempts: Mapping[Sender, list[Attempt]],
    unpack: Callable[[list[Entry]], Contents],
) -> None:
    others = {
        (name, path.stem): notebook
        for name in course.assignments()
        for path in course.folder("source", name).glob("[!.]*.ipynb")
        if name != assignment and (notebook := _source(path))
    }
    verdicts: list[str | None] = []
    for theirs in list(attempts.values())[:: max(1, len(attempts) // _SAMPLE)]:
        found = []
        for file in [each for each in unpack(theirs[-1].files).files if each.is_notebook][:5]:
            with contextlib.suppress(Unreadable, ValueError, RecursionError):
                found.append(_whose(file, parse_notebook(file.read()), templates, others))
        verdicts += [None] if None in found else found[:1]
    strangers = [each for each in verdicts if each is not None]
    if 2 * len(strangers) > len(verdicts):
        other = max(strangers, key=strangers.count)
        _refuse(course, assignment, f"Its notebooks are {other or 'some other assignment'}'s")
    if _has_other_numbers(course, ledger, attempts):
        _refuse(course, assignment, "Moodle numbered these learners differently last time")
    claims = [claim for theirs in attempts.values() for each in theirs for claim in each.claims]
    # An assignment that was only renamed still has its earlier attempts.
    times = {kept.time for receipt in ledger.receipts.values() for kept in receipt.attempts}
    titles = {claim.title for claim in claims} - {""}
    is_renamed = any(claim.time in times for claim in claims)
    if titles and ledger.title and ledger.title not in titles and not is_renamed:
        _refuse(course, assignment, f"It is {min(titles)!r}, and the last was {ledger.title!r}")
    has_work = any(claim.file.is_notebook or claim.file.is_zip for claim in claims)
    if ledger.receipts and len(attempts) > 2 and not has_work:
        _refuse(course, assignment, "It has no notebook at all")


def _source(path: Path) -> Notebook | None:
    with contextlib.suppress(CourseError):
        return read_notebook(path)
    return None


def _whose(
    file: Entry,
    notebook: Notebook,
    templates: Sequence[Template],
    others: Mapping[tuple[str, str], Notebook],
) -> str | None:
    """None if it is this assignment's. Otherwise the other's name, if the course has it."""
    texts = {words(cell.source) for cell in notebook.cells}

    def fit(stem: str, source: Notebook) -> tuple[float, bool]:
        """The share of its cells that are there, up to any hidden part, and then its name."""
        given = {words(c.source.partition("### BEGIN")[0]) for c in source.cells if not c.is_answer}
        shared = len(given & texts - {""})
        return shared / max(1, len(given | texts)), is_called(basename(file.name), stem)

    own = max(fit(each.name, each.solution) for each in templates)
    likeliest = max(others, key=lambda key: fit(key[1], others[key]), default=None)
    if likeliest and (rival := fit(likeliest[1], others[likeliest])) > own and rival[0]:
        return likeliest[0]
    if not any(rebuild(template, notebook).recognised for template in templates):
        return ""
    # Made from the same template, it may even ask for functions of the same names.
    ours = {words(cell.source) for template in templates for cell in template.release.cells}
    locked = [words(cell.source) in ours for cell in notebook.cells if cell.is_locked]
    return "" if 2 * sum(locked) < len(locked) and not own[1] else None


def _has_other_numbers(course: Course, ledger: Ledger, senders: Collection[Sender]) -> bool:
    roster, receipts = read_roster(course), ledger.receipts
    numbers: dict[str, set[str]] = {}
    for student, receipt in receipts.items():
        if receipt.platform == "Moodle" and student in roster and " " in roster[student].name:
            numbers.setdefault(roster[student].name, set()).add(receipt.key)
    known = [each for each in senders if each.platform == "Moodle" and each.name in numbers]
    changed = sum(each.key not in numbers[each.name] for each in known)
    return changed > 1 and 2 * changed > len(known)


def _refuse(course: Course, assignment: str, why: str) -> None:
    folder = course.folder("submitted", assignment, "STUDENT")
    raise CourseError(
        f"This download isn't for {assignment}. {why}. Nothing was changed.\n"
        f"If a file in it does belong here, copy it into {folder}"
    )
