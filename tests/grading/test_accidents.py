"""Accidents cost nothing, and each repair is recorded."""

import json
import os
import shutil
import sys

import nbformat
import pytest
from classroom import CASES, FULL, NO_UPDATE, RIGHT_UPDATE, WRONG_UPDATE, Paper, mark, right, scores
from hypothesis import given
from hypothesis import strategies as st

from autograder.grading.assignment import load_assignment
from autograder.notebooks import parse_notebook
from autograder.rebuilding.rebuild import rebuild

EXPECTED = json.loads((CASES / "expected.json").read_text())
HEAD, MIDDLE, TAIL = RIGHT_UPDATE.split("\n")
STUB = f"{HEAD}\n    # YOUR CODE HERE\n    raise NotImplementedError()"
USES_HELPER = RIGHT_UPDATE.replace("int(np.dot(xi, w) + b >= 0)", "guess(w, b, xi)")
HELPER = "def guess(w, b, x):\n    return int(x @ w + b >= ZERO)"
ANSWERS = ("step", "update", "errors")
ESSAY = "No straight line has the two ones on one side and the two zeros on the other side."


def starting(line):
    return right().write("update", f"{line}\n{RIGHT_UPDATE}")


def as_format_3(paper):
    cells = [{"cell_type": c["cell_type"], "input": c["source"]} for c in paper.cells]
    return json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]})


def handout():
    paper = right()
    for name in ANSWERS:
        head = paper[name]["source"].split("\n")[0]
        paper.write(name, STUB.replace(HEAD, head))
    return paper


def last_weeks():
    """Made from the same template: the same title, set-up and ids, but other questions."""
    paper = right()
    for number, cell in enumerate(paper.cells[2:]):
        cell["source"] = f"def other_{number}(): pass"
    return paper


