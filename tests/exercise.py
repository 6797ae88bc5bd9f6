"""Try answers to an exercise in this process, with the same probes and judges as `grade`."""

import contextlib
import functools
import textwrap

from autograder.content import SOLUTIONS, solution_notebooks
from autograder.notebooks import read_notebook
from autograder.release.reference import defining_cells, tasks_of
from perceptron_course.checks.cells import Session, latest_definition
from perceptron_course.checks.judging import Examiner, make_key, observer

NAMES = list(solution_notebooks())


class Exercise:
    def __init__(self, name):
        self.name = name
        self.notebook = read_notebook(SOLUTIONS / f"{name}.ipynb")
        self.tasks = tasks_of(self.notebook, SOLUTIONS)
        self.cells = defining_cells(self.notebook)
        self.sources = [cell.source for cell in self.cells]
        self.reference = run(self.sources)
        self.key = functools.cache(
            lambda task, seed: make_key(self.tasks[task], observer(self.reference), seed)
        )

    def source_of(self, task):
        """The solution's cell that answers a task."""
        return latest_definition(self.tasks[task].answer, self.sources)

    def sources_with(self, task, source):
        """The solution's cells, with another answer to one task."""
        original = self.source_of(task)
        source = textwrap.dedent(source).strip()
        return [source if each == original else each for each in self.sources]

    def examine(self, sources, seed=1):
        """An examiner for these cells. With `seed=None` it has practice cases only."""
        return Examiner(self.tasks, lambda task: self.key(task.name, seed), observer(run(sources)))


def run(sources):
    session = Session()
    for source in sources:
        with contextlib.suppress(Exception):
            session.run(source)
    return session


load = functools.cache(Exercise)
