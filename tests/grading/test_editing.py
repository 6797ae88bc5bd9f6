"""Editing an assignment is safe: no solution leaks, and no mark goes wrong unseen."""

import bz2
import gzip
import html
import lzma
import zipfile

import pytest
from classroom import FULL, Paper, answer, check, given, make_own, mark, scores
from grading.test_nothing_lost import answered, mark_by_hand
from week.doubling import cell, dying_after, read_csv, said, tree

from autograder.demo.made_up_class import zipped
from autograder.errors import CourseError
from autograder.grading.assignment import load_assignment
from autograder.new_course import init
from autograder.release import source as source_module
from autograder.release.handouts import write_exercises
from autograder.reporting.export import Decisions, export

UPDATE = "self.eta * (target - self.predict(xi))"


def exported(room, **decided):
    out = room.root.parent / "marks.csv"
    printed = said(export(room.course, room.assignment, out, decisions=Decisions(**decided)))
    return {student: row["score"] for student, row in read_csv(out).items()}, printed


@pytest.mark.parametrize("by_nbgrader", [False, True])
def test_no_copy_of_the_solution_is_handed_out_whatever_it_is_called(core, by_nbgrader):
    whole = core.source.read_bytes()
    script = Paper(core.source)["perceptron"]["source"].replace("  # blank", "")
    spans = "".join(f"<span>{html.escape(word)}</span> " for word in script.split(" "))
    copies = {f"update-rule.ipynb{end}": whole for end in (".bak", ".orig", "~", ".txt")}
    copies |= {"notes": whole, "old/a.dat": gzip.compress(whole), "data.zip": zipped({"x": whole})}
    copies |= {"a.xz": lzma.compress(whole), "a.bz2": bz2.compress(whole), "a.ipynb": whole}
    scratch = Paper(core.source)
    scratch.cells[:] = [given(None, script)]
    copies |= {"scratch.ipynb": bytes(scratch)}
    copies |= {"paired.py": script.encode(), "wide.txt": script.encode("utf-16")}
    copies |= {"page.html": spans.encode(), "Untitled.ipynb": whole, "draft.ipynb": whole}
    for name, content in {**copies, "rows.csv": b"1,2"}.items():
        (core.source.parent / name).parent.mkdir(exist_ok=True)
        (core.source.parent / name).write_bytes(content)
    if by_nbgrader:
        told = core.nbgrader("generate_assignment", "update-rule", "--force").stderr
    else:
        told = " ".join(load_assignment(core.course, "update-rule").warnings)
    assert all(name in told for name in copies)
    with zipfile.ZipFile(core.root / "release/update-rule.zip") as handout:
        names = {name for name in handout.namelist() if not name.startswith("perceptron_course/")}
    assert names == {"update-rule.ipynb", "update-rule.practice.json", "rows.csv"}
    assert list(load_assignment(core.course, "update-rule").templates[0].files) == ["rows.csv"]


@pytest.mark.parametrize("marker", ["#blank", "# Blank ", "## blank", "# balnk", "# blank: here"])
def test_a_marker_that_is_spelt_otherwise_is_understood_or_refused(core, marker):
    core.source.write_text(
        core.source.read_text().replace(f"{UPDATE}  # blank", f"{UPDATE}  {marker}")
    )
    if marker in ("# balnk", "# blank: here"):
        with pytest.raises(CourseError, match="would be handed out"):
            core.grade()
    else:
        core.grade()
    assert UPDATE not in core.released()["perceptron"]["source"]


@pytest.mark.parametrize("misspelt", ["hidden test", "HIDEN TESTS"])
def test_misspelt_hidden_tests_are_refused(plain, misspelt):
    plain.source.write_text(plain.source.read_text().replace("HIDDEN TESTS", misspelt))
    with pytest.raises(CourseError, match=f"BEGIN {misspelt}"):
        plain.grade()


def test_a_solved_copy_of_an_answer_cell_is_refused(tmp_path):
    code = "def double(x):\n    return 2 * x"
    with pytest.raises(CourseError, match="repeats the answer 'a'"):
        make_own(tmp_path, answer("a", code), given(None, code), check("t", "assert double(1)"))


def test_a_model_answers_picture_and_a_short_solution_stay_behind(tmp_path):
    code = "def double(x):\n    return 2 * x"
    essay = cell("markdown", "![](attachment:a.png)", "why", 1, solution=True)
    essay["attachments"] = {"a.png": {"image/png": "U0VDUkVU"}}
    make_own(tmp_path, answer("a", code), essay, files={"solution.py": code})
    assert list(handout := tree(tmp_path / "release")) == ["hw/hw.ipynb"]
    assert b"U0VDUkVU" not in handout["hw/hw.ipynb"]


