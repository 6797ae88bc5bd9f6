"""Look through a class's work for signs of copying, and keep the result until the work changes."""

import re
from collections import Counter, defaultdict
from dataclasses import astuple

from autograder import content
from autograder.files import code_digest, digest
from autograder.gradebook.facts import EVERYONE, read_facts, write_fact
from autograder.notebooks import Cell
from autograder.rebuilding.matching import lines_of, words
from autograder.release.note import released_notebooks
from autograder.reporting.class_marks import ClassMarks
from autograder.reporting.own_work import autograded, is_added
from autograder.reporting.standing import Standing

from .signs import SOLUTION, WORD, Public, Sign, from_solution, in_code, in_prose, in_typos

_COMMENT = re.compile(r'#(.*)|"""([\s\S]*?)"""')
_MARKERS = re.compile(r"^\s*#+ BEGIN SOLUTION|\S\s+# blank$", re.MULTILINE)
_WRONG, _UNHEARD_OF = 2, 8  # weights: a mistake tells more where hardly anyone else makes it
_A_SENTENCE = 7  # words; people write the same shorter comments without copying


def signs_of_copying(marks: ClassMarks) -> list[Sign]:
    graded = [each for each in marks.standings if not each.not_graded]
    work = [(each.student, each.record.content or each.points) for each in graded]
    about = digest(work, marks.source.made_from, code_digest("autograder/copying"))
    kept = read_facts(marks.db, marks.assignment, "copying").get(EVERYONE, {})
    if kept.get("about") != about:
        kept = {"about": about, "signs": sorted(map(astuple, _search(marks, graded)))}
        write_fact(marks.db, marks.assignment, EVERYONE, "copying", kept)
    return [Sign(*each) for each in kept["signs"]]


def copying_notes(marks: ClassMarks) -> dict[str, str]:
    """For each learner who is listed, a sentence that names the others."""
    others: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for sign in signs_of_copying(marks):
        for who, other in ((sign.one, sign.other), (sign.other, sign.one)):
            others[who][sign.what][other] = None
    return {
        who: " ".join(
            f"Has {what}." if SOLUTION in them else f"Shares {what} with {', '.join(them)}."
            for what, them in found.items()
        )
        for who, found in others.items()
        if who != SOLUTION
    }


def own_part(cell: Cell, blank: Cell | None) -> str:
    """Without the lines that came with the notebook."""
    given = lines_of(blank.source) if blank else set()
    return "\n".join(line for line in cell.source.split("\n") if line.strip() not in given)


def _search(marks: ClassMarks, graded: list[Standing]) -> set[Sign]:
    source, released = marks.source, released_notebooks(marks.source)
    blanks = {f"{stem}/{c.grade_id}": c for stem, each in released.items() for c in each.cells}
    solved = {
        f"{s}/{c.grade_id}": c for s, n in source.notebooks.items() for c in n.cells if c.is_answer
    }
    handout = "\n".join(cell.source for each in released.values() for cell in each.cells)
    chapters = sorted((content.ROOT / "chapters").glob("*.md"))
    public = Public.of(handout, "\n".join(path.read_text(encoding="utf-8") for path in chapters))
    prose: dict[str, dict[str, str]] = defaultdict(dict)
    code: dict[str, dict[str, str]] = defaultdict(dict)
    remarks: dict[str, str] = defaultdict(str)
    weights: dict[tuple[str, str], int] = {}
    signs = set()
    made = Counter((task.task, task.mistake) for each in graded for task in each.record.tasks)
    for standing in graded:
        who, failed = standing.student, {t.task: t for t in standing.record.tasks if not t.passed}
        for stem in source.notebooks:
            last = ""
            for cell in autograded(source.course, source.name, who, stem):
                key = f"{stem}/{cell.grade_id}"
                if cell.grade_id in failed and failed[cell.grade_id].mistake != "blank_left_empty":
                    mistake = failed[cell.grade_id].mistake
                    is_odd = source.has_checks and (not mistake or made[cell.grade_id, mistake] < 4)
                    weight = _UNHEARD_OF if is_odd else _WRONG
                    weights[who, last] = max(weight, weights.get((who, last), 0))
                if key not in solved and not is_added(cell):
                    continue
                text = own_part(cell, blanks.get(key) if cell.grade_id else None)
                if cell.kind == "code":
                    remarks[who] += f" {_remarks(text)}"
                    if _MARKERS.search(text) and key in solved:
                        signs.add(Sign(who, SOLUTION, "the solution's own text", key))
                    place = key if key in solved else ""
                    code[place][who] = f"{code[place].get(who, '')}\n{_COMMENT.sub('', text)}"
                    last = place or last
                elif key in solved and words(text):
                    prose[key][who] = text
                else:
                    remarks[who] += f" {text}"
    everything = dict(remarks)
    for key, texts in prose.items():
        signs.update(in_prose(texts, public, "wording", key))
        signs.update(from_solution(texts, solved[key].source, public, key))
        everything |= {who: f"{everything.get(who, '')} {text}" for who, text in texts.items()}
    signs.update(in_prose(remarks, public, "comments", ""))
    theirs = " ".join(_remarks(cell.source) for cell in solved.values() if cell.kind == "code")
    signs.update(from_solution(remarks, theirs, public, ""))
    signs.update(in_typos(everything, public), in_code(code, weights, public))
    # Two who have the solution's text have each other's too.
    had = {sign.one for sign in signs if sign.other == SOLUTION}
    return {sign for sign in signs if not (sign.one in had and sign.other in had)}


def _remarks(code: str) -> str:
    said = map("".join, _COMMENT.findall(re.sub(r"(?m)(#.*)(\n\s*#.*)+", _one_line, code)))
    return " ".join(each for each in said if len(WORD.findall(each)) >= _A_SENTENCE)


def _one_line(comments: re.Match[str]) -> str:
    return comments[0].replace("\n", " ")
