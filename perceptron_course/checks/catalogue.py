"""Find an exercise's tasks: the course's own, then those in a file beside the notebook."""

import importlib
import importlib.util
from pathlib import Path
from typing import Any

from .borrowing import HOLDS_CHECKS
from .task import Task


def checks_file(exercise: str) -> str:
    """The name of the file in which an instructor adds or mends checks."""
    return f"{exercise.replace('-', '_')}_checks.py"


def load_tasks(exercise: str, folder: Path | None = None) -> dict[str, Task]:
    """The tasks by name. One in the instructor's file replaces the course's of the same name."""
    names: list[dict[str, Any]] = []
    module = f"{__package__}.exercises.{exercise.replace('-', '_').replace('.', '_')}"
    if importlib.util.find_spec(module):
        names.append(vars(importlib.import_module(module)))
    if folder and (path := folder / checks_file(exercise)).is_file():
        # Not imported, so that an edit takes effect at once and leaves no cache in the course.
        names.append({"__name__": path.stem, "__file__": str(path), HOLDS_CHECKS: True})
        exec(compile(path.read_bytes(), str(path), "exec"), names[-1])
    return {task.name: task for each in names for task in each.values() if isinstance(task, Task)}