def test_a_mark_by_hand_is_held_when_its_tasks_points_change(plain):
    plain.grade_all({"a": answered()})
    mark_by_hand(plain, "a", score=2)
    source = Paper(plain.source)
    for points, expected in [(4, ""), (6, ""), (2, "12")]:
        source["why"]["metadata"]["nbgrader"]["points"] = points
        plain.source.write_bytes(bytes(source))
        plain.grade()
        marks, printed = exported(plain)
        assert (marks["a"], "got 2 out of 2" in printed) == (expected, not expected)


def test_the_learners_own_module_is_handed_out_blank_or_not_at_all(tmp_path):
    marked = "def f():\n    ### BEGIN SOLUTION\n    return 7315\n    ### END SOLUTION\n"
    config = "c.Autograde.exclude_overwriting = {'hw': ['marked.py', './solved.py']}"
    files = {"marked.py": marked, "solved.py": "X = 7315"}
    make_own(tmp_path, check("t", "import marked, solved"), config=config, files=files)
    handout = tree(tmp_path / "release")
    assert b"NotImplementedError" in handout["hw/marked.py"]
    assert b"7315" not in b"".join(handout.values())


def test_a_stray_is_named_and_one_that_joined_can_be_removed(plain, monkeypatch):
    stray = plain.source.with_name("perceptron-Copy1.ipynb")
    stray.write_bytes(plain.source.read_bytes())
    with monkeypatch.context() as as_it_was:
        as_it_was.setattr(source_module, "_is_odd", lambda _: False)
        as_it_was.setattr(source_module, "_copies", lambda *_: False)
        assert len(plain.grade_all({"a": answered()})["a"].marks) == 8
    mark_by_hand(plain, "a")
    assert scores(plain.grade()["a"]) == FULL
    assert "perceptron-Copy1.ipynb in source/ps1 is left out" in said(plain.summary)
    assert exported(plain)[0] == {"a": "11.5"}


def test_a_notebook_that_is_renamed_keeps_its_marks_by_hand(plain):
    plain.grade_all({"a": answered()})
    mark_by_hand(plain, "a")
    plain.source.rename(renamed := plain.source.with_name("week1.ipynb"))
    assert mark(plain.grade()["a"], "why").score == 1.5
    renamed.rename(plain.source)
    assert mark(plain.grade()["a"], "why").score == 1.5


@pytest.mark.parametrize("in_a_new_cell", [True, False])
def test_a_task_added_since_the_handout_is_nobodys_0(tmp_path, in_a_new_cell):
    one, two = "def one():\n    return 1", "def two():\n    return 2"
    room = make_own(tmp_path / "course", answer("a", one), check("t", "assert one() == 1", 6))
    room.grade_all({"early": room.released().write("a", one)})
    source, where = Paper(room.source), "b" if in_a_new_cell else "a"
    source.cells.extend([answer("b", "")] * in_a_new_cell + [check("new", "assert two() == 2")])
    room.source.write_bytes(bytes(source.append(where, two)))
    with pytest.raises(CourseError, match="has been edited since"):
        exported(room)
    room.grade()
    results = room.grade_all({"skipped": room.released().write("a", one)})
    assert not results["early"].record.repairs
    marks, printed = exported(room, accept_all=True)
    assert marks == {"early": "", "skipped": "6"}
    assert "--waive new" in printed
    assert exported(room, waive=["new"])[0] == exported(room)[0] == {"early": "7", "skipped": "6"}


def test_lowered_points_are_held_back_and_a_change_of_prose_is_no_matter(plain):
    plain.grade_all({"a": answered()})
    mark_by_hand(plain, "a", score=2)
    source = Paper(plain.source)
    source.cells[0]["source"] += " More words."
    plain.source.write_bytes(bytes(source))
    assert exported(plain)[0] == {"a": "12"}
    source["why"]["metadata"]["nbgrader"]["points"] = 1
    source["test_step"]["metadata"]["nbgrader"]["points"] = 1
    plain.source.write_bytes(bytes(source))
    plain.grade()
    assert "a: test_step, from 2 to 1" in said(plain.summary)
    assert exported(plain, accept_all=True)[0] == {"a": ""}


@pytest.mark.parametrize("steps", [0, 1, 3, 4, 5, 6, 7, 8])
def test_init_recovers_by_being_run_again(tmp_path, released_core, steps):
    with pytest.raises(OSError, match="No space"), dying_after(steps):
        init(tmp_path, ["update-rule"])
    init(tmp_path, ["update-rule"])
    assert tree(tmp_path / "release") == tree(released_core.root / "release")


def test_so_does_exercises(tmp_path):
    with pytest.raises(OSError, match="No space"), dying_after(1):
        write_exercises(tmp_path, ["net-input", "multiclass"])
    assert write_exercises(tmp_path, ["net-input", "multiclass"]) == []
