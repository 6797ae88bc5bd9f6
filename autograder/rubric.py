"""A question that a person marks, and its rubric, which starts as the marking guide's list."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from .files import digest
from .gradebook.database import Database
from .gradebook.facts import read_facts
from .notebooks import Cell
from .release.note import released_notebooks
from .release.source import Source

_GUIDE = re.compile(
    r"^\W*(BEGIN MARK SCHEME|(marking|grading) (guide|scheme)|mark scheme|rubric)\b", re.I | re.M
)
_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+(.+(?:\n[ \t]{2,}\S.*)*)", re.MULTILINE)
_NUMBERS = {"half a": 0.5, "one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}
_AMOUNT = rf"(?P<amount>-?\d+(?:[.,]\d+)?|{'|'.join(_NUMBERS)})"
_UNIT = r" ?(?:points?|pts?|marks?)\b"
_EACH = re.compile(rf"{_AMOUNT}{_UNIT}[^.\n]*\beach", re.IGNORECASE)
_OWN_POINTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^\W*?[(\[]?\+?{_AMOUNT}{_UNIT}[)\]]?\**\s*(?:[:–—-]|for\b|if\b)?",
        rf"[(\[]\+?{_AMOUNT}{_UNIT}[)\]]|^\[(?P<bare>\d+(?:[.,]\d+)?)\]",
        rf"[:–—,-]\s*{_AMOUNT}{_UNIT}\.?$",
    )
]


@dataclass(frozen=True)
class Item:
    id: str
    text: str
    points: float


@dataclass
class Question:
    """`key` is NOTEBOOK/CELL. `cell` is the source's, with the guide. `asks` are as released."""

    key: str
    cell: Cell
    asks: list[Cell]
    items: list[Item] = field(default_factory=list)

    @property
    def notebook(self) -> str:
        return self.key.partition("/")[0]

    def score_of(self, ticked: Collection[str]) -> float:
        """Never less than nothing, nor more than the question is worth."""
        total = sum(item.points for item in self.items if item.id in ticked)
        return round(min(max(total, 0.0), self.cell.points), 6)


def questions_of(source: Source, db: Database) -> dict[str, Question]:
    stored, released, questions = (
        read_facts(db, source.name, "rubric"),
        released_notebooks(source),
        {},
    )
    for stem, solution in source.notebooks.items():
        cells = released[stem].cells if released else []
        places = {cell.grade_id: at for at, cell in enumerate(cells)}
        for guide in (cell for cell in solution.cells if cell.is_by_hand):
            key, at = f"{stem}/{guide.grade_id}", places.get(guide.grade_id)
            items = (
                [Item(**item) for item in stored[key]["items"]]
                if key in stored
                else items_in(guide)
            )
            asks = [] if at is None else _asking(cells[: at + 1])
            questions[key] = Question(key, guide, asks, items)
    return questions


def _asking(cells: list[Cell]) -> list[Cell]:
    """A task cell asks for itself. An answer is asked for by the prose just above it."""
    if not cells[-1].is_answer:
        return cells[-1:]
    asks: list[Cell] = []
    for cell in reversed(cells[:-1]):
        if cell.is_answer or cell.is_test or (asks and cell.kind == "code"):
            break
        if cell.kind != "code":
            asks.insert(0, cell)
            if len(asks) == 2 or cell.source.lstrip().startswith("#"):
                break
    return asks


def items_in(guide: Cell) -> list[Item]:
    """Items that give no points of their own share the rest. With no list, there is one item."""
    text = guide.source
    if guide.kind == "code":
        text = "\n".join(re.findall(r"^\s*#+ ?(.*)", text, re.MULTILINE))
    start = _GUIDE.search(text)
    text = text[start.end() :].partition("END MARK SCHEME")[0] if start else ""
    lines = _ITEM.findall(text) or [line for line in text.split("\n") if _points_of(line)[1]]
    parts = [_points_of(" ".join(line.split())) for line in lines]
    unpriced = sum(points is None for _, points in parts)
    rest = max(0.0, guide.points - sum(max(0.0, points or 0) for _, points in parts))
    each = _amount(usual) if (usual := _EACH.search(text)) else rest / max(1, unpriced)
    return [
        Item(digest(at, says)[:8], says, each if points is None else points)
        for at, (says, points) in enumerate(parts)
    ] or [Item("whole", "Right and complete.", guide.points)]


def _points_of(line: str) -> tuple[str, float | None]:
    for pattern in _OWN_POINTS:
        if found := pattern.search(line):
            return " ".join(f"{line[: found.start()]} {line[found.end() :]}".split()), _amount(
                found
            )
    return line, None


def _amount(found: re.Match[str]) -> float:
    text = (found["amount"] or found["bare"]).lower()
    return _NUMBERS.get(text) or float(text.replace(",", "."))
