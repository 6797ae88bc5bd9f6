"""Course folders full of made-up, distinct submissions, for the benchmark."""

import random
import shutil
import sys
from pathlib import Path

from autograder.content import ROOT
from autograder.grading.assignment import load_assignment
from autograder.new_course import init

# The tests' sample answers are the most realistic mistakes that we have.
sys.path.insert(0, str(ROOT / "tests"))
import classroom
import exercise
import sample_answers
from desk import copiers

PLAIN = "plain"
SHARE_CHANGED = 0.4  # of tasks are answered with a sample, mostly a wrong one


def make_class(root: Path, name: str, size: int, seed: int) -> "classroom.Classroom":
    """Illustrations, and the last cell that only repeats the checks, are removed for everyone."""
    rng = random.Random(seed)
    if name == PLAIN:
        room = classroom.make_plain(root)
        (root / "nbgrader_config.py").write_text("c = get_config()\n")
    else:
        init(root, [name])
        room = classroom.Classroom(root, name, name)
        source = classroom.Paper(room.source).delete("progress")
        tagged = {"illustration", "bootstrap"}
        source.cells[:] = [c for c in source.cells if not tagged & {*c["metadata"].get("tags", [])}]
        room.source.write_bytes(bytes(source))
        load_assignment(room.course, name)
    samples = [sample for sample in sample_answers.all_samples() if sample.exercise == name]
    for number in range(size):
        paper = _plain_paper(rng) if name == PLAIN else _course_paper(room, samples, rng)
        for cell in paper.cells:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                cell["source"] += f"\nmade_up_learner = {number}"
        room.hand_in(f"made-up-{number:04}", paper)
    return room


def make_essay_class(root: Path, size: int, seed: int) -> "classroom.Classroom":
    """The core exercise. Each essay is three sentences drawn from the tests' made-up class."""
    rng, room = random.Random(seed), classroom.make_core(root)
    sentences = [part for each in copiers.LEARNERS for part in each["essay"].split(". ")]
    for number in range(size):
        learner = {**rng.choice(copiers.LEARNERS), "essay": ". ".join(rng.sample(sentences, 3))}
        room.hand_in(f"made-up-{number:04}", copiers.paper_of(room, learner))
    return room


def _plain_paper(rng: random.Random) -> "classroom.Paper":
    paper = classroom.right()
    for name, old, new in [("step", ">=", ">"), ("update", "w + ", "w - "), ("errors", "!=", "==")]:
        if rng.random() < SHARE_CHANGED:
            paper.write(name, paper[name]["source"].replace(old, new))
    return paper


def _course_paper(
    room: "classroom.Classroom", samples: list["sample_answers.Sample"], rng: random.Random
) -> "classroom.Paper":
    paper, solution = room.released(), exercise.load(room.assignment)
    sources = list(solution.sources)
    for task in solution.tasks:
        if rng.random() < SHARE_CHANGED:
            changed = rng.choice([sample for sample in samples if sample.task == task]).sources()
            at = solution.sources.index(solution.source_of(task))
            sources[at] = changed[at]
    for cell, source in zip(solution.cells, sources):
        if cell.is_answer:
            paper.write(cell.grade_id, source)
    return paper


def as_stock(room: "classroom.Classroom", root: Path) -> "classroom.Classroom":
    """A copy with nbgrader's default configuration. There the notebook's own `check` marks."""
    stock = room.copy_to(root)
    (root / "nbgrader_config.py").write_text("c = get_config()\n")
    for practice in (root / "release" / room.assignment).glob("*.practice.json"):
        shutil.copy(practice, stock.source.parent)
    return stock