REPAIRED = {
    "split_in_function": right().write("update", HEAD).add(f"{MIDDLE}\n{TAIL}", "update"),
    "split_in_three": right().write("update", HEAD).add(TAIL, "update").add(MIDDLE, "update"),
    "split_keeping_metadata": right()
    .write("update", f"{HEAD}\n{MIDDLE}")
    .add(TAIL, "update", like="update"),
    "blank_copy_after_answer": right().add(STUB, "update", like="update"),
    "answer_in_copy": right().write("update", STUB).add(RIGHT_UPDATE, "update", like="update"),
    "answer_above_blank": right().write("update", STUB).add(RIGHT_UPDATE, "test_step"),
    "answer_at_the_end": right().write("update", STUB).add(RIGHT_UPDATE, "why"),
    "answer_in_other_answer": right().write("update", STUB).append("errors", RIGHT_UPDATE),
    "answer_in_test_cell": right().write("update", STUB).append("test_update", RIGHT_UPDATE),
    "answer_in_copy_of_other": right()
    .write("update", STUB)
    .add(RIGHT_UPDATE, "update", like="step"),
    "answer_retyped": right().add(RIGHT_UPDATE, "update").delete("update"),
    "answer_as_markdown": right().change("update", cell_type="markdown"),
    "answer_fenced": right().change(
        "update", cell_type="markdown", source=f"```python\n{RIGHT_UPDATE}\n```"
    ),
    "answer_raw_and_stripped": right().change("update", cell_type="raw").stripped(),
    "test_as_markdown": right().change("test_update", cell_type="markdown"),
    "helpers_at_the_end": right()
    .write("update", USES_HELPER)
    .add("ZERO = 0", "why")
    .add(HELPER, "why"),
    "import_in_locked_cell": right()
    .append("setup", "import math")
    .write("update", f"math.pi\n{RIGHT_UPDATE}"),
    "constant_in_locked_cell": right()
    .append("setup", "ONE = np.ones(1)")
    .write("update", f"ONE\n{RIGHT_UPDATE}"),
    "merged_with_its_test": right()
    .append("update", right()["test_update"]["source"])
    .delete("test_update"),
    "debugger": starting("import pdb; pdb.set_trace()"),
    "pip": starting("%pip install made-up\n!pip install -q numpy\n%conda install made-up"),
    "download": starting("!wget -O rows.csv http://localhost/rows.csv"),
    "upside_down": right().reversed(),
    "upside_down_and_stripped": right().reversed().stripped(),
    "only_the_answers": right()
    .delete("setup", "test_step", "test_update", "test_errors")
    .stripped(),
    "colab": starting("from google.colab import drive, files\ndrive.mount('/content/drive')"),
    "input": starting("name = input('Name? ')\nage = int(input())"),
    "missing_package": starting("import a_package_on_their_laptop"),
    "their_own_file": starting("notes = open('C:/Users/made-up/notes.txt').read()"),
    "endless_scratch_cell": right().add("while True: pass", "setup"),
    "renamed": {"Copy of PERCEPTRON (2).IPYNB": right()},
    "ending_added": {"perceptron.ipynb.txt": right()},
    "ending_lost": {"perceptron.json": right()},
    "beside_blank_copy": {
        "perceptron.ipynb": Paper(CASES / "course/source/ps1/perceptron.ipynb").delete(
            "step", "update", "errors", "why"
        ),
        "mine.ipynb": right(),
    },
    "answers_alone_beside_the_handout": {
        "perceptron.ipynb": handout(),
        "answers.ipynb": json.dumps({"cells": [right()[name] for name in (*ANSWERS, "why")]}),
    },
    "nested_with_module": {
        "a/b/perceptron.ipynb": right().write("update", "from mine import update_weights"),
        "a/b/mine.py": f"import numpy as np\n{RIGHT_UPDATE}",
        "__MACOSX/a/b/._perceptron.ipynb": "\0",
    },
    "format_3": {"perceptron.ipynb": as_format_3(right())},
}
HARMLESS = {
    "utf16": {"perceptron.ipynb": bytes(right()).decode().encode("utf-16")},
    "crlf": right().write("update", RIGHT_UPDATE.replace("\n", "\r\n")),
    "odd_metadata": right().add("x = 1", "setup").change("errors", attachments=3, id=7),
    "checkpoint": {
        "perceptron.ipynb": right(),
        ".ipynb_checkpoints/perceptron-checkpoint.ipynb": "{",
    },
    "magics": starting("%matplotlib widget\n%load_ext autoreload\nfound = !ls"),
    "shell_cell": right().add("%%bash\necho hello", "setup"),
    "exit": right().append("update", "exit()").add("import sys; sys.exit(1)", "setup"),
    "timed": starting("%%time"),
    "progress_bar": starting("from tqdm.auto import tqdm\nfor _ in tqdm(range(3)): pass"),
    "plot": starting(
        "import matplotlib.pyplot as plt\nplt.plot([1]); plt.savefig('a.png'); plt.show()"
    ),
    "scikit_learn": starting("from sklearn.cluster import KMeans\nKMeans(2).fit(np.eye(3))"),
    "threads_and_await": starting(
        "import asyncio\nawait asyncio.to_thread(print)\nimport shutil, tempfile\n"
        "shutil.copy(tempfile.mkstemp()[1], 'copy')\ndisplay(3)"
    ),
    "error_after_answer": right().append("update", "1 / 0"),
    "broken_scratch_cell": right().add("this is not Python (", "setup"),
    "Zoë O'Neil [2] 100% {x} *": right(),
}
NOT_GRADED = {
    "empty_folder": ({}, "empty"),
    "empty_file": ({"perceptron.ipynb": ""}, "empty"),
    "html": ({"perceptron.ipynb": "<html>"}, "other kind of file"),
    "only_a_pdf": ({"work.pdf": "%PDF"}, "work.pdf"),
    "json_list": ({"perceptron.ipynb": "[]"}, "other kind|no list of cells"),
    "windows_1252": ({"perceptron.ipynb": b'{"cells": ["\xe9"]}'}, "not Unicode"),
    "too_many_cells": ({"perceptron.ipynb": json.dumps({"cells": [{}] * 2001})}, "limit"),
    "last_weeks_with_the_same_ids": (last_weeks(), "this assignment"),
    "other_homework": (
        {"perceptron.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": "x = 1"}]})},
        "this assignment",
    ),
}
FLAGGED = {
    "shares_one_function": (
        last_weeks().write("step", right()["step"]["source"]).stripped(),
        {**FULL, "test_update": 0, "test_errors": 0},
    ),
    "two_notebooks": (
        {"perceptron.ipynb": right(), "b.ipynb": right().write("update", WRONG_UPDATE)},
        FULL,
    ),
    "two_answers": (right().add(WRONG_UPDATE, "update", like="update"), NO_UPDATE),
    "second_try_at_the_end": (
        right().write("update", WRONG_UPDATE).add(RIGHT_UPDATE, "why"),
        NO_UPDATE,
    ),
    "input_in_function": (
        right().write("update", f"{HEAD}\n    input()\n{MIDDLE}\n{TAIL}"),
        NO_UPDATE,
    ),
    "beside_a_damaged_one": ({"perceptron.ipynb": "{", "old.ipynb": right()}, FULL),
}
WRITTEN = {
    "in_place": right().write("why", ESSAY),
    "below": right().add(ESSAY, "why", "markdown"),
    "in_a_code_cell": right().change("why", cell_type="code", source=ESSAY),
    "as_a_comment_below": right().add(f"# {ESSAY}", "why"),
    "stripped": right().write("why", ESSAY).stripped(),
    "with_a_large_picture": right().write("why", f"![](data:image/png;base64,{'A' * 3_000_000})"),
    "short_at_the_end": right().add("x = 1", "why").add("No line fits.", "why", "markdown"),
    "far_away": right().add(ESSAY, "setup", "markdown"),
}


