"""The answers to one question: which are the same, which are alike, and how each looks."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from autograder.notebooks import Cell, text_of
from autograder.rebuilding.matching import words
from autograder.reporting.own_work import is_added, rendered
from autograder.rubric import Question

_DIMENSIONS, _MOST_PRINTED = 256, 4_000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def cells_for(question: Question, cells: list[Cell]) -> list[Cell]:
    """The answer and what was added below it. For a task cell, their work from there on."""
    names = [cell.grade_id for cell in cells]
    if question.cell.grade_id not in names:
        return []
    at, found = names.index(question.cell.grade_id), []
    for cell in cells[at + 1 :]:
        is_theirs = is_added(cell) or (cell.is_answer and not question.cell.is_answer)
        if not is_theirs and (question.cell.is_answer or cell.is_by_hand):
            break
        found += [cell] if is_theirs else []
    if question.cell.is_answer:
        return [
            cells[at],
            *(cell for cell in found if words(cell.source) not in words(cells[at].source)),
        ]
    return found or [cell for cell in cells if cell.is_answer or is_added(cell)]


def likeness_of(cells: list[Cell]) -> list[object]:
    """Equal for answers that a marker couldn't tell apart."""
    return [
        (cell.source.strip(), _printed(cell), cell.figures)
        if cell.kind == "code"
        else (words(cell.source), cell.attachments)
        for cell in cells
    ]


@dataclass
class Shown:
    """One cell, ready for a page."""

    code: str = ""
    html: str = ""
    printed: str = ""
    figures: Sequence[tuple[str, str]] = ()


def shown(cell: Cell, veil: Callable[[str], str]) -> Shown:
    if cell.kind == "code":
        return Shown(veil(cell.source).strip("\n"), "", veil(_printed(cell)), cell.figures[:8])
    return Shown(html=rendered(Cell(cell.kind, veil(cell.source), attachments=cell.attachments)))


def _printed(cell: Cell) -> str:
    parts = []
    for output in (each for each in cell.outputs if isinstance(each, dict)):
        data = output["data"] if isinstance(output.get("data"), dict) else {}
        if "ename" in output:
            parts.append(f"{output['ename']}: {output.get('evalue')}\n")
        elif "text" in output:
            parts.append(text_of(output["text"]))
        elif not any(kind.startswith("image/") for kind in data):
            parts.append(text_of(data.get("text/plain", "")) + "\n")
    text = _COLOUR.sub("", "".join(parts)).strip("\n")
    return text if len(text) < _MOST_PRINTED else f"{text[:_MOST_PRINTED]}\n[cut short]"


def neighbourly(texts: list[str]) -> list[int]:
    """An order that starts with the most typical, and goes on to the nearest that is left."""
    if not texts:
        return []
    counts = np.zeros((len(texts), _DIMENSIONS), np.float32)
    said = [set(re.findall(r"\w+", text[:20_000].casefold())) for text in texts]
    holders: dict[str, list[int]] = {}
    for at, each in enumerate(said):
        for word in each:
            holders.setdefault(word, []).append(at)
    for word, rows in sorted(holders.items()):
        if rows[1:]:  # a word that many use says less
            code = zlib.crc32(word.encode())
            sign = 1 if code & _DIMENSIONS else -1
            counts[rows, code % _DIMENSIONS] += sign * np.log1p(len(texts) / len(rows))
    counts /= np.linalg.norm(counts, axis=1, keepdims=True) + 1e-9
    used, order, last = np.zeros(len(texts), np.float32), [], counts.mean(axis=0)
    for _ in texts:
        order.append(at := int(np.argmax(counts @ last + used)))
        used[at], last = -np.inf, counts[at]
    return order
