"""Make what a learner gets from a solution: the notebook, its practice cases and the helpers."""

import contextlib
import io
import json
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

import perceptron_course
from autograder.content import solution_notebooks
from autograder.files import write_atomically
from autograder.notebooks import Cell, read_notebook
from perceptron_course.checks.checker import practice_file, write_practice
from perceptron_course.checks.judging import BOOK_URL

from .blanks import blank_out, without_reference
from .leaks import require_no_marker
from .reference import practice_keys


class BlankSolutions(ClearSolutions):
    """Takes the place of ClearSolutions, which would wipe a cell that has only `# blank` lines."""

    def _replace_solution_region(self, cell: Any, language: str) -> bool:
        had_region = super()._replace_solution_region(cell, language)
        if cell.cell_type != "code":
            return had_region
        source = without_reference(cell.source)
        cell.source = blank_out(source)
        return had_region or cell.source != source


def learner_notebook(solution: Path) -> dict[str, Any]:
    """The notebook as `nbgrader generate_assignment` releases it, with no gradebook involved."""
    notebook = nbformat.read(solution, as_version=4)
    steps = [LockCells, BlankSolutions, ClearOutput, ClearHiddenTests, ClearMarkScheme]
    for step in [*steps, ComputeChecksums]:
        notebook, _ = step().preprocess(notebook, {})
    for cell in notebook.cells:
        require_no_marker(Cell(cell.cell_type, cell.source, metadata=cell.metadata))
    return dict(json.loads(json.dumps(notebook)))


def equip(folder: Path, solution: Path, book_url: str = BOOK_URL) -> None:
    """Put in `folder` what the exercise's checks need, so that it works in any Jupyter."""
    notebook = read_notebook(solution)
    if notebook.exercise is None:
        return
    with contextlib.chdir(solution.parent), contextlib.redirect_stdout(io.StringIO()):
        keys = practice_keys(notebook, Path())
    write_practice(folder / practice_file(notebook.exercise), keys, book_url)
    package = Path(perceptron_course.__file__).parent
    if (folder / package.name).resolve() != package.resolve():
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(package, folder / package.name, ignore=ignore, dirs_exist_ok=True)


def write_exercises(folder: Path, names: Iterable[str] | None = None) -> list[Path]:
    """Write the exercises. A notebook that is there already may hold work, so it is kept.

    Returns the notebooks that were kept although they differ from a new one.
    """
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    solutions = solution_notebooks()
    kept = []
    for name in names or solutions:
        path = folder / f"{name}.ipynb"
        text = json.dumps(learner_notebook(solutions[name]), indent=1) + "\n"
        if not path.exists():
            write_atomically(path, text.encode())
        elif path.read_bytes() != text.encode():
            kept.append(path)
        equip(folder, solutions[name])
    return kept


def zip_folder(folder: Path, zip_path: Path) -> None:
    """Zip a folder's contents. The same contents always give the same bytes."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    write_atomically(zip_path, data.getvalue())
