"""The grader runs a notebook as Jupyter does, and marks it as stock nbgrader does."""

import json
import re
import shutil

import nbformat
import pytest
from classroom import CASES, CONFINED, Classroom, scores
from grading.corpus import CELLS
from nbclient import NotebookClient

from autograder.environment import put_own_programs_on_path
from autograder.grading.ran import Ran
from autograder.sandbox import landlock
from autograder.sandbox.launch import Sandbox


def tidy(text):
    return re.sub(r"\x1b\[[\d;]*m|\r", "", text).split()


@pytest.fixture(scope="module")
def in_jupyter(tmp_path_factory):
    put_own_programs_on_path()
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    about = {"metadata": {"path": tmp_path_factory.mktemp("jupyter")}}
    NotebookClient(notebook, allow_errors=True, resources=about).execute()
    outcomes = []
    for outputs in (cell.outputs for cell in notebook.cells):
        printed = "".join(each.text for each in outputs if each.get("name") == "stdout")
        errors = [each.ename for each in outputs if each.output_type == "error"]
        on_stderr = "".join(each.text for each in outputs if each.get("name") == "stderr")
        errors += re.findall(r"(UsageError|ExceptionGroup):", on_stderr)
        results = [each for each in outputs if each.output_type == "execute_result"]
        value = results[0].data.get("text/plain", "") if results else ""
        outcomes.append((next(iter(errors), None), value, tidy(printed)))
    return outcomes


@pytest.mark.parametrize("confined", [True, False] if CONFINED else [False])
def test_every_cell_has_the_same_outcome(in_jupyter, confined):
    if confined and landlock.version() < landlock.SIGNALS:
        pytest.skip("this Linux can't let a submission signal its own workers")
    outcomes = []
    with (
        Sandbox(confined=confined) as sandbox,
        sandbox.folder({}) as folder,
        sandbox.child(folder, ["torch"]) as child,
    ):
        child.ask({"seed": 0, "exercise": None, "learners_files": []}, 30)
        for source in CELLS:
            ran = Ran.from_reply(child.ask({"cell": {"source": source, "role": "learner"}}, 30))
            printed = re.sub(r"<Figure .*>", "", ran.stdout)
            outcomes.append((ran.error and ran.error.name, ran.value, tidy(printed)))
    differences = [each for each in zip(CELLS, outcomes, in_jupyter) if each[1] != each[2]]
    assert not differences, "\n".join(map(str, differences))


@pytest.mark.parametrize("case", sorted(path.name for path in (CASES / "jupyter").iterdir()))
def test_the_marks_are_stock_nbgraders(case, tmp_path):
    root = shutil.copytree(CASES / "jupyter" / case, tmp_path / "course")
    results = Classroom(root, "hw", "hw").grade()
    expected = json.loads((root / "expected.json").read_text())
    assert {student: scores(result) for student, result in results.items()} == expected
    if case != "own-module-missing":
        assert not any(result.record.doubts for result in results.values())