@pytest.fixture(scope="module")
def results(shared_plain):
    shutil.copytree(CASES / "course" / "submitted", shared_plain.root / "submitted")
    pairs = {name: work for name, (work, _) in (NOT_GRADED | FLAGGED).items()}
    written = {f"written_{name}": work for name, work in WRITTEN.items()}
    return shared_plain.grade_all(REPAIRED | HARMLESS | pairs | written)


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_course(results, name):
    assert scores(results[name]) == EXPECTED[name]["marks"]


@pytest.mark.parametrize("name", REPAIRED | HARMLESS)
def test_accident_costs_nothing(results, name):
    record = results[name].record
    assert scores(results[name]) == FULL, record
    assert bool(record.repairs) == (name in REPAIRED), record.repairs
    assert not record.flags
    assert mark(results[name], "why").score == 0


@pytest.mark.parametrize("name", NOT_GRADED)
def test_not_graded_has_a_cause_and_no_mark(results, name):
    assert any(cause in results[name].not_graded for cause in NOT_GRADED[name][1].split("|"))
    assert results[name].marks == []


@pytest.mark.parametrize("name", FLAGGED)
def test_doubt_is_flagged(results, name):
    assert results[name].record.flags
    assert scores(results[name]) == FLAGGED[name][1]


@pytest.mark.parametrize("name", WRITTEN)
def test_written_answer_awaits_a_mark(results, name):
    assert mark(results[f"written_{name}"], "why").score is None


def test_autograded_notebooks_are_valid(results, shared_plain):
    paths = list(shared_plain.root.glob("autograded/*/ps1/*.ipynb"))
    assert len(paths) == sum(not result.not_graded for result in results.values())
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))


def test_deleted_answer_is_blank_and_a_link_is_not_followed(plain):
    (plain.hand_in("link", {}) / plain.notebook).symlink_to(plain.source)
    results = plain.grade_all({"deleted": right().delete("update"), "blank": plain.released()})
    assert scores(results["deleted"]) == NO_UPDATE
    assert set(scores(results["blank"]).values()) == {0}
    assert results["link"].not_graded


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_unicode_does_not_stop_the_others(plain):
    results = plain.grade_all({os.fsdecode(b"Zo\xeb"): right(), "other": right()})
    assert scores(results["other"]) == FULL
    assert "rename" in plain.summary.lines()[-1]


@pytest.fixture(scope="module")
def template(released_plain):
    return load_assignment(released_plain.course, "ps1").templates[0]


def test_a_copy_of_an_answer_is_left_out_also_without_metadata(template):
    paper = right().add(RIGHT_UPDATE, "update").stripped()
    assert rebuild(template, parse_notebook(bytes(paper))).work.count(RIGHT_UPDATE) == 1


@given(st.data())
def test_answers_survive_any_shuffle_copy_and_strip(template, data):
    paper = right()
    answers = [paper[name]["source"] for name in ANSWERS]
    copies = data.draw(st.lists(st.sampled_from(paper.cells), max_size=3))
    cells = [dict(cell) for cell in data.draw(st.permutations(paper.cells + copies))]
    for cell in cells:
        if data.draw(st.booleans()):
            cell.update(metadata={}, id="")
    rebuilt = rebuild(template, parse_notebook(json.dumps({"cells": cells}).encode()))
    assert rebuilt.work == answers
    assert not rebuilt.flags
