"""Find the answer to a question that a person marks, when it isn't in its own cell."""

import difflib
import re
from dataclasses import replace

from autograder.notebooks import Cell

from .code_facts import facts
from .matching import lines_of, words
from .ordering import Placed

_A_PARAGRAPH = 12  # words; a name or a heading has fewer


def is_code(cell: Cell) -> bool:
    about = facts(cell.source) if cell.kind == "code" else None
    return bool(about and about.is_python and about.shape)


def typed_into(cell: Cell, released: Cell) -> str:
    """The words that the learner added to a cell that wasn't theirs."""
    lines, given = cell.source.split("\n")[:200], lines_of(released.source)
    if released.kind == "code" and is_code(cell):
        lines = [line for line in lines if line.lstrip().startswith("#")]
    return "\n".join(filter(None, (_new_part(line.strip(), given) for line in lines)))


def _new_part(line: str, given: set[str]) -> str:
    """Nothing of a line of the release's, nor of an earlier wording of one."""
    if line in given:
        return ""
    start = max((each for each in given if line.startswith(each)), key=len, default="")
    if len(start) > 3:
        return line.removeprefix(start).strip()
    close = difflib.get_close_matches(line[:500], list(given), n=1, cutoff=0.9)
    return line if not close or len(line.split()) > len(close[0].split()) else ""


def find_elsewhere(answer: Placed, cells: list[Placed]) -> bool:
    """Give a blank answer whatever may be meant for it, so that a person decides."""
    at = cells.index(answer)
    graded = (i for i in range(at) if cells[i].cell.is_test or cells[i].cell.is_answer)
    question = max(graded, default=max(at - 3, -1))
    found = []
    for i, placed in enumerate(cells):
        if placed.origin != "added":
            continue
        if not is_code(placed.cell):
            is_long = len(placed.cell.source.split()) >= _A_PARAGRAPH
            found += [placed.cell] if i > question or is_long else []
        elif i > question and answer.cell.kind == "code":
            answer.attempted = True
        elif i > question and (remarks := _remarks(placed.cell.source)):
            found.append(Cell("markdown", remarks))
    if found and answer.cell.kind != "code":
        pictures = {name: each for cell in found for name, each in cell.attachments.items()}
        text = "\n\n".join(_as_prose(cell) for cell in found)
        answer.cell = replace(answer.cell, source=text, attachments=pictures)
    answer.attempted = answer.attempted or bool(found)
    return answer.attempted


def _remarks(source: str) -> str:
    """Comments and strings, if there is enough of them to be an answer."""
    said = re.findall(r"#(.*)|\"{3}([^\"]*)\"{3}|'{3}([^']*)'{3}|\"(.*)\"|'(.*)'", source[:20_000])
    text = words(" ".join(map("".join, said)))
    return text if len(text.split()) >= _A_PARAGRAPH // 2 else ""


def _as_prose(cell: Cell) -> str:
    return re.sub(r"(?m)^\s*#+ ?", "", cell.source) if cell.kind == "code" else cell.source
