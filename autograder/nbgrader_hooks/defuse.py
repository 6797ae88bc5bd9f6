"""Make a notebook safe for the formgrader to show, whoever graded it.

`grade` writes safe notebooks itself, but `nbgrader autograde` keeps whatever the learner wrote or
printed, metadata included. So each cell is built anew from the few parts that are needed.
"""

import html
import re
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode, from_dict

from autograder.course import Course
from autograder.notebooks import Cell
from autograder.reporting.own_work import as_typed, released, rendered

_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_PICTURES = ("image/png", "image/jpeg")


class Defuse(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if "submission_id" not in resources:  # some other use of nbconvert
            return nb, resources
        course = Course.open(Path(self.config.CourseDirectory.root))
        release = released(course, resources["assignment_id"], resources["notebook_id"])
        given = {cell.source: cell for cell in release.cells if cell.kind == "markdown"}
        nb.cells = [from_dict(_cell(cell, at, given)) for at, cell in enumerate(nb.cells)]
        nb.metadata, nb.nbformat_minor = NotebookNode(), 5
        return nb, resources


def _cell(cell: Any, number: int, given: dict[str, Cell]) -> dict[str, Any]:
    metadata = {}
    if isinstance(marking := cell.metadata.get("nbgrader"), dict):
        metadata["nbgrader"] = {
            **{flag: bool(marking.get(flag)) for flag in ("grade", "solution", "task")},
            "grade_id": html.escape(str(marking.get("grade_id", ""))),
            "points": marking.get("points", 0),  # the template makes a float of it
        }
    common = {"id": f"cell-{number}", "metadata": metadata}
    if cell.cell_type == "code":
        outputs = [_output(output) for output in cell.get("outputs", [])]
        code = {"source": cell.source, "outputs": outputs, "execution_count": None}
        return {**common, "cell_type": "code", **code}
    if own := given.get(cell.source):  # the instructor's text, which may use HTML
        text = {"source": own.source, "attachments": own.attachments}
    else:
        pictures = cell.get("attachments", {})
        written = as_typed(Cell("markdown", cell.source, "", cell.metadata, pictures))
        text = {"source": rendered(written)}
        # So that doing this twice changes nothing.
        metadata["grader"] = {"text": written.source, "attachments": written.attachments}
    return {**common, "cell_type": "markdown", **text}


def _output(output: Any) -> dict[str, Any]:
    """Pictures stay, and all else becomes plain text, which the template escapes."""
    data = output.get("data", {})
    for kind in _PICTURES:
        if _BASE64.fullmatch(str(data.get(kind, ""))):
            return {"output_type": "display_data", "data": {kind: data[kind]}, "metadata": {}}
    traceback = "\n".join(map(str, output.get("traceback", [])))
    text = output.get("text") or data.get("text/plain") or traceback
    name = "stderr" if traceback or output.get("name") == "stderr" else "stdout"
    return {"output_type": "stream", "name": name, "text": str(text)}
