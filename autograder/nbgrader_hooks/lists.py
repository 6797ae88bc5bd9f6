"""Makes the formgrader's lists show the final mark. Its own leave out a late penalty."""

import contextlib
from collections import Counter
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from autograder.course import Course
from autograder.errors import CourseError
from autograder.reporting.class_marks import class_marks, store_penalties

_Row = dict[str, Any]
# For each list, how to tell from a row and the call's arguments whose mark that row shows:
# the student, and the assignment and the notebook unless it is a sum over them.
_LISTS: dict[str, Callable[..., tuple[str, str | None, str | None]]] = {
    "get_submissions": lambda row, name: (row["student"], name, None),
    "get_submission": lambda row, name, *_, **__: (row["student"], name, None),
    "get_notebook_submissions": lambda row, name, notebook: (row["student"], name, notebook),
    "get_student_notebook_submissions": lambda row, who, name: (who, name, row["name"]),
    "get_students": lambda row: (row["id"], None, None),
    "get_student": lambda row, *_, **__: (row["id"], None, None),
}


@cache
def show_final_marks() -> None:
    """nbgrader has no setting for this, so its methods are wrapped."""
    for name, whose in _LISTS.items():
        setattr(NbGraderAPI, name, _less_penalties(getattr(NbGraderAPI, name), whose))


def _less_penalties(method: Callable[..., Any], whose: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def listed(api: NbGraderAPI, *arguments: Any, **options: Any) -> Any:
        answer = method(api, *arguments, **options)
        rows: list[_Row] = answer if isinstance(answer, list) else [answer]
        rows = [row for row in rows if row and row.get("score")]
        keys = [whose(row, *arguments, **options) for row in rows]
        taken_off = _taken_off(api, {assignment for _, assignment, _ in keys})
        for row, key in zip(rows, keys):
            row["score"] = round(row["score"] - taken_off[key], 2)
        return answer

    return listed


def _taken_off(api: NbGraderAPI, assignments: set[str | None]) -> Counter[Any]:
    totals: Counter[Any] = Counter()
    with contextlib.suppress(CourseError):  # such as an assignment that has left source/
        course = Course.open(Path(api.coursedir.root))
        for name in course.assignments() if None in assignments else filter(None, assignments):
            store_penalties(marks := class_marks(course, name, just_graded=True))
            for standing in marks.standings:
                for notebook, amount in standing.taken_off.items():
                    for key in [(name, notebook), (name, None), (None, None)]:
                        totals[standing.student, *key] += amount  # type: ignore[assignment]
    return totals
