"""Check a learner's own notebooks from the command line, by the same road as `grade`."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from .content import SOLUTIONS, solution_notebooks
from .errors import CourseError
from .files import code_digest, digest, write_atomically
from .gradebook.records import Record
from .grading.marking import Marker
from .grading.running import Bench
from .limits import CELL_SECONDS
from .notebooks import Notebook, parse_notebook, read_notebook
from .notice import printable
from .rebuilding.rebuild import rebuild
from .rebuilding.template import Template
from .release.reference import tasks_of
from .sandbox.confinement import unavailable
from .sandbox.launch import Sandbox
from .sandbox.usage import MachineTrouble


@dataclass
class Checked:
    path: Path
    record: Record

    def lines(self) -> list[str]:
        tasks = self.record.tasks
        passed = f"{sum(task.passed for task in tasks)} of {len(tasks)} checks pass."
        said = [*self.record.repairs, *self.record.notes, *self.record.flags]
        notes = [printable(f"Note: {note}") for note in said]
        return [str(self.path), *(task.message for task in tasks), *notes, passed, ""]

    def json_lines(self) -> list[str]:
        fields = ("task", "passed", "mistake", "message")
        return [
            json.dumps(
                {"notebook": str(self.path), **{name: getattr(task, name) for name in fields}}
            )
            for task in self.record.tasks
        ]


def check_notebooks(paths: Sequence[Path]) -> Iterator[Checked]:
    """In the order given. One that can't be checked says why, and doesn't stop the others."""
    with (
        Sandbox(confined=unavailable() is None) as sandbox,
        ThreadPoolExecutor(os.cpu_count()) as pool,
    ):
        markers: dict[str, Marker] = {}

        def marker_for(path: Path) -> Marker:
            name = _exercise_of(path, read_notebook(path))
            if name not in markers:
                marker = Marker(Bench(sandbox, CELL_SECONDS), [_template(name)])
                marker.run_solution(fresh_seed=lambda _: None)
                markers[name] = marker
            return markers[name]

        def start(path: Path) -> Future[Record]:
            try:
                marker = marker_for(path)
            except CourseError as error:
                return pool.submit(Record, not_graded=str(error))
            modules = {py.name: py.resolve() for py in path.parent.glob("*.py") if py.is_file()}
            files = {**modules, f"{marker.templates[0].name}.ipynb": path}
            return pool.submit(_record, marker, files)

        try:
            for path, pending in [(path, start(path)) for path in paths]:
                yield Checked(path, pending.result())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _record(marker: Marker, files: dict[str, Path]) -> Record:
    try:
        return marker.mark(files).record
    except MachineTrouble as trouble:
        return Record(not_graded=f"It couldn't be run, as {trouble}.")


def _exercise_of(path: Path, notebook: Notebook) -> str:
    names = solution_notebooks()
    if notebook.exercise in names:
        return str(notebook.exercise)
    likeness = {name: rebuild(_template(name), notebook).recognised for name in names}
    if not any(likeness.values()):
        raise CourseError(f"{path.name} is none of the course's exercises: {', '.join(names)}.")
    return max(likeness, key=likeness.__getitem__)


def _template(name: str) -> Template:
    solution = read_notebook(path := solution_notebooks()[name])
    return Template(name, _released(path), solution, tasks_of(solution, SOLUTIONS))


def _released(solution: Path) -> Notebook:
    """Kept in the user's cache, because making it takes nbgrader, which is slow to import."""
    version = digest(solution.read_bytes(), code_digest("autograder"))
    cached = platformdirs.user_cache_path("perceptron-course") / f"{solution.stem}.json"
    with contextlib.suppress(CourseError):
        if (notebook := read_notebook(cached)).metadata.get("version") == version:
            return notebook
    from .release.handouts import learner_notebook

    data = json.dumps({**learner_notebook(solution), "metadata": {"version": version}}).encode()
    with contextlib.suppress(OSError):
        write_atomically(cached, data)
    return parse_notebook(data)
