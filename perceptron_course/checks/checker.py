"""`check("task")`, as the learner calls it in a notebook or in the page."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from .catalogue import load_tasks
from .cells import Session
from .judging import Examiner, Key, lay_out, make_key, observer
from .task import Verdict


class CheckError(Exception):
    """IPython shows this as its message alone, with none of our traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")


def practice_file(exercise: str) -> str:
    return f"{exercise}.practice.json"


def write_practice(path: Path, keys: Mapping[str, Key], book_url: str) -> None:
    """Store practice cases, with the reference's results, for `Checker` to read."""
    tasks = {name: [key.cases, key.expected] for name, key in keys.items()}
    borrowed = {name: key.borrowed for name, key in keys.items() if key.borrowed}
    stored = {"format": 1, "book_url": book_url, "tasks": tasks, "borrowed": borrowed}
    path.write_text(json.dumps(stored), "utf-8")


class Checker:
    """Checks the answers in the notebook that made it, or in `session`.

    With `reference=True` the notebook is the solution, which is where expected values come from.
    """

    # The grader probes by itself, and switches these calls off.
    enabled = True

    def __init__(
        self,
        exercise: str,
        *,
        reference: bool = False,
        session: Session | None = None,
        book_url: str | None = None,
    ) -> None:
        namespace = sys._getframe(1).f_globals
        self.exercise, self.reference, self.book_url = exercise, reference, book_url
        self.session = session or Session(namespace, namespace.get("In", []))
        # An editor may start elsewhere, but the helper package lies beside the notebook.
        folders = [Path.cwd(), Path(__file__).parents[2]]
        beside = (folder for folder in folders if (folder / practice_file(exercise)).is_file())
        self.folder = next(beside, folders[0])

    def __call__(self, task: str) -> None:
        """Print the verdict on one task."""
        if not self.enabled:
            return
        verdict = self.verdict(task)
        # nbgrader passes any test cell that doesn't raise.
        if not verdict.passed and os.environ.get("NBGRADER_EXECUTION"):
            raise CheckError(verdict.message)
        print(verdict.message)

    def verdict(self, task: str) -> Verdict:
        examiner = self._examiner()
        if task not in examiner.tasks:
            known = ", ".join(examiner.tasks)
            raise CheckError(f"There is no task called {task!r}. The tasks are: {known}.")
        return examiner.verdict(task)

    def progress(self) -> None:
        """Print a line for each task of the notebook."""
        if not self.enabled:
            return
        examiner = self._examiner()
        names = list(examiner.tasks)
        if self.reference:  # it has no practice file to say which tasks it has, or in what order
            tasks = examiner.tasks.values()
            names = [t.name for name in self.session.namespace for t in tasks if t.answer == name]
        verdicts = [examiner.verdict(name) for name in names]
        for verdict in verdicts:
            line = f"✓ {verdict.task}" if verdict.passed else f"✗ {verdict.task}: {verdict.says}"
            print(lay_out(line, []))
        print(f"\n{sum(verdict.passed for verdict in verdicts)} of {len(verdicts)} checks pass.")

    def _examiner(self) -> Examiner:
        tasks = load_tasks(self.exercise, self.folder)
        observe = observer(self.session)
        if self.reference:
            return Examiner(tasks, lambda task: make_key(task, observe), observe)
        path = self.folder / practice_file(self.exercise)
        if not path.is_file():
            raise CheckError(
                f"The checks need the file {path.name}, which came with this notebook. "
                "Put it in the same folder, and run the notebook again from the top."
            )
        practice = json.loads(path.read_bytes())
        keys = {
            name: Key(cases, expected, len(cases), practice.get("borrowed", {}).get(name, ()))
            for name, (cases, expected) in practice["tasks"].items()
        }
        in_use = {name: tasks[name] for name in keys if name in tasks}
        book_url = self.book_url or practice["book_url"]
        return Examiner(in_use, lambda task: keys[task.name], observe, book_url)
